#include "sim/spots/formation.h"

#include <absl/container/inlined_vector.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <optional>
#include <utility>

#include "content/model/draw.h"
#include "sim/spots/straight_line.h"

namespace belfry::sim {
namespace {

constexpr int64_t kCompanyMarginMm = 2000;
constexpr double kShortestEaseMm = 500;
constexpr double kCatchUpFactor = 2;
constexpr int64_t kPersonalSpaceMm = 500;
constexpr int64_t kSlackMs = 10;  // For rounding.

// Its two ends, and the usual steps to go round the leader and catch up.
constexpr size_t kExtraSteps = 6;

// Of the angle, 20 degrees, up to which a follower takes a bend without moving in.
constexpr double kCosineOfSlightBend = 0.94;

// A follower is beside the route by all of its offset, by half of it, or not at all.
constexpr int kFullWidth = 2;

struct Direction2d {
  double x = 0;
  double y = 0;
};

double LengthOf(const content::Offset& offset) {
  return static_cast<double>(nav::Distance({}, {offset.x, offset.y}));
}

// As llround, without the cost of its call.
int64_t Rounded(double value) { return static_cast<int64_t>(value + std::copysign(0.5, value)); }

inline Point Moved(const Point& point, double x, double y, int32_t z) {
  const auto add = [](int32_t start, int64_t by) {
    return static_cast<int32_t>(
        std::clamp<int64_t>(start + by, -base::kMaxCoordinate, base::kMaxCoordinate));
  };
  return {add(point.x, Rounded(x)), add(point.y, Rounded(y)), add(point.z, z), point.space};
}

// Zero if there is no length to scale.
Direction2d Normalised(double x, double y) {
  const double length = std::sqrt(x * x + y * y);
  return length < 1e-6 ? Direction2d() : Direction2d{x / length, y / length};
}

// The leg that ends at one of the leader's points.
struct Leg {
  double end = 0;    // Millimetres from where the leader is.
  double time = 0;   // Milliseconds until it is there.
  Direction2d left;  // Zero for a door.
};

// A point of the leader's route, and the follower's point beside it.
struct Station {
  Point on_route;
  double along = 0;  // Millimetres from where the leader is. Negative on the way to it.
  Direction2d left;
  int width = 0;
  bool door = false;
  bool bend = false;
  Footing beside;
};

using Stations = absl::InlinedVector<Station, 64>;

// Builds one result of RouteInFormation.
class FormationBuilder {
 public:
  FormationBuilder(const World& world, const Escort& escort)
      : world_(world),
        escort_(escort),
        ahead_(escort.offset.x),
        side_ease_(std::max<double>(kShortestEaseMm, std::abs(escort.offset.y))) {
    legs_.resize(escort.leader.size());
    for (size_t i = 1; i < escort.leader.size(); ++i) {
      const Point& from = escort.leader[i - 1].point;
      const auto& [to, door, time] = escort.leader[i];
      legs_[i].end = legs_[i - 1].end;
      legs_[i].time = static_cast<double>((time - escort.leader.front().time).count());
      if (door) continue;
      legs_[i].end += static_cast<double>(nav::Distance(from, to));
      legs_[i].left = Normalised(from.y - to.y, to.x - from.x);
    }
    const double ease = std::max(kShortestEaseMm, 2 * LengthOf(escort.offset));
    in_place_from_ = std::max(0.0, ahead_) + ease;
    in_place_until_ = legs_.back().end + std::min(0.0, ahead_) - ease;
  }

  std::shared_ptr<const Route> Build() && {
    AddWayToLeader();
    for (size_t i = 0; i < escort_.leader.size(); ++i) {
      if (i > 0) AddStationsWithinLeg(i);
      AddWaypoint(i);
    }
    if (!world_.levels.empty()) {
      CloseInWhereNarrow();
      DropStationsInLine();
    }
    return Timed(WithoutEnds());
  }

 private:
  bool HasLevel(const Point& point) const {
    return !world_.levels.empty() && world_.LevelOf(point.space) != nullptr;
  }

  bool IsClear(const Footing& from, const Point& to) const {
    return (IsOnGround(from) || !HasLevel(from.point)) && CanWalkStraight(world_, from, to);
  }

