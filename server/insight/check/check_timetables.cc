#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include <algorithm>
#include <optional>
#include <string>
#include <tuple>
#include <utility>

#include "base/spelling.h"
#include "insight/check/check_closing_markers.h"
#include "insight/check/findings.h"
#include "insight/forecast/seat_contention.h"
#include "insight/wording.h"
#include "sim/schedule/patrol.h"

namespace belfry::insight {
namespace {

using content::Entry;
using sim::NpcIndex;
using sim::Plan;

// The most homes sampled among the members of a crowd who share a routine.
constexpr int kMostHomes = 50;

// One NPC from each class with equivalent timetables, and every NPC that is a partner.
std::vector<NpcIndex> SamplesOf(const sim::ScheduleContext& context) {
  using Kind = std::pair<const content::Traits*, sim::RoutineIndex>;
  absl::flat_hash_set<std::pair<Kind, std::optional<sim::MarkerIndex>>> seen;
  absl::flat_hash_map<std::pair<const content::Character*, sim::RoutineIndex>, int> homes;
  std::vector<NpcIndex> samples;
  for (const NpcIndex npc : context.roster().by_id()) {
    const sim::Person& person = context.roster()[npc];
    int& tried = homes[{&person.character(), person.routine()}];
    const bool is_new =
        tried < kMostHomes &&
        seen.emplace(Kind(&person.traits(), person.routine()), person.home()).second;
    if (is_new) ++tried;
    if (is_new || context.named_by_routines().contains(person.id())) samples.push_back(npc);
  }
  return samples;
}

// The results of one variant, entry or plan over all the cases in which it was considered.
struct WinRecord {
  bool won = false;
  bool tried_in_full = true;
  std::optional<Example> loss;
  bool was_outranked = false;  // In `loss`. Such a case is preferred as the example.
  std::string reason;
};

// Whether an NPC has ever found one of a plan's `with`.
struct Rendezvous {
  bool met = false;
  Example example;
};

// Whether a patrol has ever left its first stop and, until it has, why not.
struct PatrolRecord {
  bool moved = false;
  std::string reason;
  Example example;
};

// Empty if the patrol leaves its first stop. `next` is the spot of the entry after it.
std::string WhyStuck(const sim::Planner& planner, const Plan& plan, const sim::Task& task,
                     const nav::Spot& next) {
  const std::vector<sim::Stop> stops = planner.StopsOf(plan, task);
  if (stops.size() == 1) return "only one of its stops is open";
  const auto elsewhere = std::ranges::find_if(
      stops, [&](const sim::Stop& stop) { return stop.spot.point != stops.front().spot.point; });
  if (elsewhere == stops.end()) return "its stops are all at one point";
  if (sim::Patrol(planner, plan, task, next).last() >= elsewhere - stops.begin()) return "";

  sim::Task endless = task;
  endless.end = base::kNever;
  if (sim::Patrol(planner, plan, endless, next).last() == 0) {
    return R"(its round takes under a second a stop, so give it "wait_minutes")";
  }
  return absl::StrCat("the next entry starts after ", InWords(task.end - task.start),
                      ", too soon to wait, walk to another stop and be there on time");
}

// Evaluates sample NPCs' timetables in every case, and reports what never wins, tight entries,
// absent partners and stuck patrols.
class TimetableChecker {
 public:
  TimetableChecker(CaseEnumerator& cases, const sim::MarkerSet& overbooked, Findings& findings)
      : cases_(cases),
        context_(cases.context()),
        world_(context_.world()),
        overbooked_(overbooked),
        findings_(findings),
        closing_markers_(cases, findings) {}

  void Run() {
    CaseEnumerator::IndicesByInputs samples;
    for (const NpcIndex npc : SamplesOf(context_)) {
      const ScheduleInputs inputs = cases_.InputsOf(npc);
      if (!inputs.is_exhaustive()) tried_in_part_.insert(npc);
      samples[inputs].push_back(npc);
    }
    cases_.Run(samples, [this](NpcIndex npc, base::GameTime midnight) { TryDay(npc, midnight); });

    for (const content::Character& npc : world_.npcs) ReportVariants(npc);
    for (const content::Character& crowd : world_.crowds) ReportVariants(crowd);
    for (const content::Routine& routine : world_.routines) {
      for (const Entry& entry : routine.entries) {
        ReportLoser(&entry, "entry", entry.source);
        for (const Plan& plan : entry.plans) {
          if (!ReportAbsentPartners(plan)) ReportLoser(&plan, "plan", plan.source);
          ReportStuckPatrol(plan);
        }
      }
    }
  }

