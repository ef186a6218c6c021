#include "belfry/types.h"

#include <algorithm>
#include <initializer_list>

#include "belfry/talk.h"

namespace belfry {
namespace {

template <typename Enum>
std::string_view Name(Enum value, std::initializer_list<std::string_view> names) {
  const size_t index = static_cast<size_t>(value) - 1;
  return index < names.size() ? names.begin()[index] : "unknown";
}

}  // namespace

double HourOf(GameTime time) {
  using Hours = std::chrono::duration<double, std::ratio<3600>>;
  return Hours(time - std::chrono::floor<std::chrono::days>(time)).count();
}

std::string_view NameOf(State state) {
  return Name(state, {"at_place", "walking", "hurrying", "talking"});
}

std::string_view NameOf(Driver driver) { return Name(driver, {"timetable"}); }

std::string_view NameOf(Mode mode) {
  return Name(mode, {"home", "sleep", "work", "visit", "chat", "sit"});
}

std::string_view NameOf(TalkPolicy policy) { return Name(policy, {"hold", "none", "serve"}); }

std::string_view NameOf(TalkEnd end) {
  return Name(end, {"released", "expired", "too_long", "closing_time", "broken", "replaced",
                    "shard_restarted"});
}

// The operations are those that Walk in npc.proto prescribes.
Point Npc::PositionAt(GameTime time) const {
  if (walk.empty()) return last_position;
  const auto next = std::ranges::upper_bound(walk, time, {}, &Waypoint::time);
  if (next == walk.begin()) return walk.front().position;
  if (next == walk.end()) return walk.back().position;

  const Waypoint& last = *std::prev(next);
  const auto elapsed = static_cast<double>((time - last.time).count());
  const auto duration = static_cast<double>((next->time - last.time).count());
  Point point = last.position;
  for (int32_t Point::* axis : {&Point::x, &Point::y, &Point::z}) {
    point.*axis += static_cast<int32_t>((next->position.*axis - point.*axis) * elapsed / duration);
  }
  return point;
}

}  // namespace belfry
