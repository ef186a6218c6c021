#include "sim/behaviour/decision.h"

namespace belfry::sim {

Slot SlotAt(const SimState& state, NpcIndex index, GameTime time, EntryLookup lookup) {
  const Driver driver = state.npcs[index].driver;
  if (driver == Driver::kOrder || driver == Driver::kRaid) {
    return state.drivers.SlotOf(state.drivers.AssignmentOf(index), state.ViewOf(index));
  }
  return Timetable(state.context, index).SlotAt(time, lookup);
}

Decision Decide(const SimState& state, NpcIndex index, GameTime time, EntryLookup lookup) {
  const Slot slot = SlotAt(state, index, time, lookup);
  Decision decision{.task_start = slot.task.start};
  const auto find_seat = [&](MarkerIndex marker) {
    decision.contested |= !state.seats.IsDecided(index, marker, decision.task_start);
    const size_t count = state.world().markers[marker].seats.size();
    const std::optional<SeatIndex> seat =
        state.seats.Offer(index, marker, count, decision.task_start);
    if (!seat) decision.refused_at.push_back(marker);
    return seat;
  };
  decision.appointment = Timetable(state.context, index).Resolve(slot, time, lookup, find_seat);
  return decision;
}

}  // namespace belfry::sim
