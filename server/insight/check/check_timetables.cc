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
#include "insight/check/check_entry_times.h"
#include "insight/check/check_leaders.h"
#include "insight/check/check_walks.h"
#include "insight/check/findings.h"
#include "insight/forecast/seat_contention.h"
#include "insight/wording.h"

namespace belfry::insight {
namespace {

using content::Entry;
using sim::NpcIndex;
using sim::Plan;

// The most homes sampled among the members of a crowd who share a routine.
constexpr int kMostHomes = 50;

// One NPC from each class with equivalent timetables, and every NPC that is a partner or a
// leader. A leader stands for nobody else, since it may share the routine of its followers.
std::vector<NpcIndex> SamplesOf(const sim::ScheduleContext& context) {
  using Kind = std::pair<const content::Traits*, sim::RoutineIndex>;
  absl::flat_hash_set<std::pair<Kind, std::optional<sim::MarkerIndex>>> seen;
  absl::flat_hash_map<std::pair<const content::Character*, sim::RoutineIndex>, int> homes;
  absl::flat_hash_set<std::string_view> named;
  for (const content::Routine& routine : context.world().routines) {
    ForEachPlanOf(routine, [&](const Plan& plan) {
      named.insert(plan.act->with.begin(), plan.act->with.end());
      named.insert(*plan.act->leader);
    });
  }
  std::vector<NpcIndex> samples;
  for (const NpcIndex npc : context.roster().by_id()) {
    const sim::Person& person = context.roster()[npc];
    int& tried = homes[{&person.character(), person.routine()}];
    const bool is_named = named.contains(person.id());
    const bool is_new =
        !(is_named && context.has_followers()) && tried < kMostHomes &&
        seen.emplace(Kind(&person.traits(), person.routine()), person.home()).second;
    if (is_new) ++tried;
    if (is_new || is_named) samples.push_back(npc);
  }
  return samples;
}

// The results of one variant, entry or plan over all the cases in which it was considered.
struct WinRecord {
  bool won = false;
  bool tried_in_full = true;
  bool names_clock_flag = false;  // So it may win once the game overrides that.
  std::optional<Example> loss;
  bool was_outranked = false;  // In `loss`. Such a case is preferred as the example.
  std::string reason;
};

// Whether an NPC has ever found one of a plan's `with`.
struct Rendezvous {
  bool met = false;
  Example example;
};

bool NamesMarker(const sim::World& world, const sim::Person& npc, sim::MarkerIndex marker) {
  bool named = false;
  ForEachRoutineOf(npc, [&](sim::RoutineIndex routine) {
    const sim::MarkerIndex home = sim::HomeOf(world, npc, routine);
    const auto is_there = [&](const content::Place& place) {
      return place.marker.value_or(home) == marker;
    };
    ForEachPlanOf(world.routines[routine], [&](const Plan& plan) {
      named = named || std::ranges::any_of(plan.places, is_there);
    });
  });
  return named;
}

// Evaluates sample NPCs' timetables in every case, and reports what never wins and absent partners.
// It also gives each entry and plan to the other checkers.
class TimetableChecker {
 public:
  TimetableChecker(CaseEnumerator& cases, const sim::MarkerSet& overbooked, Findings& findings)
      : cases_(cases),
        context_(cases.context()),
        world_(context_.world()),
        findings_(findings),
        walks_(cases, overbooked, findings),
        entry_times_(cases),
        leaders_(cases) {}

  void Run() {
    CaseEnumerator::IndicesByInputs samples;
    for (const NpcIndex npc : SamplesOf(context_)) {
      if (cases_.is_stopped()) return;
      samples[cases_.InputsOf(npc)].push_back(npc);
    }
    cases_.Run(samples, [this](NpcIndex npc, base::GameTime midnight) { TryDay(npc, midnight); });
    if (cases_.is_stopped()) return;

    for (const content::Character& npc : world_.npcs) ReportVariants(npc);
    for (const content::Character& crowd : world_.crowds) ReportVariants(crowd);
    for (const content::Routine& routine : world_.routines) ReportRoutine(routine);
    walks_.Report();
    entry_times_.Report(findings_);
    leaders_.Report(findings_);
  }

 private:
  void TryDay(NpcIndex npc, base::GameTime midnight) {
    const sim::Agenda agenda(context_, npc);
    if (MayWinDuring(midnight, midnight + base::kDay)) TryVariants(npc, agenda, midnight);
    TryEntries(npc, agenda, midnight);
    for (sim::Occurrence occurrence = agenda.After(midnight - base::GameDuration(1));
         occurrence.start < midnight + base::kDay; occurrence = agenda.After(occurrence.start)) {
      const sim::Occurrence next = agenda.After(occurrence.start);
      if (!MayWinDuring(occurrence.start, next.start)) continue;
      records_[KeyOf(occurrence.written().source)].won = true;
      TryPlans(npc, TaskOf(occurrence, next));
      entry_times_.Try(npc, occurrence, next);
      if (cases_.clock_flags().ArePossibleDuring(occurrence.start, next.start))
        walks_.Try(npc, occurrence, next);
    }
  }

