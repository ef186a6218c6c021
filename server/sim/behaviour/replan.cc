#include "sim/behaviour/replan.h"

#include <utility>
#include <vector>

#include "sim/behaviour/state_machine.h"

namespace belfry::sim {

void Replan(SimState& state, absl::FunctionRef<void()> change) {
  std::vector<std::pair<NpcIndex, Point>> busy;
  for (const NpcIndex index : state.roster().by_id()) {
    if (state.npcs[index].state != State::kAtPlace)
      busy.emplace_back(index, DueSpot(state, index).point);
  }
  change();
  for (const auto& [index, point] : busy) {
    if (state.roster().Has(index) && DueSpot(state, index).point != point)
      state.npcs[index].excused = true;
  }
  for (const NpcIndex index : state.roster().by_id()) {
    Npc& npc = state.npcs[index];
    if (npc.state == State::kAtPlace) npc.excused = true;
    npc.stay = {};
    Reconsider(state, index);
  }
  FinishInstant(state);
}

}  // namespace belfry::sim
