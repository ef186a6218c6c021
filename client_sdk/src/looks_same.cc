#include "looks_same.h"

#include <algorithm>
#include <optional>
#include <tuple>

namespace belfry {
namespace {

bool IsDoingSame(const Npc& a, const Npc& b) {
  const auto fields = [](const Npc& npc) {
    return std::tie(npc.id, npc.name, npc.data_json, npc.habits, npc.state, npc.driver,
                    npc.driver_id, npc.place, npc.to, npc.talk, npc.mode, npc.animations,
                    npc.topics, npc.animals, npc.plan_data_json, npc.partners, npc.seat,
                    npc.demeanour, npc.cut_off_from, npc.until, npc.leader_id, npc.away);
  };
  if (fields(a) != fields(b) || a.walk.empty() != b.walk.empty()) return false;
  return a.walk.empty() || a.walk.back() == b.walk.back();
}

// One that is due to be on its way has the scene's own time.
std::optional<GameTime> SetOffIn(const Scene& scene, const Scene::Member& member) {
  return member.set_off && *member.set_off <= scene.time ? GameTime::min() : member.set_off;
}

}  // namespace

bool LooksSame(const Npc& a, const Npc& b) {
  if (!IsDoingSame(a, b)) return false;
  return !a.walk.empty() || (a.last_position == b.last_position && a.last_room == b.last_room &&
                             a.facing_deg == b.facing_deg);
}

bool LooksSame(const Scene& a, const Scene& b) {
  const auto fields = [](const Scene& scene) {
    return std::tie(scene.date, scene.room_id, scene.room_name, scene.omitted_count);
  };
  const auto is_same = [&](const Scene::Member& in_a, const Scene::Member& in_b) {
    return IsDoingSame(in_a.npc, in_b.npc) && in_a.relationship == in_b.relationship &&
           SetOffIn(a, in_a) == SetOffIn(b, in_b);
  };
  return fields(a) == fields(b) && std::ranges::equal(a.members, b.members, is_same);
}

}  // namespace belfry