  // Sets the follower's point, as far out as the station's width and the ground allow.
  void Place(Station& station) const {
    const auto beside = [&](int32_t up) {
      const double out = static_cast<double>(escort_.offset.y) * station.width / kFullWidth;
      return Moved(station.on_route, station.left.x * out, station.left.y * out, up);
    };
    if (escort_.offset.y == 0) station.width = 0;
    if (!HasLevel(station.on_route)) {
      station.beside.point = beside(escort_.offset.z);
      return;
    }
    const Footing footing = FootingAt(world_, station.on_route);
    if (!IsOnGround(footing)) station.width = 0;
    for (; station.width > 0; --station.width) {
      if (const std::optional<Footing> end = WalkStraight(world_, footing, beside(0))) {
        station.beside = *end;
        return;
      }
    }
    station.beside = {station.on_route, footing.triangle};
  }

  void AddWayToLeader() {
    if (escort_.to_leader == nullptr) return;
    const Route::Step& last = escort_.to_leader->steps.back();
    const int64_t length = last.along + nav::Distance(last.point, escort_.leader.front().point);
    for (const Route::Step& step : escort_.to_leader->steps) {
      stations_.push_back({.on_route = step.point,
                           .along = static_cast<double>(step.along - length),
                           .door = step.door,
                           .bend = true});
      Place(stations_.back());
    }
  }

  // A door is crossed at its own point.
  void AddWaypoint(size_t i) {
    const std::span<const TimedPoint> leader = escort_.leader;
    Station& station = stations_.emplace_back();
    station.on_route = leader[i].point;
    station.along = legs_[i].end;
    station.door = leader[i].door;
    station.bend = i > 0 && i + 1 < leader.size();
    if (station.bend && !leader[i].door && !leader[i + 1].door) {
      const Direction2d before = legs_[i].left;
      const Direction2d after = legs_[i + 1].left;
      station.left = Normalised(before.x + after.x, before.y + after.y);
      station.width = kFullWidth;
    }
    Place(station);
  }

  // Whether the follower leaves its line at one of the leader's points. On a level any may be
  // narrow.
  bool MovesInAt(size_t i) const {
    if (i == 0 || i + 1 == legs_.size() || HasLevel(escort_.leader[i].point)) return true;
    const Direction2d& before = legs_[i].left;
    const Direction2d& after = legs_[i + 1].left;
    return before.x * after.x + before.y * after.y < kCosineOfSlightBend;
  }

  // Where the follower has reached its place, and where it leaves that for a bend or the end.
  void AddStationsWithinLeg(size_t leg) {
    const double begin = legs_[leg - 1].end;
    const double end = legs_[leg].end;
    const bool reaches_place = in_place_from_ < in_place_until_;
    const bool moves_out = escort_.offset.y != 0 && end - begin > 2 * side_ease_;
    std::array alongs = {reaches_place ? in_place_from_ : begin,
                         reaches_place ? in_place_until_ : begin,
                         moves_out && MovesInAt(leg - 1) ? begin + side_ease_ : begin,
                         moves_out && MovesInAt(leg) ? end - side_ease_ : begin};
    const auto is_outside = [&](double along) { return along <= begin || along >= end; };
    if (std::ranges::all_of(alongs, is_outside)) return;
    std::ranges::sort(alongs);
    bool is_first = true;
    for (const double along : alongs) {
      if (is_outside(along)) continue;
      const Station station = StationOn(leg, along);
      if (!std::exchange(is_first, false) && HasLevel(station.on_route)) {
        Subdivide(leg, Station(stations_.back()), station);
      }
      stations_.push_back(station);
    }
  }

  Station StationOn(size_t leg, double along) const {
    const TimedPoint& from = escort_.leader[leg - 1];
    const TimedPoint& to = escort_.leader[leg];
    const double begin = legs_[leg - 1].end;
    Station station{.on_route = PartWay(from.point, to.point, Rounded(along - begin),
                                        Rounded(legs_[leg].end - begin)),
                    .along = along,
                    .left = legs_[leg].left,
                    .width = kFullWidth};
    Place(station);
    return station;
  }

