#include "content/link/link_routines.h"

#include <absl/strings/str_format.h>

#include <algorithm>
#include <map>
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
Entry RepetitionOf(Entry entry, const RoutineDraft& routine, const EntryDraft& draft,
                   int repetition, ChanceKeys& keys) {
  const std::chrono::minutes start = draft.StartOf(repetition);
  entry.start = start;
  if (draft.stay) entry.until = start + *draft.stay;
  if (draft.plans.empty()) return entry;
  const Draw of_entry = keys.Line("entry", routine.id.text, start.count());
  keys.Assign(entry.when.chance, LineOfPlan(of_entry, draft.plans.front()));
  const Draw of_plans = keys.Line("plan", routine.id.text, start.count());
  for (size_t i = 0; i < entry.plans.size(); ++i) {
    keys.Assign(entry.plans[i].when.chance, LineOfPlan(of_plans, draft.plans[i]));
  }
  return entry;
}

class RoutineLinker {
 public:
  RoutineLinker(Scope& scope, const World& world) : scope_(scope), world_(world) {}

  Routine Link(const RoutineDraft& draft) {
    return {.id = draft.id.text,
            .entries = LinkEntries(draft),
            .shifts = LinkShifts(draft.shifts),
            .home = scope_.markers.Resolve(draft.home),
            .defends = draft.defends,
            .idle = draft.idle,
            .topics = draft.topics,
            .data = draft.data,
            .source = scope_.report.SourceOf(draft.id.where)};
  }

  void ShareActsOf(const World& other) {
    for (const Routine& routine : other.routines) {
      ForEachPlanOf(routine, [&](const Plan& plan) { acts_.try_emplace(*plan.act, plan.act); });
    }
  }

 private:
  std::vector<Entry> LinkEntries(const RoutineDraft& routine) {
    Coverage coverage(scope_.vocabulary, scope_.report);
    ChanceKeys keys(world_.seed);
    std::vector<Entry> entries;
    for (const EntryDraft& draft : routine.entries) {
      const std::optional<Choices> seasons =
          LinkChoices(Scope::Kind::kSeason, draft.seasons, scope_);
      coverage.Add(draft, seasons);
      Entry entry{draft.start, seasons.value_or(0), LinkCondition(draft.when, scope_)};
      entry.source = scope_.report.SourceOf(draft.where);
      entry.vary = draft.vary;
      entry.repeats = draft.repeats();
      for (const PlanDraft& plan : draft.plans) entry.plans.push_back(LinkPlan(plan));
      for (int repetition = 0; repetition < draft.times; ++repetition) {
        entries.push_back(RepetitionOf(entry, routine, draft, repetition, keys));
      }
    }
    coverage.ReportUncoveredSeasons(routine);
    SortEntries(entries);
    return entries;
  }

  std::array<GameDuration, kMaxSeasons> LinkShifts(const std::vector<ShiftDraft>& drafts) {
    std::array<GameDuration, kMaxSeasons> shifts{};
    std::map<uint32_t, Location> given;
    for (const auto& [name, by] : drafts) {
      if (!name) continue;
      const std::optional<uint32_t> season = scope_.Resolve(Scope::Kind::kSeason, *name);
      if (!season) continue;
      shifts[*season] = by;
      const auto [first, added] = given.try_emplace(*season, name->where);
      if (added) continue;
      scope_.report.Add(name->where, absl::StrFormat("season %s already has a shift, at %s",
                                                     base::Quoted(name->text),
                                                     scope_.report.Describe(first->second)));
    }
    return shifts;
  }

  Plan LinkPlan(const PlanDraft& draft) {
    for (const Name& partner : draft.with) {
      if (FindPerson(world_, partner.text)) continue;
      const bool is_crowd =
          std::ranges::binary_search(world_.crowds, partner.text, {}, &Character::id);
      scope_.npcs.WarnIfUndefined(partner, is_crowd ? "that is a crowd, so name its members"
                                                    : "it never counts as a partner");
    }
    if (draft.leader && !draft.leader_unreadable && draft.act.mode == Mode::kFollow)
      WarnOfUnknownLeader(*draft.leader);
    Plan plan = content::LinkPlan(draft, Share(draft.act), world_, scope_);
    plan.source = scope_.report.SourceOf(draft.where);
    return plan;
  }

  void WarnOfUnknownLeader(const Name& leader) {
    if (FindLeader(world_, leader.text) != nullptr) return;
    SymbolTable& table =
        scope_.crowds.HasNameNear(leader.text) && !scope_.npcs.HasNameNear(leader.text)
            ? scope_.crowds
            : scope_.npcs;
    table.WarnIfUndefined(leader, "this plan fails unless the game spawns it");
  }

  std::shared_ptr<const Act> Share(const Act& act) {
    std::shared_ptr<const Act>& shared = acts_[act];
    if (!shared) shared = std::make_shared<const Act>(act);
    return shared;
  }

  Scope& scope_;
  const World& world_;
  std::map<Act, std::shared_ptr<const Act>> acts_;
};

}  // namespace

void LinkRoutines(const Draft& draft, const World* previous, Scope& scope, World& world) {
  RoutineLinker linker(scope, world);
  if (previous != nullptr) linker.ShareActsOf(*previous);
  for (const RoutineDraft& routine : draft.routines) world.routines.push_back(linker.Link(routine));
}

}  // namespace belfry::content
