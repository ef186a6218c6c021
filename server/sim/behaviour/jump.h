#pragma once

#include <span>

#include "sim/state/sim_state.h"

// Clock jumps, which put NPCs where they belong instead of letting the time pass.
namespace belfry::sim {

// Whether setting the clock is a jump: it goes back at all, or forward by more than `skip_hours`.
inline bool IsJump(GameTime from, GameTime to, const content::Tuning& tuning) {
  return to < from || to - from > tuning.skip;
}

// Puts everyone who is not talking or controlled at the spot of the entry in force at `time`.
void JumpTo(SimState& state, GameTime time);

// The part of that for some NPCs, given in order of id, once the clock is set and seats are freed.
void JumpNpcs(SimState& state, std::span<const NpcIndex> npcs);

// Puts NPCs, given in order of id, at the spots of their entries in force. Each acts on its due
// entry a millisecond later. Seats go by entry start, and then by id. Those who may follow come
// last, each after its leaders.
void Land(SimState& state, std::span<const NpcIndex> npcs);

}  // namespace belfry::sim
