#include "sim/lookahead.h"

#include <algorithm>
#include <vector>

#include "sim/behaviour/decision.h"

namespace belfry::sim {
namespace {

constexpr GameDuration kHorizon = std::chrono::weeks(1);
constexpr GameDuration kRunStep = std::chrono::minutes(10);
constexpr int kMostTransitionsRun = 2000;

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

// The NPC first, and then all whom its routines and orders name, at any remove.
std::vector<NpcIndex> WithThoseNamed(const Simulation& simulation, NpcIndex index) {
  std::vector<NpcIndex> npcs = {index};
  const auto add = [&](std::optional<NpcIndex> npc) {
    if (npc && std::ranges::count(npcs, *npc) == 0) npcs.push_back(*npc);
  };
  for (size_t next = 0; next < npcs.size();) {  // It grows meanwhile.
    const NpcIndex npc = npcs[next++];
    ForEachPlanOf(simulation, simulation.roster()[npc],
                  [&](const Plan& plan, MarkerIndex /*home*/) {
                    if (plan.act->mode == Mode::kFollow)
                      add(simulation.context().LeaderOf(npc, *plan.act));
                    for (const std::string_view id : plan.act->with)
                      add(simulation.roster().Find(id));
                  });
  }
  return npcs;
}

// The time of the first transition of a copy of the NPC that is `wanted`. If there are too many
// before it, it is the time that the run has reached.
std::optional<GameTime> FirstInRun(const Simulation& simulation, NpcIndex index,
                                   absl::FunctionRef<bool(const Npc&, Cause)> wanted) {
  Simulation part(simulation, WithThoseNamed(simulation, index), {});
  for (const NpcIndex npc : part.roster().by_id()) {
    if (part.npc(npc).has_talker) part.EndTalk(npc);
  }
  std::optional<GameTime> found;
  int transitions = 0;
  part.set_listeners({.transition = [&](const Transition& transition) {
    if (found) return;
    const bool is_wanted = transition.npc == 0 && wanted(part.npc(0), transition.cause);
    if (is_wanted || ++transitions == kMostTransitionsRun) found = transition.time;
  }});
  const GameTime horizon = simulation.now() + kHorizon;
  while (!found && part.now() < horizon) part.RunTo(std::min(horizon, part.now() + kRunStep));
  return found;
}

// Whether the clock may change a flag that matters to the NPC before `time`.
bool MayFlagsChangeBefore(const Simulation& simulation, NpcIndex index,
                          std::optional<GameTime> time) {
  const ScheduleContext& context = simulation.context();
  const Person& person = simulation.roster()[index];
  return context.NextFlagChange() <= time.value_or(simulation.now() + kHorizon) &&
         (context.MayFollowClockFlags(person) || !simulation.drivers().OrdersOf(person).empty());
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
  if (npc.has_walk()) return true;
  if (const std::optional<NpcIndex> leader = simulation.LeaderOf(index)) {
    const Npc& held = simulation.npc(*leader);
    if (held.state == State::kTalking && !held.has_talker) return true;
  }
  const Stop due = DueAppointment(simulation.state(), index).stop;
  if (due.between_places) return due.spot.point != simulation.PositionOf(index);
  return WouldLeaveFor(simulation, index, due.spot, simulation.now());
}

std::optional<GameTime> SetOffTime(const Simulation& simulation, NpcIndex index) {
  if (simulation.npc(index).driver == Driver::kGame) return std::nullopt;
  if (IsKept(simulation, index)) return simulation.now();
  const auto leaves = [&](const Appointment& due, GameTime time) {
    return WouldLeaveFor(simulation, index, due.stop.spot, time);
  };
  if (!simulation.npc(index).depends_on_leader) {
    const std::optional<GameTime> time = FirstDue(simulation, index, simulation.now(), leaves);
    if (!MayFlagsChangeBefore(simulation, index, time)) return time;
  }
  return FirstInRun(simulation, index, [](const Npc& npc, Cause cause) {
    return npc.moving() || cause == Cause::kArrived;
  });
}

// It looks from the next event on: right after a jump the next entry may be due already, but the
// NPC has not taken it up.
std::optional<GameTime> NextTalkTime(const Simulation& simulation, NpcIndex index) {
  const Npc& npc = simulation.npc(index);
  const bool is_away = npc.away();
  bool may_ever_talk = is_away;
  ForEachPlanOf(simulation, simulation.roster()[index],
                [&](const Plan& plan, MarkerIndex /*home*/) {
                  may_ever_talk = may_ever_talk || plan.act->talk != TalkPolicy::kNever;
                });
  if (!may_ever_talk && npc.driver == Driver::kTimetable) return std::nullopt;

  const auto talks = [&](const Appointment& due, GameTime /*time*/) {
    const Act& act = *due.plan->act;
    const bool moves = due.stop.spot != npc.place;
    if (is_away) return moves || act.mode != Mode::kAway;
    if (act.talk == TalkPolicy::kNever) return false;
    return moves || (act.talk != TalkPolicy::kNone && act.mode != Mode::kAway);
  };
  if (!npc.depends_on_leader && (is_away || npc.act->talk != TalkPolicy::kNever)) {
    const std::optional<GameTime> time = FirstDue(simulation, index, npc.next_event, talks);
    if (!MayFlagsChangeBefore(simulation, index, time)) return time;
  }
  return FirstInRun(simulation, index, [&](const Npc& later, Cause /*cause*/) {
    return is_away ? !later.away() : TalkPolicyOf(later) != TalkPolicy::kNone;
  });
}

void ForEachPlanOf(const Simulation& simulation, const Person& npc,
                   absl::FunctionRef<void(const Plan&, MarkerIndex home)> visit) {
  const auto orders = simulation.drivers().OrdersOf(npc);
  ForEachRoutineOf(npc, [&](RoutineIndex routine) {
    const MarkerIndex home = HomeOf(simulation.world(), npc, routine);
    ForEachPlanOf(simulation.world().routines[routine],
                  [&](const Plan& plan) { visit(plan, home); });
    for (const auto& order : orders) {
      for (const Plan& plan : order->plans) visit(plan, home);
    }
  });
}

}  // namespace belfry::sim