  // Adds stations between two until it is known where the way is narrow.
  void Subdivide(size_t leg, const Station& from, const Station& to) {
    if (escort_.offset.y == 0 || to.along - from.along <= side_ease_) return;
    const bool is_wide = from.width == kFullWidth && to.width == kFullWidth;
    if (is_wide && IsClear(from.beside, to.beside.point)) return;
    const Station middle = StationOn(leg, (from.along + to.along) / 2);
    Subdivide(leg, from, middle);
    stations_.push_back(middle);
    Subdivide(leg, middle, to);
  }

  // It ends, since the leader's own route is always clear.
  void CloseInWhereNarrow() {
    for (size_t i = 1; i < stations_.size();) {
      Station& from = stations_[i - 1];
      Station& to = stations_[i];
      if (from.width + to.width == 0 || IsClear(from.beside, to.beside.point)) {
        ++i;
        continue;
      }
      Station& wider = from.width > to.width ? from : to;
      --wider.width;
      Place(wider);
      if (&wider == &from && i > 1) --i;
    }
  }

  // Those that Subdivide added where nothing changes.
  void DropStationsInLine() {
    const auto is_in_line = [&](const Station& before, const Station& it, const Station& after) {
      return !before.bend && !it.bend && !after.bend && before.width == it.width &&
             it.width == after.width && it.along > in_place_from_ && it.along < in_place_until_;
    };
    size_t kept = 1;
    for (size_t i = 1; i < stations_.size(); ++i) {
      const bool is_last = i + 1 == stations_.size();
      if (is_last || !is_in_line(stations_[kept - 1], stations_[i], stations_[i + 1])) {
        stations_[kept++] = stations_[i];
      }
    }
    stations_.resize(kept);
  }

  // The follower goes straight into its place, and straight from it to its end. With no level to
  // tell it where the walls are, it cuts only the bends that lie within its offset.
  std::span<const Station> WithoutEnds() const {
    std::span<const Station> rest = stations_;
    const Footing from = FootingAt(world_, escort_.from);
    const auto may_cut = [&](const Station& station, bool is_within_offset) {
      return !station.door && (!station.bend || is_within_offset || HasLevel(station.on_route));
    };
    while (!rest.empty() && rest.front().along < in_place_from_ &&
           may_cut(rest.front(), rest.front().along >= 0 && rest.front().along <= ahead_) &&
           (rest.size() == 1 ? IsClear(from, escort_.to)
                             : !rest[1].door && IsClear(from, rest[1].beside.point))) {
      rest = rest.subspan(1);
    }
    while (!rest.empty() && rest.back().along > in_place_until_ &&
           may_cut(rest.back(), rest.back().along >= legs_.back().end + ahead_) &&
           IsClear(rest.size() == 1 ? from : rest[rest.size() - 2].beside, escort_.to)) {
      rest = rest.first(rest.size() - 1);
    }
    return rest;
  }

  // Milliseconds until the leader has walked this far. `leg` is where to start looking, and moves
  // on.
  int64_t LeaderTimeAt(double along, size_t& leg) const {
    while (leg < legs_.size() && legs_[leg].end <= along) ++leg;
    if (leg == 0) return 0;
    const Leg& before = legs_[leg - 1];
    if (leg == legs_.size()) return Rounded(before.time);
    const double share = (along - before.end) / (legs_[leg].end - before.end);
    return Rounded(before.time + share * (legs_[leg].time - before.time));
  }

  std::shared_ptr<const Route> Timed(std::span<const Station> stations) const {
    const Leg& last = legs_.back();
    const double least_ms_per_mm =
        1 / std::max(kCatchUpFactor * last.end / last.time, escort_.own_speed);
    auto route = std::make_shared<Route>();
    route->steps.reserve(stations.size() + kExtraSteps);
    route->steps.push_back({escort_.from});
    size_t leg = 0;
    int64_t due_before = 0;
    for (size_t i = 0; i <= stations.size(); ++i) {
      const bool is_end = i == stations.size();
      if (!is_end && stations[i].door) {
        route->steps.push_back({stations[i].beside.point, true, route->steps.back().along});
        continue;
      }
      const Point& to = is_end ? escort_.to : stations[i].beside.point;
      const int64_t due =
          is_end ? Rounded(last.time) : LeaderTimeAt(LeaderAlongFor(stations[i]), leg);
      const bool may_meet = i < 2 || i + 2 > stations.size() || HasLevel(to);
      if (const auto round =
              may_meet ? WayRoundLeader(route->steps.back(), to, due) : std::nullopt) {
        AddStep(*route, round->point, round->along, least_ms_per_mm);
        due_before = round->along;
      }
      CatchUp(*route, to, due, std::exchange(due_before, due), least_ms_per_mm);
      AddStep(*route, to, due, least_ms_per_mm);
    }
    return route;
  }

