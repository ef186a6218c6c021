#include <algorithm>
#include <utility>

#include "sim/simulation.h"

namespace belfry::sim {
namespace {

// What each marker of one world is in the next: the one with its id, or else its stand-in.
class MarkerMap {
 public:
  MarkerMap(const World& before, const World& after) : before_(before), after_(after) {
    for (const content::Marker& marker : before.markers) counterparts_.push_back(Find(marker));
  }

  MarkerIndex operator()(MarkerIndex marker) const { return counterparts_[marker]; }

  // Returns whether the NPC's markers have other ids now.
  bool Translate(NpcIndex index, Npc& npc, Detours& detours) const {
    const bool renamed = IsRenamed(npc.place.marker) || IsRenamed(npc.goal.marker);
    npc.goal_strayed = npc.goal_strayed || HasMoved(npc.goal.marker);
    Spot place = npc.place;
    Footing footing = detours.FootingOf(index, npc);
    Translate(place, footing);
    detours.Put(index, npc, place, footing);
    npc.goal.marker = counterparts_[npc.goal.marker];
    return renamed;
  }

  void Translate(Absence& absence) const {
    if (after_.markers.empty()) absence.place.reset();
    if (absence.place) Translate(absence.place->place, absence.place->at);
  }

 private:
  void Translate(Spot& place, Footing& at) const {
    if (at.yard != kNoMarker) at.yard = HasMoved(at.yard) ? kNoMarker : counterparts_[at.yard];
    place.marker = counterparts_[place.marker];
  }
  MarkerIndex Find(const content::Marker& marker) const {
    if (const std::optional<MarkerIndex> same = after_.FindMarker(marker.id)) return *same;
    const auto is_new = [&](const std::string& id) { return !before_.FindMarker(id); };
    return StandInFor(marker.at, after_, is_new).value_or(0);
  }
  bool IsRenamed(MarkerIndex marker) const {
    return before_.markers[marker].id != after_.markers[counterparts_[marker]].id;
  }
  bool HasMoved(MarkerIndex marker) const {
    return before_.markers[marker].at != after_.markers[counterparts_[marker]].at;
  }

  const World& before_;
  const World& after_;
  std::vector<MarkerIndex> counterparts_;
};

// How a new cast differs from a roster. Each list is in order of id.
struct Turnover {
  Turnover(const Roster& roster, std::vector<Recruit> cast) {
    auto present = roster.by_id().begin();
    const auto end = roster.by_id().end();
    for (Recruit& recruit : cast) {
      for (; present != end && roster[*present] < recruit.person; ++present) {
        leaving.push_back(*present);
      }
      const bool stays = present != end && !(recruit.person < roster[*present]);
      if (stays) ++present;
      (stays ? staying : coming).push_back(std::move(recruit));
    }
    leaving.insert(leaving.end(), present, end);
  }

  std::vector<NpcIndex> leaving;
  std::vector<Recruit> staying;
  std::vector<Recruit> coming;
};

}  // namespace

void Simulation::Reload(std::shared_ptr<const World> world, const Directions& directions) {
  const Turnover turnover(roster(), CastOf(*world, directions));
  Reread([&] {
    for (const NpcIndex index : turnover.leaving) {
      absences_[roster().IdOf(index)] = {Save(index), drivers_.RaidsOf(index)};
    }
    Discharge(turnover.leaving);
    Recast(turnover.staying, std::move(world), directions);
    Enlist(turnover.coming);
  });
}

ReloadReport Simulation::RehearseReload(std::shared_ptr<const World> world,
                                        const Directions& directions) const {
  ReloadReport report;
  const Turnover turnover(roster(), CastOf(*world, directions));
  for (const NpcIndex index : turnover.leaving) report.removed.push_back(roster().IdOf(index));
  for (const Recruit& recruit : turnover.coming) report.added.push_back(recruit.person.id());

  Simulation after = Twin();
  after.Reload(std::move(world), directions);
  for (const NpcIndex index : roster().by_id()) {
    if (std::ranges::binary_search(turnover.leaving, index, roster().InOrderOfId())) continue;
    const Spot from = Foresee(index, now_).stop.spot;
    const Spot to = after.Foresee(index, now_).stop.spot;
    if (from.point == to.point) continue;
    report.moved.push_back({roster().IdOf(index), setting_.world().markers[from.marker].id,
                            after.world().markers[to.marker].id});
  }
  return report;
}

// Puts every index in terms of another world. `staying` is everyone, in order of id.
void Simulation::Recast(std::span<const Recruit> staying, std::shared_ptr<const World> world,
                        const Directions& directions) {
  const World& before = setting_.world();
  const MarkerMap markers(before, *world);
  std::vector<std::optional<RoutineIndex>> routines;
  routines.reserve(before.routines.size());
  for (const content::Routine& each : before.routines) {
    routines.push_back(world->FindRoutine(each.id));
  }

  Seats seats = staying.empty() ? Seats() : seats_.MovedTo(before, *world, markers);
  std::vector<NpcIndex> relabelled;
  for (size_t i = 0; i < staying.size(); ++i) {
    const NpcIndex index = roster().by_id()[i];
    const Recruit& recruit = staying[i];
    Npc& npc = npcs_[index];
    const RoutineIndex routine = routines[npc.routine].value_or(recruit.person.routine());
    if (recruit.person.name() != roster()[index].name() ||
        recruit.person.traits().data != roster().TraitsOf(index).data ||
        !HaveSameHabits(before.routines[npc.routine], world->routines[routine])) {
      Notify(index, Notice::kProfile);
    }
    npc.routine = routine;
    // A walk keeps to the roads that it began on.
    detours_.Send(index, npc, WayAlong(SubjectOf(index).route()));
    if (markers.Translate(index, npc, detours_) ||
        seats.NumberOf(index) != seats_.NumberOf(index)) {
      relabelled.push_back(index);
    }
    setting_.roster().Recast(index, recruit);
  }
  seats_ = std::move(seats);
  for (auto& [npc_id, absence] : absences_) markers.Translate(absence);
  kept_acts_.KeepAllOf(before);
  kept_acts_.Prune(npcs_);
  setting_.ChangeWorld(std::move(world), directions);
  drivers_.Replace(directions);
  for (const NpcIndex index : relabelled) {
    Notify(index, Notice::kLook);
    ReviewCompany(index);  // Two markers may have become one.
  }
}

}  // namespace belfry::sim
