#include "unit/sim/support/reference/walker.h"

#include <algorithm>

namespace belfry::reference {
namespace {

// Rounded toward `from`.
int32_t Blend(int32_t from, int32_t to, int64_t part, int64_t whole) {
  return from + static_cast<int32_t>((to - from) * part / whole);
}

int64_t SpeedPermille(const Walk& walk, const content::Tuning& tuning) {
  return walk.hurried ? tuning.hurry_permille : 1000;
}

}  // namespace

int64_t WalkingTime(const content::Traits& traits, const Spot& last, const Point& here,
                    const Spot& goal) {
  if (here == last.point && last == goal) return 0;
  const int64_t ahead = Length(here, goal.point);
  const int64_t travel = traits.travel.count();
  if (traits.walk_mm_per_minute) return DivideUp(ahead * kMinute, *traits.walk_mm_per_minute);
  if (here != last.point) return DivideUp(travel * ahead, ahead + Length(last.point, here));
  return last.marker == goal.marker ? std::min(travel, kMinute) : travel;
}

void Walker::StandOn(const Spot& spot) {
  place = spot;
  position = spot.point;
  walk.reset();
}

void Walker::Start(Walk next, int64_t now) {
  next.from = position;
  next.elapsed = 0;
  next.hurried = now + next.normal_time > next.deadline + tuning->late_after.count();
  walk = next;
}

void Walker::Freeze() {
  if (!walk) return;
  walk->normal_time -= walk->elapsed * SpeedPermille(*walk, *tuning) / 1000;
  walk->elapsed = 0;
}

void Walker::Stride() {
  if (!walk) return;
  const int64_t duration = DivideUp(walk->normal_time * 1000, SpeedPermille(*walk, *tuning));
  const int64_t elapsed = ++walk->elapsed;
  const Spot to = walk->to;
  position.x = Blend(walk->from.x, to.point.x, elapsed, duration);
  position.y = Blend(walk->from.y, to.point.y, elapsed, duration);
  position.z = Blend(walk->from.z, to.point.z, elapsed, duration);
  if (elapsed == duration) StandOn(to);
}

}  // namespace belfry::reference
