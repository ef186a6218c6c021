#include "sim/behaviour/seat_allocation.h"

#include <algorithm>
#include <utility>

#include "base/sorted_set.h"

namespace belfry::sim {
namespace {

bool MayKeep(const SimState& state, NpcIndex index, const HeldSeat& held) {
  const Task task = SlotAt(state, index, state.now, EntryLookup::kDue).task;
  const Planner planner(state.context, index);
  const content::Seat& seat = state.world().markers[held.marker].seats[held.seat];
  return std::ranges::any_of(task.plans, [&](const Plan& plan) {
    return seat.IsFor(plan.act->mode) &&
           std::ranges::any_of(plan.places, [&](const content::Place& place) {
             return planner.MarkerOf(place, task.routine) == held.marker;
           });
  });
}

}  // namespace

void RequestSeat(SimState& state, NpcIndex index) {
  const std::optional<HeldSeat> seat = state.seats.SeatOf(index);
  if (seat && !MayKeep(state, index, *seat)) state.seats.Hold(index, std::nullopt);
  state.npcs[index].next_event = kNever;
  state.npcs[index].wants_seat = true;
  state.seat_requests.push_back(index);
}

std::vector<NpcIndex> TakeSeatRequests(SimState& state) {
  return base::SortedSet(std::exchange(state.seat_requests, {}), state.roster().InOrderOfId());
}

bool TakeUpSeat(SimState& state, NpcIndex index, const Decision& decision) {
  Npc& npc = state.npcs[index];
  if (!npc.has_seat_record && !decision.contested) return false;
  const Stop& stop = decision.appointment.stop;
  std::optional<HeldSeat> seat;
  if (stop.seat) seat = HeldSeat{stop.spot.marker, *stop.seat};
  const bool changed = state.seats.Hold(index, seat);
  if (changed && seat && state.world().markers[seat->marker].queue) {
    state.new_in_line.push_back(index);
  }
  // After a restart, a queue moves up only once all in it have decided.
  if (!npc.exists()) state.ReviewQueueOf(index);
  state.seats.ForgetRefusalsBesides(index, decision.task_start);
  for (const MarkerIndex marker : decision.refused_at) {
    state.seats.Refuse(index, marker, decision.task_start);
  }
  npc.has_seat_record = state.seats.HasRecord(index);
  if (changed || decision.contested) state.Notify(index, Notice::kDiverted);
  return changed;
}

}  // namespace belfry::sim
