#include "sim/behaviour/decision.h"

#include <algorithm>
#include <optional>

#include "sim/behaviour/company/leader_lookup.h"
#include "sim/spots/formation.h"

namespace belfry::sim {
namespace {

// An NPC that cannot even go home waits for the way to the plan that it would have had.
void NameMissedSpot(const Planner& planner, const Task& task, Decision& decision) {
  const Access access = planner.AccessFor(task);
  const auto has_no_way = [&](const Spot& spot) {
    return access.from && !HasWay(planner.context(), *access.from, spot, access.now);
  };
  if (!has_no_way(decision.appointment.stop.spot)) return;
  const Choice missed = planner.WithAllWaysOpen().Choose(task, [&](MarkerIndex marker, Mode mode) {
    const bool is_refused = std::ranges::count(decision.refused_at, marker) > 0;
    return is_refused ? std::nullopt : Planner::EverySeatFree{planner}(marker, mode);
  });
  if (has_no_way(missed.stop.spot)) decision.appointment.stop = {missed.stop.spot};
}

void NoteFollowing(const SimState& state, NpcIndex index, const Slot& slot,
                   const LeaderLookup& leaders, Decision& decision) {
  Appointment& due = decision.appointment;
  decision.leaders = leaders.tried();
  due.next_set_off = std::min(due.next_set_off, leaders.look_again_at());
  if (!due.leader) return;
  decision.meets_later = leaders.is_timetabled();
  const bool stays_on = slot.task.until != kNever || slot.next_leader == due.leader;
  Following following{
      .leader = *due.leader,
      .offset = FollowerOffset(state.roster()[index].seed(), due.plan->places.front()),
      .start = slot.task.start,
      .decide_at = due.next_set_off,
      .next_start = stays_on ? kNever : slot.task.end,
      .next_spot = slot.next_spot};
  NoteLeader(state, following);
  // In a replay, it must look again once its leader has decided.
  if (!state.npcs[*due.leader].exists()) following.leader_goal = due.stop.spot.point;
  decision.following = following;
}

// While ways are closed, a slot depends on where the NPC is.
Slot CachedDueSlot(const SimState& state, NpcIndex index, GameTime time) {
  if (const Slot* known = state.slots.Find(index, time)) return *known;
  const Slot slot = TimetableOf(state.ViewOf(index)).SlotAt(time, EntryLookup::kDue);
  if (!state.MayWaysBeClosed() && state.context.ClosureAt(slot.task.start) == kAllOpen) {
    state.slots.Add(index, time, slot);
  }
  return slot;
}

}  // namespace

Slot SlotAt(const SimState& state, NpcIndex index, GameTime time, EntryLookup lookup) {
  const Driver driver = state.npcs[index].driver;
  if (driver == Driver::kOrder || driver == Driver::kRaid) {
    return state.drivers.SlotOf(state.drivers.AssignmentOf(index), state.ViewOf(index));
  }
  if (state.npcs[index].hop && lookup == EntryLookup::kDue)
    return CachedDueSlot(state, index, time);
  const Timetable timetable = lookup == EntryLookup::kDue ? TimetableOf(state.ViewOf(index))
                                                          : Timetable(state.context, index);
  return timetable.SlotAt(time, lookup);
}

Decision Decide(const SimState& state, NpcIndex index, GameTime time, EntryLookup lookup) {
  state.Pause();
  const Slot slot = SlotAt(state, index, time, lookup);
  const Planner planner = lookup == EntryLookup::kDue
                              ? PlannerOf(state.ViewOf(index), slot.task, time)
                              : Planner(state.context, index).From(std::nullopt, slot.task, time);
  Decision decision{.task_start = slot.task.start};
  const auto find_seat = [&](MarkerIndex marker, Mode mode) {
    const SeatWish wish{state.world(), marker, mode, decision.task_start};
    decision.contested |= !state.seats.IsDecided(index, wish);
    const std::vector<content::Seat>& seats = state.world().markers[marker].seats;
    std::optional<SeatIndex> seat = state.seats.Offer(index, wish);
    if (seat && !planner.CanReach({marker, seats[*seat].at}, slot.task)) seat.reset();
    if (!seat) decision.refused_at.push_back(marker);
    return seat;
  };
  LeaderLookup leaders(state, planner, slot.task, time, lookup);
  decision.appointment =
      Resolve(planner, slot, time, lookup, find_seat,
              [&](NpcIndex leader, const Plan& plan) { return leaders.Find(leader, plan); });
  if (slot.may_follow) NoteFollowing(state, index, slot, leaders, decision);
  if (planner.has_own_access() && !decision.following) NameMissedSpot(planner, slot.task, decision);
  return decision;
}

Obstacle ObstacleTo(const SimState& state, NpcIndex index, const Plan& plan, const Task& task) {
  const Planner planner = PlannerOf(state.ViewOf(index), task, state.now);
  LeaderLookup leaders(state, planner, task, state.now, EntryLookup::kDue);
  return planner.ObstacleTo(
      plan, task, [&](NpcIndex leader, const Plan&) { return leaders.Find(leader, plan); });
}

}  // namespace belfry::sim
