#pragma once

#include "sim/behaviour/decision.h"

// What an NPC does that has no open way to any of its plans or to its home.
namespace belfry::sim {

// It stays where it is, with no seat, and looks toward the spot that it has chosen. First it walks
// out of a wall or a closed way.
void Strand(SimState& state, NpcIndex index, const Decision& decision);

// A talking NPC that was stranded stops being so as soon as it has a way.
void ReviewStranding(SimState& state, NpcIndex index);

}  // namespace belfry::sim