 private:
  void TryDay(NpcIndex npc, base::GameTime midnight) {
    const sim::Agenda agenda(context_, npc);
    TryVariants(npc, agenda, midnight);
    TryEntries(npc, agenda, midnight);
    for (sim::Occurrence occurrence = agenda.After(midnight - base::GameDuration(1));
         occurrence.start < midnight + base::kDay; occurrence = agenda.After(occurrence.start)) {
      const sim::Occurrence next = agenda.After(occurrence.start);
      Win(&EntryOf(world_, occurrence));
      TryPlans(npc, TaskOf(occurrence, next));
      TryWalks(npc, occurrence, next);
    }
  }

  void TryVariants(NpcIndex npc, const sim::Agenda& agenda, base::GameTime midnight) {
    const content::Date date = world_.calendar.DateOf(midnight);
    const std::vector<content::Variant>& variants = context_.roster().TraitsOf(npc).variants;
    const size_t winner = agenda.VariantOn(date);
    for (size_t i = 0; i < variants.size(); ++i) {
      const content::Condition& when = variants[i].when;
      if (i == winner) Win(&variants[i]);
      Lose(&variants[i], npc, midnight, context_.Holds(when, date),
           [&] { return WhyNot(context_, when, date); });
    }
  }

  // Records a loss for every entry. TryDay then records a win for those that come into force.
  void TryEntries(NpcIndex npc, const sim::Agenda& agenda, base::GameTime midnight) {
    const content::Date date = world_.calendar.DateOf(midnight);
    for (const Entry& entry : world_.routines[agenda.RoutineOn(date)].entries) {
      const bool applies =
          content::Allows(entry.seasons, date.season) && context_.Holds(entry.when, date);
      Lose(&entry, npc, midnight + entry.start, applies,
           [&] { return WhyNot(context_, entry, date); });
    }
  }

  // The game may bring or take away animals, anyone may take a seat, and ways may close, so a plan
  // that rests on any of those may win, and so may the next.
  void TryPlans(NpcIndex npc, const sim::Task& task) {
    const sim::Planner planner(context_, npc);
    bool decided = false;
    for (const Plan& plan : task.plans) {
      const sim::Obstacle obstacle = planner.ObstacleTo(plan, task);
      const bool is_possible =
          obstacle == sim::Obstacle::kNone || obstacle == sim::Obstacle::kNoAnimal;
      if (!decided && (is_possible || obstacle == sim::Obstacle::kNoPartner))
        TryPartners(npc, plan, task);
      if (!decided && is_possible) {
        Win(&plan);
        decided = plan.act->mode != sim::Mode::kPet &&
                  SeatMarkersOf(world_, plan, planner.HomeUnder(task.routine)).empty() &&
                  !cases_.ways().MayBeCutOff(planner, plan, task);
      }
      Lose(&plan, npc, task.start, is_possible, [&] { return WhyNot(planner, plan, task); });
    }
  }

  void TryPartners(NpcIndex npc, const Plan& plan, const sim::Task& task) {
    const sim::Planner planner(context_, npc);
    for (const std::string& id : plan.act->with) {
      // The loader has warned of an unknown one, and a routine that partners share names them all.
      if (context_.roster().Find(id).value_or(npc) == npc) continue;
      const auto [found, is_new] = rendezvous_.try_emplace(std::pair(&plan, std::string_view(id)));
      Rendezvous& rendezvous = found->second;
      if (is_new) rendezvous.example = {npc, task.start, cases_.flags_on()};
      rendezvous.met = rendezvous.met ||
                       planner.Meets(id, planner.MarkerOf(plan.places.front(), task.routine), task);
    }
  }

  void TryWalks(NpcIndex npc, const sim::Occurrence& occurrence, const sim::Occurrence& next) {
    const sim::Planner planner(context_, npc);
    const auto may_be_full = [&](sim::MarkerIndex marker) { return overbooked_.contains(marker); };
    const auto origins = OutcomesOf(planner, TaskOf(occurrence, next), may_be_full);
    const auto goals = OutcomesOf(
        planner, TaskOf(next, sim::Agenda(context_, npc).After(next.start)), may_be_full);
    const base::GameDuration gap = next.start - occurrence.start;
    for (const sim::Choice& origin : origins) {
      if (origin.is_patrol) {
        TryPatrol(npc, *origin.plan, TaskOf(occurrence, next), goals.front().stop.spot);
      }
      for (const sim::Choice& goal : goals) {
        const nav::Spot& from = origin.stop.spot;
        const nav::Spot& to = goal.stop.spot;
        closing_markers_.TryWalk(from, to, npc, next.start);
        const base::GameDuration walk =
            planner.WalkingTime(from, to, context_.ClosureAt(next.start - sim::kInstant));
        if (walk <= gap ||
            !tight_.emplace(&EntryOf(world_, occurrence), &EntryOf(world_, next)).second)
          continue;
        const bool is_fallback = &origin != origins.data() || &goal != goals.data();
        findings_.Add(
            kTightEntry, EntryOf(world_, next).source,
            absl::StrFormat(
                "this entry starts %s after the one at %s, but %sthe walk from %s to %s takes %s",
                InWords(gap), InWords(world_, EntryOf(world_, occurrence).source),
                is_fallback ? "for one who finds no seat " : "",
                base::Quoted(world_.markers[from.marker].id),
                base::Quoted(world_.markers[to.marker].id), InWords(walk)),
            {npc, next.start, cases_.flags_on()});
      }
    }
  }

