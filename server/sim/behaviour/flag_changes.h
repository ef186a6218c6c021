#pragma once

#include <span>

#include "sim/behaviour/dependents.h"

// Changes of flags, by the game and by the clock. NPCs react to both in the same way.
namespace belfry::sim {

ChangedInputs InputsOf(std::span<const FlagChange> changes);

void ChangeFlags(SimState& state, std::span<const FlagChange> changes);

// Sets the scheduled flags as they are now.
void SetFlagsByClock(SimState& state);

void AnnounceFlags(const SimState& state, std::span<const FlagIndex> toggled);

}  // namespace belfry::sim
