#pragma once

#include <optional>

#include "sim/state/sim_state.h"

// The walks with which a follower reaches its leader and goes with it. Nothing here changes the
// state.
namespace belfry::sim {

// A walk whose time and pace are set by a leader's.
struct PacedWalk {
  Stop stop;
  Way way;
  GameDuration time{};  // At that pace.
  State pace = State::kWalking;
  bool in_formation = false;
};

// These two need a leader that is under way. The first is unset if the follower is too far off,
// or stands where the walk would end.
std::optional<PacedWalk> WalkInFormation(const SimState& state, NpcIndex index,
                                         const Following& following);

// A hurried walk to the first point at which it can meet the leader. Unset if there is none before
// the leader arrives.
std::optional<PacedWalk> WalkToIntercept(const SimState& state, NpcIndex index,
                                         const Following& following);

// The trip from where the NPC is to a stop that is between places.
Trip TripBetweenPlaces(const SimState& state, NpcIndex index, const Following& following,
                       const Stop& stop);

}  // namespace belfry::sim
