#include "content/link/link_routines.h"

#include <absl/strings/str_format.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "base/spelling.h"
#include "content/link/chance_keys.h"
#include "content/link/checks/coverage.h"
#include "content/model/leaders.h"
#include "content/model/person.h"

namespace belfry::content {
namespace {

// Of entries that start together, those that do not repeat come first. Then the first listed with a
// `when` wins, then one that names the season, then the plain one.
void SortEntries(std::vector<Entry>& entries) {
  std::ranges::stable_sort(entries, std::less<>(), [](const Entry& entry) {
    const bool always = entry.when.empty();
    return std::tuple(entry.start, entry.repeats, always, always && entry.seasons == 0);
  });
}

// Each repetition has its own draws. An entry that does not repeat is its repetition 0.
Entry RepetitionOf(Entry entry, std::vector<Plan> plans, const RoutineDraft& routine,
                   const EntryDraft& draft, int repetition, ChanceKeys& keys) {
  const std::chrono::minutes start = draft.StartOf(repetition);
  entry.start = start;
  if (draft.stay) entry.until = start + *draft.stay;
  if (plans.empty()) return entry;
  const Draw of_entry = keys.Line("entry", routine.id.text, start.count());
  keys.Assign(entry.when, LineOfPlan(of_entry, draft.plans.front()));
  const Draw of_plans = keys.Line("plan", routine.id.text, start.count());
  for (size_t i = 0; i < plans.size(); ++i) {
    keys.Assign(plans[i].when, LineOfPlan(of_plans, draft.plans[i]));
  }
  entry.plans = plans;
  return entry;
}

Shifts LinkShifts(const std::vector<ShiftDraft>& drafts, Scope& scope) {
  Shifts shifts{};
  std::map<uint32_t, Location> given;
  for (const auto& [name, by] : drafts) {
    if (!name) continue;
    const std::optional<uint32_t> season = scope.Resolve(Scope::Kind::kSeason, *name);
    if (!season) continue;
    shifts[*season] = by;
    const auto [first, added] = given.try_emplace(*season, name->where);
    if (added) continue;
    scope.report.Add(name->where, absl::StrFormat("season %s already has a shift, at %s",
                                                  base::Quoted(name->text),
                                                  scope.report.Describe(first->second)));
  }
  return shifts;
}

}  // namespace

RoutineLinker::RoutineLinker(Scope& scope, const World& world, const World* previous)
    : scope_(scope), world_(world) {
  if (previous == nullptr) return;
  for (const Routine& routine : previous->routines) {
    ForEachPlanOf(routine, [&](const Plan& plan) { Share(plan.act); });
  }
}

Routine RoutineLinker::Link(const RoutineDraft& draft) {
  const Source source = scope_.report.SourceOf(draft.id.where);
  return {.id = draft.id.text,
          .entries = LinkEntries(draft),
          .shifts = LinkShifts(draft.shifts, scope_),
          .home = scope_.markers.Resolve(draft.home),
          .habits = Share<Shared<Habits>>(draft.habits),
          .source = source};
}

void RoutineLinker::WarnOfUnknownNames() {
  for (const Name& partner : unknown_partners_) {
    if (FindPerson(world_, partner.text)) continue;
    const bool is_crowd = scope_.crowds.IsDefined(partner.text);
    scope_.npcs.WarnIfUndefined(partner, is_crowd ? "that is a crowd, so name its members"
                                                  : "it never counts as a partner");
  }
  for (const Name& leader : unknown_leaders_) {
    if (FindLeader(world_, leader.text) != nullptr) continue;
    SymbolTable& table =
        scope_.crowds.HasNameNear(leader.text) && !scope_.npcs.HasNameNear(leader.text)
            ? scope_.crowds
            : scope_.npcs;
    table.WarnIfUndefined(leader, "this plan fails unless the game spawns it");
  }
}

std::vector<Entry> RoutineLinker::LinkEntries(const RoutineDraft& routine) {
  Coverage coverage(scope_.vocabulary, scope_.report);
  ChanceKeys keys(world_.seed);
  std::vector<Entry> entries;
  for (const EntryDraft& draft : routine.entries) {
    const std::optional<Choices> seasons = LinkChoices(Scope::Kind::kSeason, draft.seasons, scope_);
    coverage.Add(draft, seasons);
    Entry entry{.seasons = static_cast<uint16_t>(seasons.value_or(0)),
                .repeats = draft.repeats(),
                .when = Share<Shared<Condition>>(LinkCondition(draft.when, scope_)),
                .source = scope_.report.SourceOf(draft.where),
                .vary = draft.vary};
    std::vector<Plan> plans;
    std::vector<SourceOffset> offsets;
    for (const PlanDraft& plan : draft.plans) {
      plans.push_back(LinkPlan(plan));
      offsets.push_back(scope_.report.SourceOf(plan.where) - entry.source);
    }
    entry.plan_offsets = Share<SharedList<SourceOffset>>(offsets);
    for (int repetition = 0; repetition < draft.times; ++repetition) {
      entries.push_back(RepetitionOf(entry, plans, routine, draft, repetition, keys));
      entries.back().plans = Share(entries.back().plans);
    }
  }
  coverage.ReportUncoveredSeasons(routine);
  SortEntries(entries);
  entries.shrink_to_fit();
  return entries;
}

Plan RoutineLinker::LinkPlan(const PlanDraft& draft) {
  for (const Name& partner : draft.with) {
    if (!scope_.npcs.IsDefined(partner.text)) unknown_partners_.push_back(partner);
  }
  if (draft.leader && !draft.leader_unreadable && draft.act.mode == Mode::kFollow &&
      !scope_.npcs.IsDefined(draft.leader->text)) {
    unknown_leaders_.push_back(*draft.leader);
  }
  const Plan plan = content::LinkPlan(draft, world_, scope_);
  return {Share(plan.act), Share(plan.places), Share(plan.waits), Share(plan.when)};
}

RoutineReferences ReferencesIn(const RoutineDraft& routine) {
  RoutineReferences references{routine.home, routine.home_left_out};
  std::set<std::string_view> seen;
  for (const EntryDraft& entry : routine.entries) {
    for (const PlanDraft& plan : entry.plans) {
      if (plan.leader && seen.insert(plan.leader->text).second) {
        references.leaders.push_back(*plan.leader);
      }
    }
  }
  return references;
}

}  // namespace belfry::content
