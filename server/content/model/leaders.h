#pragma once

#include <string_view>
#include <vector>

#include "content/model/world.h"

// Who may follow whom, as far as the content shows.
namespace belfry::content {

// Those that an NPC, or any member of a crowd, may have on some day.
std::vector<RoutineIndex> RoutinesOf(const Character& npc);

// For each leader that the routine names, the first plan that follows it.
std::vector<const Plan*> FollowingPlansOf(const Routine& routine);

// The NPC or the crowd that has the id, or the crowd that has such a member. Null if there is none.
const Character* FindLeader(const World& world, std::string_view id);

}  // namespace belfry::content