  // One that has fallen behind goes at its top speed until it is in its place again, if that is
  // before `to`. It was due at its last step at `due_before`.
  void CatchUp(Route& route, const Point& to, int64_t due, int64_t due_before,
               double least_ms_per_mm) const {
    const Route::Step& from = route.steps.back();
    const int64_t behind = from.along - due_before;
    if (behind <= kSlackMs || due <= from.along) return;
    const double least = static_cast<double>(nav::Distance(from.point, to)) * least_ms_per_mm;
    const int64_t spare = due - due_before - Rounded(least);
    if (spare <= behind) return;
    const Point point = PartWay(from.point, to, behind, spare);
    const std::optional<Footing> reached =
        WalkStraight(world_, FootingAt(world_, from.point), point);
    if (reached) AddStep(route, reached->point, from.along, least_ms_per_mm);
  }

  // How far the leader has walked when the follower is at a station. One that has closed in drops
  // back instead, by more on the right. So the two sides, and one as far behind, go in file.
  double LeaderAlongFor(const Station& station) const {
    const double lost = std::abs(escort_.offset.y) * (kFullWidth - station.width) / 2.0;
    const double gap = lost * (escort_.offset.y < 0 ? 2 : 1.5);
    return station.along - ahead_ + (ahead_ > 0 ? -gap : gap);
  }

  Point LeaderAt(int64_t ms) const {
    const auto next = std::ranges::upper_bound(legs_, static_cast<double>(ms), {}, &Leg::time);
    if (next == legs_.end()) return escort_.leader.back().point;
    const size_t leg = std::max<size_t>(next - legs_.begin(), 1);
    const int64_t begun = Rounded(legs_[leg - 1].time);
    return PartWay(escort_.leader[leg - 1].point, escort_.leader[leg].point, ms - begun,
                   Rounded(legs_[leg].time) - begun);
  }

  // A point to go by, with its time, if a step would take the follower through its leader.
  std::optional<Route::Step> WayRoundLeader(const Route::Step& from, const Point& to,
                                            int64_t due) const {
    const Point first = LeaderAt(from.along);
    const Point last = LeaderAt(due);
    if (due <= from.along || first.space != to.space || last.space != to.space) return std::nullopt;
    // The follower's path as the leader sees it.
    const Direction2d start{1.0 * from.point.x - first.x, 1.0 * from.point.y - first.y};
    const Direction2d move{1.0 * to.x - last.x - start.x, 1.0 * to.y - last.y - start.y};
    const double squared = move.x * move.x + move.y * move.y;
    const double share = squared < 1 ? 0 : -(start.x * move.x + start.y * move.y) / squared;
    if (share <= 0 || share >= 1) return std::nullopt;
    const Direction2d side = Normalised(-move.y, move.x);
    const double miss = start.x * side.x + start.y * side.y;
    const double room = std::min<double>(kPersonalSpaceMm, LengthOf(escort_.offset) / 2);
    if (std::abs(miss) >= room) return std::nullopt;

    const int64_t part = Rounded(share * static_cast<double>(due - from.along));
    const Point nearest = PartWay(from.point, to, part, due - from.along);
    const Footing footing = FootingAt(world_, from.point);
    for (const double sign : {miss < 0 ? -1.0 : 1.0, miss < 0 ? 1.0 : -1.0}) {
      const double out = sign * 1.5 * room - miss;
      const auto by = WalkStraight(world_, footing, Moved(nearest, side.x * out, side.y * out, 0));
      if (by && IsClear(footing, by->point) && IsClear(*by, to)) {
        return Route::Step{by->point, false, from.along + part};
      }
    }
    return std::nullopt;
  }

