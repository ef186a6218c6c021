#include "sim/lookahead.h"

#include <algorithm>

#include "sim/behaviour/decision.h"

namespace belfry::sim {
namespace {

constexpr GameDuration kHorizon = std::chrono::weeks(1);

// The first time, from `from` on, at which a `wanted` appointment is due or the driver changes.
std::optional<GameTime> FirstDue(const Simulation& simulation, NpcIndex index, GameTime from,
                                 absl::FunctionRef<bool(const Appointment&)> wanted) {
  const Drivers& drivers = simulation.drivers();
  GameTime change = drivers.NextChange(simulation.ViewOf(index));
  if (const Serial serial = drivers.AssignmentOf(index).serial; drivers.Has(serial)) {
    change = std::min(change, drivers.EndOf(serial));
  }
  const GameTime horizon = simulation.now() + kHorizon;
  for (GameTime time = from; time < std::min(change, horizon);) {
    const Appointment due = DueAt(simulation, index, time);
    if (wanted(due)) return time;
    time = due.next_set_off;
  }
  if (change > horizon) return std::nullopt;
  return std::max(change, simulation.now());
}

}  // namespace

Appointment DueAt(const Simulation& simulation, NpcIndex index, GameTime time) {
  return Decide(simulation.state(), index, time, EntryLookup::kDue).appointment;
}

bool IsKept(const Simulation& simulation, NpcIndex index) {
  const Npc& npc = simulation.npc(index);
  if (npc.driver == Driver::kGame) return false;
  return npc.has_walk() || npc.off_spot || DueSpot(simulation.state(), index) != npc.place;
}

std::optional<GameTime> SetOffTime(const Simulation& simulation, NpcIndex index) {
  const Npc& npc = simulation.npc(index);
  if (npc.driver == Driver::kGame) return std::nullopt;
  if (IsKept(simulation, index)) return simulation.now();
  return FirstDue(simulation, index, simulation.now(),
                  [&](const Appointment& due) { return due.stop.spot != npc.place; });
}

// It looks from the next event on: right after a jump the next entry may be due already, but the
// NPC has not taken it up.
std::optional<GameTime> NextTalkTime(const Simulation& simulation, NpcIndex index) {
  const Npc& npc = simulation.npc(index);
  return FirstDue(simulation, index, npc.next_event, [&](const Appointment& due) {
    return due.stop.spot != npc.place || due.plan->act->talk != TalkPolicy::kNone;
  });
}

}  // namespace belfry::sim
