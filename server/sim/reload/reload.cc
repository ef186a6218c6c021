#include "sim/reload/reload.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "sim/behaviour/decision.h"
#include "sim/behaviour/flag_changes.h"
#include "sim/behaviour/population.h"
#include "sim/behaviour/replan.h"
#include "sim/behaviour/stranding.h"
#include "sim/snapshot.h"

namespace belfry::sim {
namespace {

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

// An NPC whose routine is gone gets its usual one.
RoutineIndex RoutineAfter(const ContentEdit& edit, const Npc& npc, const Person& after) {
  return edit.diff.CounterpartOf(npc.routine).value_or(after.routine());
}

void AnnounceProfiles(SimState& state, const ReloadPlan& plan, std::span<const NpcIndex> npcs) {
  const ContentEdit& edit = *plan.content;
  for (const NpcIndex index : npcs) {
    state.Pause();
    const Npc& npc = state.npcs[index];
    const Person& before = state.roster()[index];
    const Person& after = plan.people[index];
    if (after.name() != before.name() || after.traits().data != before.traits().data ||
        edit.before->routines[npc.routine].habits !=
            edit.after->routines[RoutineAfter(edit, npc, after)].habits) {
      state.Notify(index, Notice::kProfile);
    }
  }
}

// Returns those whose markers or seats have other names or numbers now.
std::vector<NpcIndex> TranslateMarkers(SimState& state, const ContentEdit& edit,
                                       const MarkerMap& markers, std::span<const NpcIndex> npcs) {
  Seats seats = npcs.empty() ? Seats() : state.seats.MigratedTo(*edit.before, *edit.after, markers);
  std::vector<NpcIndex> relabelled;
  for (const NpcIndex index : npcs) {
    state.Pause();
    Npc& npc = state.npcs[index];
    // The new world's router knows nothing of the route that it began on.
    state.overrides.SetCourse(index, npc, nav::WayAlong(state.ViewOf(index).route()));
    if (markers.Translate(index, npc, state.overrides) ||
        (npc.has_seat_record && seats.NumberOf(index) != state.seats.NumberOf(index))) {
      relabelled.push_back(index);
    }
  }
  state.seats = std::move(seats);
  for (auto& [npc_id, absence] : state.absences) markers.Translate(absence);
  return relabelled;
}

void TranslateIndices(SimState& state, ReloadPlan& plan) {
  const ContentEdit& edit = *plan.content;
  std::vector<NpcIndex> relabelled;
  if (edit.markers) {
    if (state.listeners.renumbering) state.listeners.renumbering();
    relabelled = TranslateMarkers(state, edit, *edit.markers, state.roster().by_id());
  }
  if (edit.diff.renumbers_routines()) {
    for (const NpcIndex index : state.roster().by_id()) {
      state.npcs[index].routine = RoutineAfter(edit, state.npcs[index], plan.people[index]);
    }
  }
  state.context.mutable_roster().ReplaceAll(plan.people, std::move(plan.newcomers));
  state.retained_acts.Prune(state.npcs);
  for (const auto& act : edit.diff.dropped_acts()) state.retained_acts.Keep(act);
  state.slots = {};

  state.context.SetClock(state.now);
  const Flags flags_before = state.context.flags();
  state.context.ChangeWorld(edit.after, edit.index, edit.router, plan.directions);
  AnnounceFlags(state, ToggledByEdit(*edit.before, flags_before, state.context));
  state.returns = Returns(*edit.after, plan.directions);
  state.drivers.Replace(plan.directions);
  for (const NpcIndex index : relabelled) {
    state.Notify(index, Notice::kAppearance);
    state.UpdatePartners(index);  // Two markers may have become one.
  }
}

void ReviewEveryonesWays(SimState& state, const ContentEdit& edit, Closure closure_before) {
  if (const std::optional<WayChange> change = WayChangeOf(edit)) return ReviewWalks(state, *change);
  if (edit.markers) {
    for (const NpcIndex index : state.roster().by_id()) ReviewStranding(state, index);
  } else if (state.closure() != closure_before) {
    ReviewWalks(state, WayChange::kClosure);
  }
}

ReloadReport ReportOfComingAndGoing(const Roster& roster, const ReloadPlan& plan) {
  ReloadReport report{.added_count = plan.added.size(), .removed_count = plan.removed.size()};
  const auto first = std::views::take(ReloadReport::kMostListed);
  for (const NpcIndex index : plan.removed | first) report.removed.push_back(roster.IdOf(index));
  for (const RosterEntry& entry : plan.added | first) report.added.push_back(entry.person.id());
  return report;
}

void ReportMoves(const SimState& state, const World& before, std::span<const NpcIndex> npcs,
                 std::span<const Spot> due_before, ReloadReport& report) {
  for (size_t i = 0; i < npcs.size(); ++i) {
    const Spot due = DueSpot(state, npcs[i]);
    if (due.point == due_before[i].point) continue;
    if (++report.moved_count > ReloadReport::kMostListed) continue;
    report.moved.push_back({state.roster().IdOf(npcs[i]), before.markers[due_before[i].marker].id,
                            state.world().markers[due.marker].id});
  }
}

}  // namespace

std::optional<std::vector<NpcIndex>> DependentsOf(const SimState& state, const ReloadPlan& plan,
                                                  size_t most) {
  if (plan.added.size() + plan.removed.size() > most) return std::nullopt;
  if (plan.content->diff.is_local()) return DependentsOf(state, plan.inputs, most);
  const std::vector<NpcIndex>& everyone = state.roster().by_id();
  return everyone.size() > most ? std::nullopt : std::optional(everyone);
}

ReloadReport MigrateToWorld(SimState& state, ReloadPlan& plan) {
  const ContentEdit& edit = *plan.content;
  ReloadReport report = ReportOfComingAndGoing(state.roster(), plan);
  std::vector<NpcIndex> staying =
      DependentsOf(state, plan, SIZE_MAX).value_or(std::vector<NpcIndex>());
  std::erase_if(staying, [&](NpcIndex index) { return !plan.people[index].exists(); });
  std::vector<Spot> due_before;
  due_before.reserve(staying.size());
  for (const NpcIndex index : staying) due_before.push_back(DueSpot(state, index));
  const Closure closure_before = state.closure();

  Replan replan(state, staying);
  for (const NpcIndex index : plan.removed) {
    state.absences[state.roster().IdOf(index)] = {PlaceToSave(state, index),
                                                  state.drivers.RaidsOf(index)};
  }
  RemoveNpcs(state, plan.removed);
  AnnounceProfiles(state, plan, staying);
  TranslateIndices(state, plan);
  ReviewEveryonesWays(state, edit, closure_before);
  replan.Add(AddNpcs(state, plan.added));
  replan.OutdatePlaces();
  replan.Finish();

  if (plan.looks_different && !edit.diff.is_local()) {
    for (const NpcIndex index : staying) {
      state.Pause();
      if (plan.looks_different(state.ViewOf(index))) state.Notify(index, Notice::kAppearance);
    }
  }
  ReportMoves(state, *edit.before, staying, due_before, report);
  return report;
}

void TranslateForCopying(SimState& state, const ContentEdit& edit, const Roster& after,
                         std::span<const NpcIndex> npcs) {
  if (edit.markers) TranslateMarkers(state, edit, *edit.markers, npcs);
  for (const NpcIndex index : npcs) {
    Npc& npc = state.npcs[index];
    npc.routine = RoutineAfter(edit, npc, after[index]);
  }
}

std::optional<WayChange> WayChangeOf(const ContentEdit& edit) {
  const bool can_bar_ways = !edit.after->closables.empty() || !edit.after->levels.empty();
  return edit.markers && can_bar_ways ? std::optional(WayChange::kMapEdited) : std::nullopt;
}

}  // namespace belfry::sim
