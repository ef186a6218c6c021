#include "sim/reload.h"

#include <algorithm>
#include <utility>

#include "sim/behaviour/decision.h"
#include "sim/behaviour/detours.h"
#include "sim/behaviour/flag_changes.h"
#include "sim/behaviour/population.h"
#include "sim/behaviour/replan.h"
#include "sim/behaviour/stranding.h"
#include "sim/snapshot.h"

namespace belfry::sim {
namespace {

// Maps each marker of one world to the next world's marker with its id, or else to its replacement.
class MarkerMap {
 public:
  MarkerMap(const World& before, const World& after) : before_(before), after_(after) {
    for (const content::Marker& marker : before.markers) counterparts_.push_back(Find(marker));
  }

  MarkerIndex operator()(MarkerIndex marker) const { return counterparts_[marker]; }

  // Returns whether the NPC's markers have other ids now.
  bool Translate(NpcIndex index, Npc& npc, WalkOverrides& overrides) const {
    const bool renamed = IsRenamed(npc.place.marker) || IsRenamed(npc.goal.marker);
    npc.goal_marker_moved = npc.goal_marker_moved || HasMoved(npc.goal.marker);
    Spot place = npc.place;
    Origin origin = overrides.OriginOf(index, npc);
    Translate(place, origin);
    overrides.SetPlace(index, npc, place, origin);
    npc.goal.marker = counterparts_[npc.goal.marker];
    return renamed;
  }

  void Translate(Absence& absence) const {
    if (after_.markers.empty()) absence.place.reset();
    if (absence.place) Translate(absence.place->place, absence.place->at);
  }

 private:
  void Translate(Spot& place, Origin& at) const {
    if (at.marker != kNoMarker)
      at.marker = HasMoved(at.marker) ? kNoMarker : counterparts_[at.marker];
    place.marker = counterparts_[place.marker];
  }