  void TryPatrol(NpcIndex npc, const Plan& plan, const sim::Task& task, const nav::Spot& next) {
    closing_markers_.TryPatrol(npc, plan, task);
    const auto [found, is_new] = patrols_.try_emplace(&plan);
    PatrolRecord& record = found->second;
    if (record.moved) return;
    std::string reason = WhyStuck(sim::Planner(context_, npc), plan, task, next);
    record.moved = reason.empty();
    if (!is_new) return;
    record.reason = std::move(reason);
    record.example = {npc, task.start, cases_.flags_on()};
  }

  void Win(const void* part) { records_[part].won = true; }

  // Records a loss, which is ignored if the part ever wins.
  void Lose(const void* part, NpcIndex npc, base::GameTime time, bool is_outranked,
            absl::FunctionRef<std::string()> why_not) {
    WinRecord& record = records_[part];
    if (record.won) return;
    record.tried_in_full = record.tried_in_full && !tried_in_part_.contains(npc);
    // Prefer an example in which its flags hold, which is more informative.
    const bool says_more = is_outranked || record.reason.starts_with("flag ");
    if (record.was_outranked || (record.loss && !says_more)) return;
    record.loss = {npc, time, cases_.flags_on()};
    record.was_outranked = is_outranked;
    record.reason = is_outranked ? "" : why_not();
  }

  void ReportVariants(const content::Character& npc) {
    for (size_t i = 0; i < npc.variant_sources.size(); ++i) {
      ReportLoser(&npc.traits->variants[i], "variant", npc.variant_sources[i]);
    }
  }

  void ReportLoser(const void* part, const char* noun, const content::Source& source) {
    const WinRecord& record = records_[part];
    if (record.won || !record.loss) return;
    const std::string cause =
        record.was_outranked
            ? "whenever it could, another comes first"
            : absl::StrCat("whenever it is tried it fails (such as: ", record.reason, ")");
    findings_.Add(
        kNeverWins, source,
        absl::StrCat(
            "this ", noun,
            record.tried_in_full ? " never wins: " : " wins with none of the flags tried: ", cause),
        *record.loss);
  }

  void ReportStuckPatrol(const Plan& plan) {
    const auto found = patrols_.find(&plan);
    if (found == patrols_.end() || found->second.moved) return;
    findings_.Add(kStuckPatrol, plan.source,
                  "this patrol never leaves its first stop: " + found->second.reason,
                  found->second.example);
  }

  // Returns whether there are any.
  bool ReportAbsentPartners(const Plan& plan) {
    bool any = false;
    for (const std::string& id : plan.act->with) {
      const auto found = rendezvous_.find(std::pair(&plan, std::string_view(id)));
      if (found == rendezvous_.end() || found->second.met) continue;
      any = true;
      findings_.Add(kAbsentPartner, plan.source,
                    absl::StrFormat("partner %s is never there when this plan, \"%s\", is tried",
                                    base::Quoted(id), InWords(world_, plan)),
                    found->second.example);
    }
    return any;
  }

  CaseEnumerator& cases_;
  const sim::ScheduleContext& context_;
  const sim::World& world_;
  const sim::MarkerSet& overbooked_;
  Findings& findings_;
  ClosingMarkerChecker closing_markers_;
  absl::flat_hash_set<NpcIndex> tried_in_part_;
  absl::flat_hash_map<const void*, WinRecord> records_;  // By variant, entry or plan.
  absl::flat_hash_map<std::pair<const Plan*, std::string_view>, Rendezvous> rendezvous_;
  absl::flat_hash_set<std::pair<const Entry*, const Entry*>> tight_;
  absl::flat_hash_map<const Plan*, PatrolRecord> patrols_;
};

}  // namespace

void CheckTimetables(CaseEnumerator& cases, const sim::MarkerSet& overbooked, Findings& findings) {
  TimetableChecker(cases, overbooked, findings).Run();
}

}  // namespace belfry::insight
