#pragma once

#include <span>

#include "sim/reload/reload_plan.h"
#include "sim/state/npc_set.h"

// The last step of a StagedOperation. Talks and the game have changed some NPCs since the copy was
// made. Each of those is copied again, and reacts to the operation now. The rest keep what they
// got, unless one of those wants its seat back.
namespace belfry::sim {

struct Redo {
  SimState& before;  // Without the operation. It is of no use afterwards.
  SimState& after;
  std::span<const NpcIndex> npcs;  // In order of id.
  const NpcSet& removed;           // By the operation. None of them is in `npcs`.
};

// If the operation has let time pass, those who were walking go on from where they were.
void RedoChange(const Redo& redo);
void RedoJump(const Redo& redo);
void RedoReload(const Redo& redo, const ContentEdit& edit);

// Gives the NPCs in `after` all the records that they have in `before`. That is no transition.
// Returns the others that have lost a seat to them.
std::vector<NpcIndex> CopyNpcs(const Redo& redo);

}  // namespace belfry::sim