  MarkerIndex Find(const content::Marker& marker) const {
    if (const std::optional<MarkerIndex> same = after_.FindMarker(marker.id)) return *same;
    const auto is_new = [&](const std::string& id) { return !before_.FindMarker(id); };
    return ReplacementMarkerFor(marker.at, after_, is_new).value_or(0);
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

// How the NPCs of a new world differ from a roster. Each list is in order of id.
struct RosterDiff {
  RosterDiff(const Roster& roster, std::vector<RosterEntry> entries) {
    auto present = roster.by_id().begin();
    const auto end = roster.by_id().end();
    for (RosterEntry& entry : entries) {
      for (; present != end && roster[*present] < entry.person; ++present) {
        removed.push_back(*present);
      }
      const bool stays = present != end && !(entry.person < roster[*present]);
      if (stays) ++present;
      (stays ? kept : added).push_back(std::move(entry));
    }
    removed.insert(removed.end(), present, end);
  }

  std::vector<NpcIndex> removed;
  std::vector<RosterEntry> kept;
  std::vector<RosterEntry> added;
};

// The flags of the new world that the edit has toggled, by giving or taking a schedule or by
// changing one.
std::vector<FlagIndex> ToggledByEdit(const World& before, const Flags& flags_before,
                                     const ScheduleContext& after) {
  std::vector<FlagIndex> toggled;
  if (before.flag_schedules.empty() && after.world().flag_schedules.empty()) return toggled;
  for (FlagIndex flag = 0; flag < after.world().flags.size(); ++flag) {
    const std::optional<FlagIndex> old = before.FindFlag(after.world().flags[flag]);
    if ((old && flags_before.values()[*old]) != after.IsOn(flag)) toggled.push_back(flag);
  }
  return toggled;
}

// Translates every index in the state to the router's world. `kept` is everyone in the roster, in
// order of id.
void TranslateIndices(SimState& state, std::span<const RosterEntry> kept,
                      std::shared_ptr<nav::Router> router, const Directions& directions) {
  const std::shared_ptr<const World> old_world = state.context.shared_world();
  const World& before = *old_world;
  const std::shared_ptr<const World> world = router->world();
  Roster& roster = state.context.roster();
  const MarkerMap markers(before, *world);
  std::vector<std::optional<RoutineIndex>> routines;
  routines.reserve(before.routines.size());
  for (const content::Routine& each : before.routines) {
    routines.push_back(world->FindRoutine(each.id));
  }

  Seats seats = kept.empty() ? Seats() : state.seats.MigratedTo(before, *world, markers);
  std::vector<NpcIndex> relabelled;
  for (size_t i = 0; i < kept.size(); ++i) {
    const NpcIndex index = roster.by_id()[i];
    const RosterEntry& entry = kept[i];
    Npc& npc = state.npcs[index];
    const RoutineIndex routine = routines[npc.routine].value_or(entry.person.routine());
    if (entry.person.name() != roster[index].name() ||
        entry.person.traits().data != roster.TraitsOf(index).data ||
        !HaveSameHabits(before.routines[npc.routine], world->routines[routine])) {
      state.Notify(index, Notice::kProfile);
    }
    npc.routine = routine;
    // The new world's router knows nothing of the route that it began on.
    state.overrides.SetCourse(index, npc, nav::WayAlong(state.ViewOf(index).route()));
    if (markers.Translate(index, npc, state.overrides) ||
        seats.NumberOf(index) != state.seats.NumberOf(index)) {
      relabelled.push_back(index);
    }
    roster.Replace(index, entry);
  }
  state.seats = std::move(seats);
  for (auto& [npc_id, absence] : state.absences) markers.Translate(absence);

  state.retained_acts.KeepAllOf(before);
  state.retained_acts.Prune(state.npcs);
  state.context.SetClock(state.now);
  const Flags flags_before = state.context.flags();
  state.context.ChangeWorld(std::move(router), directions);
  AnnounceFlags(state, ToggledByEdit(before, flags_before, state.context));
  state.returns = Returns(*world, directions);
  state.drivers.Replace(directions);
  for (const NpcIndex index : relabelled) {
    state.Notify(index, Notice::kAppearance);
    state.UpdatePartners(index);  // Two markers may have become one.
  }
}

}  // namespace

void MigrateToWorld(SimState& state, std::shared_ptr<nav::Router> router,
                    const Directions& directions) {
  const RosterDiff diff(state.roster(), RosterEntriesOf(*router->world(), directions));
  Replan(state, Dependents(), [&] {
    for (const NpcIndex index : diff.removed) {
      state.absences[state.roster().IdOf(index)] = {PlaceToSave(state, index),
                                                    state.drivers.RaidsOf(index)};
    }
    RemoveNpcs(state, diff.removed);
    TranslateIndices(state, diff.kept, std::move(router), directions);
    if (CanBarWays(state.world())) {
      ReviewWalks(state, WayChange::kMapEdited);
    } else {
      for (const NpcIndex index : state.roster().by_id()) ReviewStranding(state, index);
    }
    AddNpcs(state, diff.added);
  });
}

void TranslateToWorld(SimState& state, std::shared_ptr<nav::Router> router,
                      const Directions& directions) {
  const RosterDiff diff(state.roster(), RosterEntriesOf(*router->world(), directions));
  RemoveNpcs(state, diff.removed);
  TranslateIndices(state, diff.kept, std::move(router), directions);
}

ReloadReport PreviewReload(const Simulation& simulation, std::shared_ptr<nav::Router> router,
                           const Directions& directions) {
  ReloadReport report;
  const Roster& roster = simulation.roster();
  const RosterDiff diff(roster, RosterEntriesOf(*router->world(), directions));
  for (const NpcIndex index : diff.removed) report.removed.push_back(roster.IdOf(index));
  for (const RosterEntry& entry : diff.added) report.added.push_back(entry.person.id());

  Simulation after = simulation.Copy();
  after.Reload(std::move(router), directions);
  for (const NpcIndex index : roster.by_id()) {
    if (std::ranges::binary_search(diff.removed, index, roster.InOrderOfId())) continue;
    const Spot from = DueSpot(simulation.state(), index);
    const Spot to = DueSpot(after.state(), index);
    if (from.point == to.point) continue;
    report.moved.push_back({roster.IdOf(index), simulation.world().markers[from.marker].id,
                            after.world().markers[to.marker].id});
  }
  return report;
}

}  // namespace belfry::sim
