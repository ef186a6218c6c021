#include "unit/sim/portrait.h"

#include <absl/strings/str_cat.h>

#include "sim/walk.h"
#include "unit/sim/town.h"

namespace belfry::sim {

Portrait PortraitOf(const Simulation& simulation, NpcIndex index) {
  const Npc& npc = simulation.npc(index);
  const std::string& goal = simulation.world().markers[npc.goal.marker].id;
  const content::Routine& routine = simulation.world().routines[npc.routine];
  Portrait portrait{.look = {.state = npc.state,
                             .driver = npc.driver,
                             .serial = simulation.drivers().DutyOf(index).serial,
                             .act = *npc.act,
                             .talk = TalkPolicyOf(npc),
                             .place = simulation.world().markers[npc.place.marker].id,
                             .to = npc.has_walk() ? goal : "",
                             .seat = simulation.seats().NumberOf(index),
                             .point = simulation.SubjectOf(index).footing().point},
                    .profile = {simulation.roster()[index].name(), routine.idle, routine.defends},
                    .aim = {goal, npc.goal.point, npc.facing}};
  if (npc.moving()) {
    const Walk walk = simulation.SubjectOf(index).walk();
    for (size_t i = 0; i < walk.size(); ++i) {
      portrait.look.walk.push_back({walk.TimeOf(i), walk.PointOf(i)});
    }
  } else {
    portrait.look.facing = simulation.FacingOf(index);
  }
  for (const Partner& partner : simulation.PartnersOf(index)) {
    portrait.look.partners.push_back(simulation.roster().IdOf(partner.npc));
    portrait.aim.partners.push_back(partner.at);
  }
  return portrait;
}

std::string Describe(const Portrait& portrait) {
  const auto text = [](const Point& p) { return absl::StrCat(p.x, ",", p.y, "/", p.space); };
  const Portrait::Look& look = portrait.look;
  std::string gist =
      absl::StrCat(std::string(NameOf(look.state)), " at ", text(look.point), " from ", look.place,
                   " for ", portrait.aim.marker, ", driver ", static_cast<int>(look.driver),
                   ", mode ", static_cast<int>(look.act.mode));
  for (const auto& [time, point] : look.walk) {
    absl::StrAppend(&gist, "; ", content::FormatTime(time), " ", text(point));
  }
  return gist;
}

std::map<std::string, Portrait> PortraitsOf(const Simulation& simulation) {
  std::map<std::string, Portrait> portraits;
  for (const NpcIndex index : simulation.roster().by_id()) {
    portraits.emplace(simulation.roster().IdOf(index), PortraitOf(simulation, index));
  }
  return portraits;
}

}  // namespace belfry::sim
