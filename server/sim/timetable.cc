#include "sim/timetable.h"

#include <algorithm>

#include "sim/geometry.h"

namespace belfry::sim {
namespace {

constexpr GameDuration kMinute = std::chrono::minutes(1);

GameDuration ShareRoundedUp(GameDuration time, int64_t parts, int64_t whole) {
  return GameDuration((time.count() * parts + whole - 1) / whole);
}

// Numbers that depend on nothing but what was mixed in: the same on every platform and in every
// version, which the standard library's hashes and distributions are not.
class Dice {
 public:
  void Mix(int64_t value) { state_ = (state_ ^ static_cast<uint64_t>(value)) * 0x100000001b3; }
  void Mix(std::string_view text) {
    for (const char c : text) Mix(static_cast<unsigned char>(c));
  }

  // From -limit to limit.
  int64_t Roll(int64_t limit) {
    state_ = state_ * 6364136223846793005 + 1442695040888963407;
    const uint64_t bits = ((state_ ^ (state_ >> 32)) * 0xd6e8feb86659fd93) >> 24;
    return static_cast<int64_t>(bits) % (2 * limit + 1) - limit;
  }

 private:
  uint64_t state_ = 0xcbf29ce484222325;
};

// Moves `point` to somewhere within the plan's radius of it.
void Scatter(std::string_view npc_id, std::string_view marker_id, const Plan& plan, Point& point) {
  Dice dice;
  dice.Mix(npc_id);
  dice.Mix(marker_id);
  for (const int32_t part : {plan.offset_x, plan.offset_y, plan.radius}) dice.Mix(part);
  const int64_t radius = plan.radius;
  while (true) {
    const int64_t x = dice.Roll(radius);
    const int64_t y = dice.Roll(radius);
    if (x * x + y * y > radius * radius) continue;
    point.x += static_cast<int32_t>(x);
    point.y += static_cast<int32_t>(y);
    return;
  }
}

}  // namespace

Timetable::Timetable(const World& world, NpcIndex npc)
    : world_(world),
      character_(world.npcs[npc]),
      entries_(world.routines[character_.routine].entries) {}

Appointment Timetable::InForceAt(GameTime time) const { return AppointmentOf(TurnInForceAt(time)); }

Appointment Timetable::DueAt(GameTime time) const {
  const Turn turn = TurnInForceAt(time);
  const Appointment in_force = AppointmentOf(turn);
  return time < in_force.next_set_off ? in_force : AppointmentOf(After(turn));
}

std::optional<GameTime> Timetable::FirstDue(
    GameTime time, absl::FunctionRef<bool(const Appointment&)> wanted) const {
  for (const GameTime repeats = time + content::kDay; time <= repeats;) {
    const Appointment due = DueAt(time);
    if (wanted(due)) return time;
    time = due.next_set_off;
  }
  return std::nullopt;
}

GameDuration Timetable::WalkingTime(const Spot& place, const Point& here, const Spot& goal) const {
  const content::Traits& traits = world_.traits[character_.traits];
  if (traits.walk_mm_per_minute) {
    return ShareRoundedUp(kMinute, Distance(here, goal.point), *traits.walk_mm_per_minute);
  }
  if (here != place.point) {
    const int64_t ahead = Distance(here, goal.point);
    return ShareRoundedUp(traits.travel, ahead, ahead + Distance(place.point, here));
  }
  if (place == goal) return GameDuration(0);
  return place.marker == goal.marker ? std::min(traits.travel, kMinute) : traits.travel;
}

Timetable::Turn Timetable::TurnInForceAt(GameTime time) const {
  const GameTime midnight = content::MidnightBefore(time);
  const auto to_come =
      std::ranges::upper_bound(entries_, time - midnight, {}, &content::Entry::start);
  if (to_come == entries_.begin()) return {midnight - content::kDay, entries_.size() - 1};
  return {midnight, static_cast<size_t>(to_come - entries_.begin() - 1)};
}

Timetable::Turn Timetable::After(Turn turn) const {
  if (turn.entry + 1 == entries_.size()) return {turn.midnight + content::kDay, 0};
  return {turn.midnight, turn.entry + 1};
}

Appointment Timetable::AppointmentOf(Turn turn) const {
  const Plan& plan = entries_[turn.entry].plan;
  const Spot spot = SpotOf(plan);
  const Turn next = After(turn);
  const GameDuration walk = WalkingTime(spot, spot.point, SpotOf(entries_[next.entry].plan));
  return {&plan, spot, StartOf(turn), std::max(StartOf(next) - walk, StartOf(turn))};
}

Spot Timetable::SpotOf(const Plan& plan) const {
  const MarkerIndex index = plan.marker.value_or(character_.home);
  const content::Marker& marker = world_.markers[index];
  Point point = {marker.at.x + plan.offset_x, marker.at.y + plan.offset_y,
                 marker.at.z + plan.offset_z, marker.at.space};
  if (plan.radius > 0) Scatter(character_.id, marker.id, plan, point);
  return {index, point};
}

}  // namespace belfry::sim
