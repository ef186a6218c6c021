#include "sim/lookahead.h"

#include <algorithm>

#include "sim/behaviour/decision.h"

namespace belfry::sim {
namespace {

constexpr GameDuration kHorizon = std::chrono::weeks(1);

// The first time, from `from` on, at which a `wanted` appointment is due or the driver changes.
std::optional<GameTime> FirstDue(const Simulation& simulation, NpcIndex index, GameTime from,
                                 absl::FunctionRef<bool(const Appointment&, GameTime)> wanted) {
  const Drivers& drivers = simulation.drivers();
  GameTime change = drivers.NextChange(simulation.ViewOf(index));
  if (const Serial serial = drivers.AssignmentOf(index).serial; drivers.Has(serial)) {
    change = std::min(change, drivers.EndOf(serial));
  }
  const GameTime horizon = simulation.now() + kHorizon;
  for (GameTime time = from; time < std::min(change, horizon);) {
    const Appointment due = DueAt(simulation, index, time);
    if (wanted(due, time)) return time;
    time = std::min(due.next_set_off, simulation.context().NextWayChange(time));
  }
  if (change > horizon) return std::nullopt;
  return std::max(change, simulation.now());
}

// Whether an NPC that stands would set off for `spot` at `time`.
bool WouldLeaveFor(const Simulation& simulation, NpcIndex index, const Spot& spot, GameTime time) {
  const NpcView view = simulation.ViewOf(index);
  return (view.npc.off_spot || spot != view.npc.place) &&
         !IsCutOff(view.context, view.origin(), spot, view.context.ClosureAt(time));
}

}  // namespace

Appointment DueAt(const Simulation& simulation, NpcIndex index, GameTime time) {
  return Decide(simulation.state(), index, time, EntryLookup::kDue).appointment;
}

bool IsKept(const Simulation& simulation, NpcIndex index) {
  const Npc& npc = simulation.npc(index);
  if (npc.driver == Driver::kGame) return false;
  return npc.has_walk() ||
         WouldLeaveFor(simulation, index, DueSpot(simulation.state(), index), simulation.now());
}

std::optional<GameTime> SetOffTime(const Simulation& simulation, NpcIndex index) {
  const Npc& npc = simulation.npc(index);
  if (npc.driver == Driver::kGame) return std::nullopt;
  if (IsKept(simulation, index)) return simulation.now();
  return FirstDue(simulation, index, simulation.now(), [&](const Appointment& due, GameTime time) {
    return WouldLeaveFor(simulation, index, due.stop.spot, time);
  });
}

// It looks from the next event on: right after a jump the next entry may be due already, but the
// NPC has not taken it up.
std::optional<GameTime> NextTalkTime(const Simulation& simulation, NpcIndex index) {
  const Npc& npc = simulation.npc(index);
  return FirstDue(simulation, index, npc.next_event,
                  [&](const Appointment& due, GameTime /*time*/) {
                    return due.stop.spot != npc.place || due.plan->act->talk != TalkPolicy::kNone;
                  });
}

}  // namespace belfry::sim
