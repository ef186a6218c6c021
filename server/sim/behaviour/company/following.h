#pragma once

#include "sim/behaviour/decision.h"

// What a follower does: it joins its leader, and then makes a walk for each of the leader's. Unlike
// any other walk, one of these is dropped when the leader changes course.
namespace belfry::sim {

// Acts on a decision to follow. Any talk is over.
void Follow(SimState& state, NpcIndex index, const Decision& decision);

// Has an NPC that follows react to what its leader now does. No talk holds it.
void KeepUp(SimState& state, NpcIndex index);

// Records the leaders that a decision depends on. With none, the NPC follows nobody.
void SetLeaders(SimState& state, NpcIndex index, const Leaders& leaders,
                const std::optional<Following>& following = {});

// Before an NPC is removed: those who follow it stop where they are.
void DisbandFollowers(SimState& state, NpcIndex leader);

// ReviewWalk for an NPC that follows. Returns false if its walk is one like any other.
bool ReviewFollowersWalk(SimState& state, NpcIndex index, bool map_edited);

}  // namespace belfry::sim
