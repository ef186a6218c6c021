#pragma once

#include <optional>

#include "sim/state/sim_state.h"

// An NPC does not hurry on a walk that a change has caused. Its excuse covers the entries up to
// some start, each stop of a patrol counting as one.
namespace belfry::sim {

// Excuses the NPC for the entries that start no later than `through`. Unset means the entry due,
// and then the NPC must decide before time passes.
void Excuse(SimState& state, NpcIndex index, std::optional<GameTime> through);

// Excuses the NPC for the entry that is due now, whenever it comes to decide.
void ExcuseForDueEntry(SimState& state, NpcIndex index);

// Excuses an NPC that is about to decide for the entry due, and keeps any longer excuse that it
// has.
void ExcuseNextWalk(SimState& state, NpcIndex index);

// Excuses the NPC through `through` too, and keeps any longer excuse that it has.
void ExtendExcuse(SimState& state, NpcIndex index, GameTime through);

// As last given to Excuse, for an NPC that is `excused`.
std::optional<GameTime> ExcusedThrough(const SimState& state, NpcIndex index);

bool IsExcusedFor(const SimState& state, NpcIndex index, GameTime entry_start);

// The NPC has taken up an entry. Its excuse ends, unless that covers a later one too.
void SpendExcuse(SimState& state, NpcIndex index, GameTime entry_start);

void EndExcuse(SimState& state, NpcIndex index);

}  // namespace belfry::sim
