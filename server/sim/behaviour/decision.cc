#include "sim/behaviour/decision.h"

#include <algorithm>
#include <optional>

namespace belfry::sim {
namespace {

// An NPC that cannot even go home waits for the way to the plan that it would have had.
void NameMissedSpot(const Planner& planner, const Task& task, Decision& decision) {
  const Access access = planner.AccessFor(task);
  const auto has_no_way = [&](const Spot& spot) {
    return access.from && !HasWay(planner.context(), *access.from, spot, access.now);
  };
  if (!has_no_way(decision.appointment.stop.spot)) return;
  const Choice missed = planner.WithAllWaysOpen().Choose(task, [&](MarkerIndex marker) {
    const bool is_refused = std::ranges::count(decision.refused_at, marker) > 0;
    return is_refused ? std::nullopt : std::optional<SeatIndex>(0);
  });
  if (has_no_way(missed.stop.spot)) decision.appointment.stop = {missed.stop.spot};
}

}  // namespace

Slot SlotAt(const SimState& state, NpcIndex index, GameTime time, EntryLookup lookup) {
  const Driver driver = state.npcs[index].driver;
  if (driver == Driver::kOrder || driver == Driver::kRaid) {
    return state.drivers.SlotOf(state.drivers.AssignmentOf(index), state.ViewOf(index));
  }
  const Timetable timetable = lookup == EntryLookup::kDue ? TimetableOf(state.ViewOf(index))
                                                          : Timetable(state.context, index);
  return timetable.SlotAt(time, lookup);
}

Decision Decide(const SimState& state, NpcIndex index, GameTime time, EntryLookup lookup) {
  const Slot slot = SlotAt(state, index, time, lookup);
  const Planner planner = lookup == EntryLookup::kDue
                              ? PlannerOf(state.ViewOf(index), slot.task, time)
                              : Planner(state.context, index).From(std::nullopt, slot.task, time);
  Decision decision{.task_start = slot.task.start};
  const auto find_seat = [&](MarkerIndex marker) {
    decision.contested |= !state.seats.IsDecided(index, marker, decision.task_start);
    const std::vector<content::Seat>& seats = state.world().markers[marker].seats;
    std::optional<SeatIndex> seat =
        state.seats.Offer(index, marker, seats.size(), decision.task_start);
    if (seat && !planner.CanReach({marker, seats[*seat].at}, slot.task)) seat.reset();
    if (!seat) decision.refused_at.push_back(marker);
    return seat;
  };
  decision.appointment = Resolve(planner, slot, time, lookup, find_seat);
  if (planner.has_own_access()) NameMissedSpot(planner, slot.task, decision);
  return decision;
}

}  // namespace belfry::sim
