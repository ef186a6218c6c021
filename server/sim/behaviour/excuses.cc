#include "sim/behaviour/excuses.h"

#include <algorithm>

#include "sim/behaviour/decision.h"

namespace belfry::sim {

void Excuse(SimState& state, NpcIndex index, std::optional<GameTime> through) {
  EndExcuse(state, index);
  state.npcs[index].excused = true;
  if (through) state.excused_through[index] = *through;
}

void ExcuseForDueEntry(SimState& state, NpcIndex index) {
  Excuse(state, index, DueAppointment(state, index).start);
}

void ExcuseNextWalk(SimState& state, NpcIndex index) {
  if (ExcusedThrough(state, index)) ExtendExcuse(state, index, DueAppointment(state, index).start);
  state.npcs[index].excused = true;
}

void ExtendExcuse(SimState& state, NpcIndex index, GameTime through) {
  Excuse(state, index, std::max(through, ExcusedThrough(state, index).value_or(through)));
}

std::optional<GameTime> ExcusedThrough(const SimState& state, NpcIndex index) {
  if (!state.npcs[index].excused) return std::nullopt;
  const auto found = state.excused_through.find(index);
  return found == state.excused_through.end() ? std::nullopt : std::optional(found->second);
}

bool IsExcusedFor(const SimState& state, NpcIndex index, GameTime entry_start) {
  return state.npcs[index].excused && entry_start <= ExcusedThrough(state, index).value_or(kNever);
}

void SpendExcuse(SimState& state, NpcIndex index, GameTime entry_start) {
  if (entry_start >= ExcusedThrough(state, index).value_or(entry_start)) EndExcuse(state, index);
}

void EndExcuse(SimState& state, NpcIndex index) {
  if (!state.npcs[index].excused) return;
  state.npcs[index].excused = false;
  state.excused_through.erase(index);
}

}  // namespace belfry::sim