  // Where only some sets of flags are tried, those that the clock gives may not be among them.
  bool MayWinDuring(base::GameTime from, base::GameTime until) const {
    return !cases_.inputs().is_exhaustive() || cases_.clock_flags().ArePossibleDuring(from, until);
  }

  void TryVariants(NpcIndex npc, const sim::Agenda& agenda, base::GameTime midnight) {
    const content::Date date = world_.calendar.DateOf(midnight);
    const std::vector<content::Variant>& variants = context_.roster().TraitsOf(npc).variants;
    const size_t winner = agenda.VariantOn(date);
    for (size_t i = 0; i < variants.size(); ++i) {
      const content::Condition& when = variants[i].when;
      WinRecord& record = variant_records_[&variants[i]];
      if (i == winner) record.won = true;
      Lose(record, when, npc, midnight, context_.HoldsFor(npc, when, date),
           [&] { return WhyNot(context_, when, date); });
    }
  }

  // Records a loss for every entry. TryDay then records a win for those that come into force.
  void TryEntries(NpcIndex npc, const sim::Agenda& agenda, base::GameTime midnight) {
    const content::Date date = world_.calendar.DateOf(midnight);
    for (const Entry& entry : world_.routines[agenda.RoutineOn(date)].entries) {
      const base::GameTime start = midnight + entry.start;
      WinRecord& record = records_[KeyOf(entry.source)];
      if (record.won || !MayWinDuring(start, start + sim::kInstant)) continue;
      const bool applies =
          content::Allows(entry.seasons, date.season) && context_.HoldsFor(npc, entry.when, date);
      Lose(record, entry.when, npc, start, applies, [&] { return WhyNot(context_, entry, date); });
    }
  }

  void TryPlans(NpcIndex npc, const sim::Task& task) {
    const sim::Planner planner(context_, npc);
    bool decided = false;
    for (const Plan& plan : task.plans) {
      const sim::Obstacle obstacle = planner.ObstacleTo(plan, task);
      const bool follows =
          plan.act->mode == sim::Mode::kFollow && context_.HoldsFor(npc, plan.when, task.date);
      bool is_possible =
          follows || obstacle == sim::Obstacle::kNone || obstacle == sim::Obstacle::kNoAnimal;
      if (!decided && follows) leaders_.Try(npc, plan, task);
      const bool may_meet = !decided && !follows &&
                            (is_possible || obstacle == sim::Obstacle::kNoPartner) &&
                            TryPartners(npc, plan, task);
      is_possible = is_possible || may_meet;
      WinRecord& record = records_[KeyOf(task.SourceOf(plan))];
      if (!decided && is_possible) {
        record.won = true;
        decided = obstacle == sim::Obstacle::kNone && !MayStillFail(planner, plan, task);
      }
      Lose(record, plan.when, npc, task.start, is_possible,
           [&] { return WhyNot(planner, plan, task); });
    }
  }

  // The game may take away animals or a leader, anyone may take a seat, ways may close, and a draw
  // may close a marker or send a partner elsewhere. Then the next plan may win.
  bool MayStillFail(const sim::Planner& planner, const Plan& plan, const sim::Task& task) const {
    const sim::Mode mode = plan.act->mode;
    if (mode == sim::Mode::kPet || mode == sim::Mode::kFollow) return true;
    const auto may_be_refused = [&](const content::Place& place) {
      const sim::MarkerIndex index = planner.MarkerOf(place, task.routine);
      const content::Marker& marker = cases_.written().markers[index];
      return marker.FirstSeatFor(mode) || !marker.when.chance.is_certain();
    };
    const auto has_draws = [&](std::string_view id) {
      const std::optional<NpcIndex> partner = context_.roster().Find(id);
      return partner && cases_.HasOwnDraws(*partner);
    };
    return std::ranges::any_of(plan.places, may_be_refused) ||
           (mode == sim::Mode::kChat && std::ranges::any_of(plan.act->with, has_draws)) ||
           cases_.ways().MayBeCutOff(planner, plan, task);
  }

  // Returns whether any of them may be there.
  bool TryPartners(NpcIndex npc, const Plan& plan, const sim::Task& task) {
    bool any = false;
    for (const std::string_view id : plan.act->with) {
      // The loader has warned of an unknown one, and a routine that partners share names them all.
      const NpcIndex partner = context_.roster().Find(id).value_or(npc);
      if (partner == npc) continue;
      const auto [found, is_new] =
          rendezvous_.try_emplace(std::pair(KeyOf(task.SourceOf(plan)), id));
      Rendezvous& rendezvous = found->second;
      if (is_new) rendezvous.example = cases_.ExampleOf(npc, task.start);
      const bool may_meet = MayMeet(sim::Planner(context_, npc), partner, plan, task);
      rendezvous.met = rendezvous.met || may_meet;
      any = any || may_meet;
    }
    return any;
  }

