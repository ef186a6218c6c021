#include "sim/schedule/trip.h"

#include <algorithm>

namespace belfry::sim {
namespace {

constexpr GameDuration kMinute = std::chrono::minutes(1);

}  // namespace

bool HasNoWayOut(const ScheduleContext& context, const Origin& from, const Spot& to) {
  return context.world().LevelOf(from.point.space) == nullptr &&
         !HasWay(context, from, to, kAllOpen);
}

bool IsCutOff(const ScheduleContext& context, const Origin& from, const Spot& to, Closure closure) {
  if (closure == kAllOpen && context.world().levels.empty()) return false;
  return !HasWay(context, from, to, closure) && !HasNoWayOut(context, from, to);
}

// Rounded up. It holds for lengths of up to 10^14 mm.
GameDuration TimeAtSpeed(int64_t length_mm, int64_t mm_per_minute) {
  return (kMinute * length_mm + GameDuration(mm_per_minute - 1)) / mm_per_minute;
}

GameDuration TravelTimeWithinMarker(const content::Traits& traits) {
  return std::min(traits.travel, kMinute);
}

GameDuration TravelTime(const content::Traits& traits, const Spot& from, const Spot& to) {
  if (from == to) return {};
  return from.marker == to.marker ? TravelTimeWithinMarker(traits) : traits.travel;
}

}  // namespace belfry::sim
