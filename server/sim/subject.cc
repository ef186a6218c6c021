#include "sim/subject.h"

namespace belfry::sim {

std::shared_ptr<const Route> Subject::route() const {
  if (npc.course == Course::kStraight) return nullptr;
  if (npc.course == Course::kOwn) return detours.RouteOf(index);
  return setting.router().Between(footing().yard, npc.goal.marker);
}

Point Subject::position() const { return npc.moving() ? walk().PositionAt(now) : footing().point; }

// Most walks are seen by nobody, so their routes are not looked up for this.
Box Subject::Reach() const {
  const Footing from = footing();
  if (!npc.moving()) return BoxAround(from.point, from.point);
  if (npc.course != Course::kShortest) return walk().ReachFrom(now);
  const int64_t length = setting.router().Find(from, npc.goal).value_or(Way()).length;
  return BoxAroundAnyWay(from.point, npc.goal.point, length);
}

}  // namespace belfry::sim
