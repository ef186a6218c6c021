#include "unit/sim/support/simulation_oracle.h"

#include "sim/schedule/wander.h"

namespace belfry::sim {

std::optional<NpcIndex> SimulationOracle::IndexOf(size_t npc) const {
  const Roster& roster = town_.simulation().roster();
  for (const NpcIndex index : roster.by_id()) {
    if (&roster[index].character() == &town_.world().npcs[npc]) return index;
  }
  return std::nullopt;
}

Point SimulationOracle::OwnSpot(size_t npc, MarkerIndex marker, const content::Place& place) const {
  return WanderersSpot(everyone_.context(), npc, marker, place);
}

reference::WanderPoint SimulationOracle::PointAt(const reference::Wandering& wandering,
                                                 int64_t time, bool due) const {
  const MarkerIndex marker = wandering.place->marker.value_or(0);
  const Choice choice{
      .plan = wandering.plan,
      .stop = {{marker, OwnSpot(wandering.npc, marker, *wandering.place)}},
      .place = static_cast<uint8_t>(wandering.place - wandering.plan->places.data())};
  const Wander wander(Planner(everyone_.context(), wandering.npc), choice,
                      base::FromMillis(wandering.start), base::FromMillis(wandering.leave));
  const WanderStop stop =
      due ? wander.DueAt(base::FromMillis(time)) : wander.InForceAt(base::FromMillis(time));
  reference::WanderPoint point{stop.stop.spot.point, base::ToMillis(stop.start),
                               base::ToMillis(stop.set_off)};
  if (stop.hop) {
    point.from = stop.hop->from;
    point.longest_hop_mm = stop.hop->longest_mm;
  }
  return point;
}

reference::Sighting SimulationOracle::See(size_t npc) const {
  const std::optional<NpcIndex> index = IndexOf(npc);
  if (!index) return {};
  const Npc& record = town_.npc(*index);
  const Following* following = town_.simulation().state().follows.Find(*index);
  reference::Sighting seen{
      .state = record.state,
      .act = record.act,
      .until = base::ToMillis(town_.simulation().UntilOf(*index).value_or(kNever)),
      .place = {record.place.marker, record.place.point},
      .position = town_.Position(*index),
      .facing = record.facing,
      .walk_left = record.walk_left.count(),
      .just_set_off = record.moving() && record.departed == town_.now(),
      .on_time =
          record.moving() && record.arrival <= record.deadline && record.state == State::kWalking,
      .in_formation = following != nullptr && following->in_formation};
  if (record.has_walk()) seen.to = {record.goal.marker, record.goal.point};
  return seen;
}

}  // namespace belfry::sim
