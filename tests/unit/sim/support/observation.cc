#include "unit/sim/support/observation.h"

#include <absl/strings/str_cat.h>

#include "sim/state/walk.h"
#include "unit/sim/support/town.h"

namespace belfry::sim {

Observation Observe(const Simulation& simulation, NpcIndex index) {
  const Npc& npc = simulation.npc(index);
  const std::string& goal = simulation.world().markers[npc.goal.marker].id;
  const content::Routine& routine = simulation.world().routines[npc.routine];
  Observation observation{.look = {.state = npc.state,
                                   .driver = npc.driver,
                                   .serial = simulation.drivers().AssignmentOf(index).serial,
                                   .act = *npc.act,
                                   .talk = TalkPolicyOf(npc),
                                   .place = simulation.world().markers[npc.place.marker].id,
                                   .to = npc.has_walk() ? goal : "",
                                   .cut_off_from = npc.stranded ? goal : "",
                                   .seat = simulation.seats().NumberOf(index),
                                   .point = simulation.ViewOf(index).origin().point},
                          .profile = {simulation.roster()[index].name(),
                                      routine.habits->idle.ToVector(), routine.habits->defends},
                          .aim = {goal, npc.goal.point, npc.facing}};
  observation.look.until = simulation.UntilOf(index);
  if (const std::optional<NpcIndex> leader = simulation.LeaderOf(index)) {
    observation.look.leader = simulation.roster().IdOf(*leader);
  }
  if (npc.moving()) {
    const Walk walk = simulation.ViewOf(index).walk();
    for (size_t i = 0; i < walk.size(); ++i) {
      observation.look.walk.push_back({walk.TimeOf(i), walk.PointOf(i)});
    }
  } else {
    observation.look.facing = simulation.FacingOf(index);
  }
  for (const Partner& partner : simulation.PartnersOf(index)) {
    observation.look.partners.push_back(simulation.roster().IdOf(partner.npc));
    observation.aim.partners.push_back(partner.at);
  }
  return observation;
}

bool IsInQueue(const Simulation& simulation, NpcIndex index) {
  const std::optional<HeldSeat> seat = simulation.seats().SeatOf(index);
  return seat && simulation.world().markers[seat->marker].queue;
}

bool IsAboutToChooseAgain(const Simulation& simulation, NpcIndex index) {
  const Npc& npc = simulation.npc(index);
  return (simulation.state().MayWaysBeClosed() || npc.depends_on_leader) &&
         npc.next_event == simulation.now() + kInstant;
}

std::string Describe(const Observation& observation) {
  const auto text = [](const Point& p) { return absl::StrCat(p.x, ",", p.y, "/", p.space); };
  const Observation::Look& look = observation.look;
  std::string gist = absl::StrCat(
      std::string(NameOf(look.state)), " at ", text(look.point), " from ", look.place, " for ",
      observation.aim.marker, ", driver ", static_cast<int>(look.driver), ", mode ",
      static_cast<int>(look.act.mode), look.cut_off_from.empty() ? "" : ", stranded",
      look.leader.empty() ? "" : ", with ", look.leader, ", facing ", observation.aim.facing);
  if (look.seat) absl::StrAppend(&gist, ", seat ", *look.seat);
  for (const auto& [time, point] : look.walk) {
    absl::StrAppend(&gist, "; ", base::FormatTime(time), " ", text(point));
  }
  return gist;
}

std::map<std::string, Observation> ObserveAll(const Simulation& simulation) {
  std::map<std::string, Observation> observations;
  for (const NpcIndex index : simulation.roster().by_id()) {
    observations.emplace(simulation.roster().IdOf(index), Observe(simulation, index));
  }
  return observations;
}

}  // namespace belfry::sim
