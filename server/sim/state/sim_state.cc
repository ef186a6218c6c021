#include "sim/state/sim_state.h"

#include <algorithm>
#include <utility>

namespace belfry::sim {

SimState::SimState(ScheduleContext schedules, GameTime time)
    : context(std::move(schedules)),
      now(time),
      npcs(roster().index_limit()),
      state_counts{npcs.size()},
      wheel(time) {}

void SimState::EnterState(NpcIndex index, State state, Cause cause) {
  const State from = npcs[index].state;
  Enter(npcs[index], state);
  --CountIn(from);
  ++CountIn(state);
  if (listeners.transition) listeners.transition({now, index, from, state, cause});
  UpdatePartners(index);
}

void SimState::Notify(NpcIndex index, Notice notice) const {
  if (listeners.notice) listeners.notice(index, notice);
}

void SimState::UpdatePartners(NpcIndex index) {
  partners.OnTransition(roster(), npcs, index,
                        [&](NpcIndex other) { Notify(other, Notice::kAppearance); });
}

void SimState::Assign(NpcIndex index, const Assignment& assignment) {
  drivers.Assign(index, assignment);
  npcs[index].driver = assignment.driver;
}

void SimState::Schedule(NpcIndex index, GameTime time) {
  const bool is_new = std::exchange(npcs[index].next_event, time) != time;
  if (is_new && time != kNever) wheel.Schedule({time, index});
}

void SimState::ScheduleBy(NpcIndex index, GameTime time) {
  if (!drivers.empty()) time = std::min(time, std::max(now, drivers.NextChange(ViewOf(index))));
  Schedule(index, std::min(time, context.NextWayChange(now)));
}

}  // namespace belfry::sim
