#include "content/model/leaders.h"

#include <optional>
#include <set>

#include "content/model/person.h"

namespace belfry::content {

std::vector<RoutineIndex> RoutinesOf(const Character& npc) {
  std::vector<RoutineIndex> routines = npc.crowd ? npc.crowd->routines : std::vector{npc.routine};
  for (const Variant& variant : npc.traits->variants) routines.push_back(variant.routine);
  return routines;
}

std::vector<const Plan*> FollowingPlansOf(const Routine& routine) {
  std::vector<const Plan*> plans;
  std::set<std::string_view> leaders;
  ForEachPlanOf(routine, [&](const Plan& plan) {
    if (plan.act->mode != Mode::kFollow) return;
    if (leaders.insert(*plan.act->leader).second) plans.push_back(&plan);
  });
  return plans;
}

const Character* FindLeader(const World& world, std::string_view id) {
  if (const Character* npc = FindById(world.npcs, id)) return npc;
  if (const Character* crowd = FindById(world.crowds, id)) return crowd;
  const std::optional<Person> member = FindPerson(world, id);
  return member ? &member->character() : nullptr;
}

}  // namespace belfry::content
