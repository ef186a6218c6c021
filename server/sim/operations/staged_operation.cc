#include "sim/operations/staged_operation.h"

#include <utility>

#include "sim/behaviour/movement.h"

namespace belfry::sim {

StagedOperation::StagedOperation(Simulation& live, const Operation& operation)
    : live_(live),
      operation_(operation),
      copy_(SimState(ScheduleContext(live.context(), /*npcs=*/{}), live.now())) {
  live_.state_.listeners.touch = [this](NpcIndex npc) { Touch(npc); };
}

StagedOperation::~StagedOperation() { live_.state_.listeners.touch = {}; }

void StagedOperation::Prepare(Listeners listeners) {
  Copy(listeners.pause);
  listeners.transition = [this, tell = std::move(listeners.transition)](const Transition& each) {
    if (each.cause == Cause::kRemoved) removed_.Add(each.npc);
    if (tell) tell(each);
  };
  copy_.set_listeners(std::move(listeners));
  operation_.apply(copy_);
}

void StagedOperation::Switch() {
  for (const NpcIndex npc : removed_.list()) {
    if (!IsTouched(npc)) continue;
    Halt(live_.state_, npc);
    live_.state_.EnterState(npc, State::kAtPlace, Cause::kRemoved);
  }
  std::swap(live_.state_, copy_.state_);
  live_.state_.listeners = std::exchange(copy_.state_.listeners, {});
  live_.state_.listeners.touch = {};
}

void StagedOperation::RedoTouched() {
  const std::vector<NpcIndex> npcs = NpcsToRedo(live_.roster());
  if (!npcs.empty()) operation_.redo({copy_.state_, live_.state_, npcs, removed_});
}

// The parts are from different moments, and differ only in NPCs that have been touched. So those
// are copied once more at the end, with no pause.
void StagedOperation::Copy(const std::function<void()>& pause) {
  SimState& from = live_.state_;
  SimState& to = copy_.state_;
  to.context = from.context.WithoutCaches();
  to.npcs.reserve(WithRoomToGrow(from.npcs.size()));
  for (const Npc& npc : from.npcs) {
    to.npcs.push_back(npc);
    if (npc.exists()) ++to.CountIn(npc.state);
    if (to.npcs.size() % 16 == 0) pause();
  }
  const auto copy = [&](auto... parts) {
    ((to.*parts = from.*parts, PauseAfterLongStep(pause)), ...);
  };
  copy(&SimState::overrides, &SimState::excused_through, &SimState::retained_acts, &SimState::wheel,
       &SimState::drivers, &SimState::seats, &SimState::follows, &SimState::untils,
       &SimState::returns, &SimState::partners, &SimState::absences);
  CopyNpcs({from, to, NpcsToRedo(from.roster()), removed_});
  touched_.Clear();
}

std::vector<NpcIndex> StagedOperation::NpcsToRedo(const Roster& roster) const {
  NpcSet npcs;
  for (const NpcIndex npc : touched_.list()) {
    if (!removed_.contains(npc)) npcs.Add(npc);
  }
  return roster.InOrderOfId(npcs);
}

}  // namespace belfry::sim
