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

Point Moved(const Point& point, double x, double y, int32_t z) {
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
    legs_.emplace_back();
    for (size_t i = 1; i < escort.leader.size(); ++i) {
      const Point& from = escort.leader[i - 1].point;
      const auto& [to, door, time] = escort.leader[i];
      Leg leg{legs_.back().end, static_cast<double>((time - escort.leader.front().time).count())};
      if (!door) {
        leg.end += static_cast<double>(nav::Distance(from, to));
        leg.left = Normalised(from.y - to.y, to.x - from.x);
      }
      legs_.push_back(leg);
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
  Station Placed(Station station) const {
    const auto beside = [&](int32_t up) {
      const double out = static_cast<double>(escort_.offset.y) * station.width / kFullWidth;
      return Moved(station.on_route, station.left.x * out, station.left.y * out, up);
    };
    if (escort_.offset.y == 0) station.width = 0;
    if (!HasLevel(station.on_route)) {
      station.beside = {beside(escort_.offset.z)};
      return station;
    }
    const Footing footing = FootingAt(world_, station.on_route);
    if (!IsOnGround(footing)) station.width = 0;
    for (; station.width > 0; --station.width) {
      if (const std::optional<Footing> end = WalkStraight(world_, footing, beside(0))) {
        station.beside = *end;
        return station;
      }
    }
    station.beside = {station.on_route, footing.triangle};
    return station;
  }

  void AddWayToLeader() {
    if (escort_.to_leader == nullptr) return;
    const Route::Step& last = escort_.to_leader->steps.back();
    const int64_t length = last.along + nav::Distance(last.point, escort_.leader.front().point);
    for (const Route::Step& step : escort_.to_leader->steps) {
      stations_.push_back(Placed({.on_route = step.point,
                                  .along = static_cast<double>(step.along - length),
                                  .door = step.door,
                                  .bend = true}));
    }
  }

  // A door is crossed at its own point.
  void AddWaypoint(size_t i) {
    const std::span<const TimedPoint> leader = escort_.leader;
    Station station{.on_route = leader[i].point, .along = legs_[i].end, .door = leader[i].door};
    station.bend = i > 0 && i + 1 < leader.size();
    if (station.bend && !leader[i].door && !leader[i + 1].door) {
      const Direction2d before = legs_[i].left;
      const Direction2d after = legs_[i + 1].left;
      station.left = Normalised(before.x + after.x, before.y + after.y);
      station.width = kFullWidth;
    }
    stations_.push_back(Placed(station));
  }

  // Whether the follower leaves its line at one of the leader's points. On a level any may be narrow.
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
    std::array alongs = {
        reaches_place ? in_place_from_ : begin, reaches_place ? in_place_until_ : begin,
        moves_out && MovesInAt(leg - 1) ? begin + side_ease_ : begin, moves_out && MovesInAt(leg) ? end - side_ease_ : begin};
    std::ranges::sort(alongs);
    bool is_first = true;
    for (const double along : alongs) {
      if (along <= begin || along >= end) continue;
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
    const auto since_begin = [&](double mm) {
      return GameDuration(Rounded(mm - legs_[leg - 1].end));
    };
    return Placed({.on_route = nav::Between(from.point, to.point, since_begin(along),
                                            since_begin(legs_[leg].end)),
                   .along = along,
                   .left = legs_[leg].left,
                   .width = kFullWidth});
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
      wider = Placed(wider);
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

  // Milliseconds until the leader has walked this far. `leg` is where to start looking, and moves on.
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
    route->steps.reserve(stations.size() + 2);
    route->steps.push_back({escort_.from});
    size_t leg = 0;
    for (const Station& station : stations) {
      if (station.door) {
        route->steps.push_back({station.beside.point, true, route->steps.back().along});
      } else {
        AddStep(*route, station.beside.point, LeaderTimeAt(station.along - ahead_, leg),
                least_ms_per_mm);
      }
    }
    AddStep(*route, escort_.to, Rounded(last.time), least_ms_per_mm);
    return route;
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
  double side_ease_;  // Over this distance it moves out to its side, or in again.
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

Point PointBeside(const World& world, const Point& leader, Facing facing,
                  const content::Offset& offset) {
  struct Attempt {
    double share;
    int turn;
  };
  constexpr Attempt kAttempts[] = {{1, 0}, {0.5, 0}, {1, 90}, {1, -90}, {1, 180}, {0.25, 0}};
  const Footing footing = FootingAt(world, leader);
  const content::Room* room = world.rooms.At(leader);
  for (const auto& [share, turn] : kAttempts) {
    const double angle = (facing + turn) * std::numbers::pi / 180;
    const Direction2d ahead{std::cos(angle) * share, std::sin(angle) * share};
    const Point wanted = Moved(leader, ahead.x * offset.x - ahead.y * offset.y,
                               ahead.y * offset.x + ahead.x * offset.y, offset.z);
    const std::optional<Footing> end = WalkStraight(world, footing, wanted);
    if (end && world.rooms.At(end->point) == room) return end->point;
  }
  return leader;
}

}  // namespace belfry::sim
