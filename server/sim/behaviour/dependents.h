#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/state/sim_state.h"

namespace belfry::sim {

// What a change alters, of all that timetables and orders read.
struct ChangedInputs {
  std::vector<FlagIndex> flags;  // Sorted.
  std::optional<MarkerIndex> animals_at;
  std::vector<std::string> npc_ids;  // Of those who come or go.
  std::vector<RoutineIndex> routines;
  std::vector<NpcIndex> npcs;  // Their own settings.
};

// The NPCs whose choices may depend on those inputs, directly or through their partners and
// leaders, in order of id. A flag that opens or closes a way concerns everyone. The result may have
// a few too many, and the cost follows its size.
std::vector<NpcIndex> DependentsOf(const SimState& state, const ChangedInputs& inputs);

// The same, but it gives up once it has found more than `most`.
std::optional<std::vector<NpcIndex>> DependentsOf(const SimState& state,
                                                  const ChangedInputs& inputs, size_t most);

}  // namespace belfry::sim