  void AddStep(Route& route, const Point& to, int64_t due, double least_ms_per_mm) const {
    const Route::Step from = route.steps.back();
    const int64_t length = nav::Distance(from.point, to);
    const int64_t least =
        length == 0 ? 0 : 1 + static_cast<int64_t>(static_cast<double>(length) * least_ms_per_mm);
    const GameDuration time(std::max(due - from.along, least));
    if (HasLevel(to)) {
      for (const Point& point : PointsOverSlopes(world_, from.point, to)) {
        const int64_t part = std::min(length, nav::Distance(from.point, point));
        const GameDuration taken = nav::ShareRoundedDown(time, part, std::max<int64_t>(length, 1));
        route.steps.push_back(
            {point, false, std::max(route.steps.back().along, from.along + taken.count())});
      }
    }
    route.steps.push_back({to, false, from.along + time.count()});
  }

  const World& world_;
  const Escort& escort_;
  double ahead_;
  double side_ease_;                   // Over this distance it moves out to its side, or in again.
  absl::InlinedVector<Leg, 32> legs_;  // For each of the leader's points.
  double in_place_from_ = 0;
  double in_place_until_ = 0;
  Stations stations_;
};

}  // namespace

content::Offset FollowerOffset(uint32_t npc_seed, const content::Place& place) {
  const int64_t radius = place.radius;
  for (content::Draw draw(npc_seed);; draw = draw.With(2)) {
    const int64_t x = draw.With(0).Between(-radius, radius);
    const int64_t y = draw.With(1).Between(-radius, radius);
    if (x * x + y * y > radius * radius) continue;
    return {place.offset.x + static_cast<int32_t>(x), place.offset.y + static_cast<int32_t>(y),
            place.offset.z};
  }
}

int64_t CompanyDistance(const content::Offset& offset) {
  return 2 * nav::Distance({}, {offset.x, offset.y, offset.z}) + kCompanyMarginMm;
}

std::shared_ptr<const Route> RouteInFormation(const World& world, const Escort& escort) {
  return FormationBuilder(world, escort).Build();
}

// It tries wider turns before it comes much closer, and mirrors them for an offset on the right, so
// that two followers seldom end on one point.
Point PointBeside(const World& world, const Point& leader, Facing facing,
                  const content::Offset& offset, std::span<const content::Seat> seats) {
  struct Sweep {
    double share;
    int least_turn;
    int most_turn;
  };
  constexpr Sweep kSweeps[] = {{1, 0, 0},     {0.5, 0, 0},     {1, 25, 100},  {0.5, 25, 100},
                               {1, 125, 175}, {0.5, 125, 175}, {0.3, 0, 175}, {0.12, 0, 175}};
  constexpr int kTurnStep = 25;
  const Footing footing = FootingAt(world, leader);
  const content::Room* room = world.rooms.At(leader);
  const auto point_at = [&](double share, int turn) -> std::optional<Point> {
    const double angle = (facing + (offset.y < 0 ? -turn : turn)) * std::numbers::pi / 180;
    const Direction2d ahead{std::cos(angle) * share, std::sin(angle) * share};
    const Point wanted = Moved(leader, ahead.x * offset.x - ahead.y * offset.y,
                               ahead.y * offset.x + ahead.x * offset.y, offset.z);
    const std::optional<Footing> end = WalkStraight(world, footing, wanted);
    if (!end || world.rooms.At(end->point) != room) return std::nullopt;
    const auto is_taken = [&](const content::Seat& seat) {
      return seat.at != leader && nav::Distance(seat.at, end->point) < kPersonalSpaceMm;
    };
    return std::ranges::any_of(seats, is_taken) ? std::nullopt : std::optional(end->point);
  };
  for (const auto& [share, least_turn, most_turn] : kSweeps) {
    for (int turn = least_turn; turn <= most_turn; turn += kTurnStep) {
      if (const std::optional<Point> point = point_at(share, turn)) return *point;
      if (const std::optional<Point> point = point_at(share, -turn)) return *point;
    }
  }
  return leader;
}

}  // namespace belfry::sim
