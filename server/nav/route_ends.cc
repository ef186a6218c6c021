#include "nav/route_ends.h"

#include <algorithm>

namespace belfry::nav {
namespace {

using pathfinding::CellIndex;

constexpr int64_t kAnyDistance = 4 * int64_t{base::kMaxCoordinate};

bool AnyCell(CellIndex /*cell*/) { return true; }

int64_t LengthToMarker(const Point& point, const Approach& approach) {
  const std::vector<Route::Step>& steps = approach.route.steps;
  return Distance(point, steps.front().point) + steps.back().along;
}

void SetApproaches(End& end, std::vector<Approach> approaches) {
  end.approaches = std::move(approaches);
  for (const Approach& approach : end.approaches) {
    end.terminal.accesses.push_back({approach.marker, LengthToMarker(end.point, approach)});
  }
}

std::optional<Spot> SpotAt(const std::optional<ground::Position>& position) {
  return position ? std::optional(Spot{kNoMarker, position->point}) : std::nullopt;
}

}  // namespace

// An end that has no marker joins the nearest road or ground that is of use to the other end.
std::pair<End, End> RouteEnds::Of(const Origin& from, const Origin& to, Closure closure) {
  const bool goal_first = to.marker != kNoMarker || from.marker == kNoMarker;
  End first = goal_first ? At(to, Direction::kFromMarker, closure, AnyCell)
                         : At(from, Direction::kToMarker, closure, AnyCell);
  const std::vector<CellIndex> cells = pathfinder_.CellsOf(first.terminal);
  const auto is_of_use = [&](CellIndex cell) {
    return std::ranges::any_of(cells, [&](CellIndex other) {
      return goal_first ? pathfinder_.HasWay(cell, other, {}) : pathfinder_.HasWay(other, cell, {});
    });
  };
  if (goal_first) return {At(from, Direction::kToMarker, closure, is_of_use), std::move(first)};
  return {std::move(first), At(to, Direction::kFromMarker, closure, is_of_use)};
}

bool RouteEnds::HasWay(MarkerIndex from, MarkerIndex to, Closure closure) {
  const pathfinding::Cells& cells = pathfinder_.network().cells();
  const auto cell_of = [&](MarkerIndex marker) {
    const std::optional<ground::Position> ground = GroundOf(marker);
    return ground ? cells.OfGround(ground->point.space, ground->triangle) : cells.OfMarker(marker);
  };
  return pathfinder_.HasWay(cell_of(from), cell_of(to), ClosedFrom(GroundOf(from), closure));
}

std::optional<Spot> RouteEnds::NearestOpenSpot(const Origin& from, Closure closure) {
  const bool is_at_place = from.marker != kNoMarker;
  if (is_at_place && !GroundOf(from.marker)) return std::nullopt;
  if (const std::optional<ground::Position> ground = GroundAt(from)) {
    return is_at_place ? std::nullopt : SpotAt(NearestGroundOutsideGates(*ground, closure));
  }
  const std::vector<Segment> underfoot =
      roads_.Nearest(from.point, kOnTheRoadMm, [](const Segment& /*segment*/) { return true; });
  if (underfoot.empty()) return SpotAt(NearestGround(from.point, closure, AnyCell));
  const auto is_closed = [&](const Segment& segment) { return IsClosed(segment, closure); };
  if (!std::ranges::all_of(underfoot, is_closed)) return std::nullopt;
  const MarkerIndex end =
      std::ranges::min(roads_.Approaches(from.point, underfoot, Direction::kToMarker), {},
                       [&](const Approach& each) { return LengthToMarker(from.point, each); })
          .marker;
  return Spot{end, world_->markers[end].at};
}

Closure RouteEnds::ClosedFrom(const std::optional<ground::Position>& start, Closure closure) {
  if (!start || closure == Closure()) return closure;
  return pathfinder_.sets().Difference(
      closure, pathfinder_.network().VisibilityIn(start->point.space)->GatesAt(start->triangle));
}

End RouteEnds::At(const Origin& at, Direction direction, Closure closure, CellFilter is_of_use) {
  const pathfinding::Cells& cells = pathfinder_.network().cells();
  End end{at.point};
  if (at.marker != kNoMarker && !GroundOf(at.marker) && is_of_use(cells.OfMarker(at.marker))) {
    Approach straight{.marker = at.marker};
    straight.route.Add(world_->markers[at.marker].at);
    SetApproaches(end, {std::move(straight)});
    end.is_at_marker = true;
    return end;
  }
  std::optional<ground::Position>& ground = end.terminal.ground;
  ground = GroundAt(at);
  if (ground && at.marker != kNoMarker) return end;

  const bool is_start = direction == Direction::kToMarker;
  const auto has_way = [&](const Segment& segment) {
    return is_of_use(cells.OfMarker(is_start && segment.road ? segment.road->to : segment.marker));
  };
  const auto is_closed = [&](const Segment& segment) { return IsClosed(segment, closure); };
  std::vector<Segment> segments = roads_.Nearest(at.point, kOnTheRoadMm, has_way);
  // Only one who has nothing else underfoot is on a closed road, and may go on along it.
  if (ground || !is_start || !std::ranges::all_of(segments, is_closed)) {
    std::erase_if(segments, is_closed);
  }
  if (!ground && segments.empty()) {
    ground = NearestGround(at.point, closure, is_of_use);
    segments =
        roads_.Nearest(at.point, ground ? Distance(at.point, ground->point) : kAnyDistance,
                       [&](const Segment& each) { return !is_closed(each) && has_way(each); });
    if (!segments.empty() && ground &&
        segments.front().DistanceTo(at.point) + kOnTheRoadMm < Distance(at.point, ground->point)) {
      ground.reset();
    }
  }
  SetApproaches(end, roads_.Approaches(at.point, segments, direction));
  return end;
}

std::optional<ground::Position> RouteEnds::GroundAt(const Origin& at) const {
  if (at.marker != kNoMarker && pathfinder_.network().node(at.marker).position.point == at.point) {
    return GroundOf(at.marker);
  }
  const pathfinding::Visibility* visibility = pathfinder_.network().VisibilityIn(at.point.space);
  return visibility ? visibility->mesh().Locate(at.point) : std::nullopt;
}

std::optional<ground::Position> RouteEnds::GroundOf(MarkerIndex marker) const {
  const ground::Position& position = pathfinder_.network().node(marker).position;
  return position.triangle == ground::kNoTriangle ? std::nullopt : std::optional(position);
}

std::optional<ground::Position> RouteEnds::NearestGround(const Point& point, Closure closure,
                                                         CellFilter is_of_use) {
  const pathfinding::Network& network = pathfinder_.network();
  const pathfinding::Visibility* visibility = network.VisibilityIn(point.space);
  if (visibility == nullptr) return std::nullopt;
  const ground::Mesh& mesh = visibility->mesh();
  return mesh.Nearest(point, kAnyDistance, [&](const ground::Triangle& triangle) {
    const auto index = static_cast<ground::TriangleIndex>(&triangle - mesh.triangles().data());
    return !pathfinder_.sets().Intersect(visibility->GatesAt(index), closure) &&
           is_of_use(network.cells().OfGround(point.space, index));
  });
}

// Unset if `start` is in no closed gate, or has no way out.
std::optional<ground::Position> RouteEnds::NearestGroundOutsideGates(const ground::Position& start,
                                                                     Closure closure) {
  const Closure others = ClosedFrom(start, closure);
  if (others == closure) return std::nullopt;
  const CellIndex here = pathfinder_.network().cells().OfGround(start.point.space, start.triangle);
  return NearestGround(start.point, closure,
                       [&](CellIndex cell) { return pathfinder_.HasWay(here, cell, others); });
}

bool RouteEnds::IsClosed(const Segment& segment, Closure closure) {
  return segment.road != nullptr &&
         std::ranges::binary_search(pathfinder_.sets()[closure], segment.road->closable);
}

}  // namespace belfry::nav