  // Where draws decide either's day, it is enough that some plan of the partner leads there.
  bool MayMeet(const sim::Planner& planner, NpcIndex partner, const Plan& plan,
               const sim::Task& task) const {
    const sim::Person& person = context_.roster()[partner];
    const bool is_drawn = cases_.HasOwnDraws(partner) || cases_.HasOwnDraws(planner.npc());
    const auto meets_at = [&](const content::Place& place) {
      const sim::MarkerIndex marker = planner.MarkerOf(place, task.routine);
      return planner.Meets(person.id(), marker, task) ||
             (is_drawn && NamesMarker(world_, person, marker));
    };
    return plan.has_alternatives() ? std::ranges::any_of(plan.places, meets_at)
                                   : meets_at(plan.places.front());
  }

  // Records a loss, which is ignored if the part ever wins. One by chance alone is no loss.
  void Lose(WinRecord& record, const content::Condition& when, NpcIndex npc, base::GameTime time,
            bool is_outranked, absl::FunctionRef<std::string()> why_not) {
    if (!cases_.inputs().tries_every_chance()) record.won = true;
    const auto fails_by_chance = [&](sim::FlagIndex flag) {
      return cases_.IsChance(flag) && !context_.IsOn(flag);
    };
    if (record.won || std::ranges::any_of(when.flags, fails_by_chance)) return;
    record.tried_in_full = record.tried_in_full && cases_.inputs().is_exhaustive();
    const auto is_scheduled = [&](sim::FlagIndex flag) {
      return cases_.written().ScheduleOf(flag) != nullptr;
    };
    record.names_clock_flag = std::ranges::any_of(when.flags, is_scheduled) ||
                              std::ranges::any_of(when.not_flags, is_scheduled);
    // Prefer an example in which its flags hold, which is more informative.
    const bool says_more = is_outranked || record.reason.starts_with("flag ");
    if (record.was_outranked || (record.loss && !says_more)) return;
    record.loss = cases_.ExampleOf(npc, time);
    record.was_outranked = is_outranked;
    record.reason = is_outranked ? "" : why_not();
  }

  void ReportVariants(const content::Character& npc) {
    for (size_t i = 0; i < npc.variant_sources.size(); ++i) {
      ReportLoser(variant_records_[&npc.traits->variants[i]], "variant", npc.variant_sources[i]);
    }
  }

  void ReportRoutine(const content::Routine& routine) {
    absl::flat_hash_set<SourceKey> reported;
    for (const Entry& entry : routine.entries) {
      if (!reported.insert(KeyOf(entry.source)).second) continue;
      ReportLoser(records_[KeyOf(entry.source)], "entry", entry.source);
      for (const Plan& plan : entry.plans) {
        const content::Source source = entry.SourceOf(plan);
        if (!ReportAbsentPartners(plan, source))
          ReportLoser(records_[KeyOf(source)], "plan", source);
      }
    }
  }

  void ReportLoser(const WinRecord& record, const char* noun, const content::Source& source) {
    if (record.won || !record.loss) return;
    const std::string cause =
        record.was_outranked
            ? "whenever it could, another comes first"
            : absl::StrCat("whenever it is tried it fails (such as: ", record.reason, ")");
    const char* verdict = !record.tried_in_full     ? "wins with none of the flags tried"
                          : record.names_clock_flag ? "never wins while the clock sets its flags"
                                                    : "never wins";
    findings_.Add(kNeverWins, source, absl::StrCat("this ", noun, " ", verdict, ": ", cause),
                  *record.loss);
  }

  // Returns whether there are any.
  bool ReportAbsentPartners(const Plan& plan, const content::Source& source) {
    bool any = false;
    for (const std::string_view id : plan.act->with) {
      const auto found = rendezvous_.find(std::pair(KeyOf(source), id));
      if (found == rendezvous_.end() || found->second.met) continue;
      any = true;
      findings_.Add(kAbsentPartner, source,
                    absl::StrFormat("partner %s is never there when this plan, \"%s\", is tried",
                                    base::Quoted(id), InWords(world_, plan)),
                    found->second.example);
    }
    return any;
  }

  CaseEnumerator& cases_;
  const sim::ScheduleContext& context_;
  const sim::World& world_;
  Findings& findings_;
  WalkChecker walks_;
  EntryTimesChecker entry_times_;
  LeaderChecker leaders_;
  absl::flat_hash_map<SourceKey, WinRecord> records_;  // Of entries and plans.
  absl::flat_hash_map<const content::Variant*, WinRecord> variant_records_;
  absl::flat_hash_map<std::pair<SourceKey, std::string_view>, Rendezvous> rendezvous_;
};

}  // namespace

void CheckTimetables(CaseEnumerator& cases, const sim::MarkerSet& overbooked, Findings& findings) {
  TimetableChecker(cases, overbooked, findings).Run();
}

}  // namespace belfry::insight
