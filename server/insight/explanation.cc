#include "insight/explanation.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <optional>
#include <string>

#include "base/spelling.h"
#include "codec/encode.h"
#include "insight/explain_ways.h"
#include "insight/wording.h"
#include "sim/behaviour/decision.h"
#include "sim/behaviour/excuses.h"
#include "sim/behaviour/movement.h"
#include "sim/lookahead.h"

namespace belfry::insight {
namespace {

using base::FormatTime;
using base::Quoted;
using sim::Driver;
using Verdicts = google::protobuf::RepeatedPtrField<v1::Verdict>;

// A walk or a talk can keep an NPC on an entry while later ones fall due.
constexpr int kMostEntriesBehind = 32;

// Fills in one ExplainNpcResponse: a verdict on each variant, entry and plan, and a summary.
class Explainer {
 public:
  Explainer(const sim::Simulation& simulation, sim::NpcIndex index, v1::ExplainNpcResponse& out)
      : simulation_(simulation),
        context_(simulation.context()),
        world_(simulation.world()),
        index_(index),
        npc_(simulation.npc(index)),
        timetable_(TimetableOf(simulation.ViewOf(index))),
        due_(timetable_.SlotAt(simulation.now(), sim::EntryLookup::kDue).task),
        out_(out) {}

  void Explain() {
    const std::optional<sim::Task> followed = FollowedTask();
    const sim::Task task = followed.value_or(due_);
    out_.set_entry_start_ms(base::ToMillis(task.start));
    codec::Encode(world_.calendar, OccurrenceOf(task).day->midnight, *out_.mutable_date());
    JudgeVariants(task.date);
    JudgeEntries(task);
    JudgePlans(task, *out_.mutable_plans());

    out_.add_summary(LocationInWords());
    if (npc_.driver != Driver::kTimetable) {
      ExplainDriver();
      Say("Its timetable would give it %s.", TaskInWords(due_));
    } else if (npc_.stranded) {
      Say("It follows the %s entry of %s, and has no way to any of its plans or to its home.",
          InWords(EntryOf(world_, OccurrenceOf(task))), world_.routines[task.routine].id);
    } else if (!followed) {
      Say("Its timetable or the clock has changed since. Next it turns to %s.", TaskInWords(due_));
    } else {
      Say("It follows %s.", TaskInWords(task));
      if (task.start != due_.start) Say("It is due to set off for %s.", TaskInWords(due_));
    }
    ExplainClosedWays(simulation_, index_, out_);
    ExplainTalks();
    ExplainTiming();
  }

 private:
  template <typename... Arguments>
  void Say(const absl::FormatSpec<Arguments...>& format, const Arguments&... arguments) {
    out_.add_summary(absl::StrFormat(format, arguments...));
  }

  sim::Occurrence OccurrenceOf(const sim::Task& task) const {
    return timetable_.agenda().InForceAt(task.start);
  }

  sim::Planner PlannerFor(const sim::Task& task) const {
    return PlannerOf(simulation_.ViewOf(index_), task, simulation_.now());
  }

  sim::Choice ChoiceFor(const sim::Task& task) const {
    return PlannerFor(task).Choose(task, [&](sim::MarkerIndex marker) {
      return simulation_.seats().Offer(index_, marker, world_.markers[marker].seats.size(),
                                       task.start);
    });
  }

  bool IsFollowing(const sim::Task& task) const {
    const sim::Choice choice = ChoiceFor(task);
    if (*choice.plan->act != *npc_.act) return false;
    if (!choice.is_patrol) return choice.stop.spot == npc_.goal;
    return std::ranges::count(PlannerFor(task).StopsOf(*choice.plan, task), npc_.goal,
                              &sim::Stop::spot) > 0;
  }

  // The entry that gave the NPC its goal, unless the timetable has changed since.
  std::optional<sim::Task> FollowedTask() const {
    if (npc_.driver != Driver::kTimetable) return std::nullopt;
    if (npc_.stranded) return due_;
    sim::Task task = due_;
    for (int behind = 0; !IsFollowing(task); ++behind) {
      if (npc_.excused || behind == kMostEntriesBehind) return std::nullopt;
      task = timetable_.SlotAt(task.start - base::GameDuration(1), sim::EntryLookup::kInForce).task;
    }
    return task;
  }

  void Add(Verdicts& verdicts, const std::string& subject, const content::Source& source,
           v1::Outcome outcome, const std::string& reason = "") const {
    v1::Verdict& verdict = *verdicts.Add();
    verdict.set_subject(subject);
    verdict.set_outcome(outcome);
    verdict.set_reason(reason);
    if (source.line > 0) *verdict.mutable_source() = Describe(world_, source);
  }

  void JudgeVariants(const content::Date& date) {
    const sim::Person& person = simulation_.roster()[index_];
    const std::vector<content::Variant>& variants = person.traits().variants;
    const std::vector<content::Source>& sources = person.character().variant_sources;
    const size_t winner = timetable_.agenda().VariantOn(date);
    const auto outcome = [&](size_t i) {
      return i < winner    ? v1::OUTCOME_FAILED
             : i == winner ? v1::OUTCOME_WON
                           : v1::OUTCOME_OUTRANKED;
    };
    for (size_t i = 0; i < variants.size(); ++i) {
      Add(*out_.mutable_variants(), world_.routines[variants[i].routine].id,
          i < sources.size() ? sources[i] : content::Source(), outcome(i),
          i < winner ? WhyNot(context_, variants[i].when, date) : "");
    }
    Add(*out_.mutable_variants(), world_.routines[person.routine()].id, person.character().source,
        outcome(variants.size()), "its usual routine");
  }

  void JudgeEntries(const sim::Task& task) {
    const content::Entry& winner = EntryOf(world_, OccurrenceOf(task));
    const content::Entry* before = nullptr;  // The last that applies.
    for (const content::Entry& entry : world_.routines[task.routine].entries) {
      const auto add = [&](v1::Outcome outcome, const std::string& reason) {
        Add(*out_.mutable_entries(), InWords(entry), entry.source, outcome, reason);
      };
      if (const std::string why = WhyNot(context_, entry, task.date); !why.empty()) {
        add(v1::OUTCOME_FAILED, why);
      } else if (before != nullptr && before->start == entry.start) {
        add(v1::OUTCOME_OUTRANKED, "one for the same minute comes first");
      } else if (&entry == &winner) {
        add(v1::OUTCOME_WON, Shifts(task));
        before = &entry;
      } else {
        add(entry.start < winner.start ? v1::OUTCOME_OVER : v1::OUTCOME_TO_COME, "");
        before = &entry;
      }
    }
  }

  // Why an entry does not start when it says, if it does not.
  std::string Shifts(const sim::Task& task) const {
    const base::GameDuration shift = world_.routines[task.routine].shifts[task.date.season];
    const base::GameDuration delay = simulation_.roster()[index_].delay();
    const base::GameDuration none{};
    std::vector<std::string> words;
    if (shift != none) {
      words.push_back(absl::StrCat(InWords(std::chrono::abs(shift)),
                                   shift < none ? " earlier" : " later", " in ",
                                   world_.calendar.seasons[task.date.season]));
    }
    if (delay != none) words.push_back(InWords(delay) + " later by its crowd's spread");
    return absl::StrJoin(words, ", and ");
  }

  void JudgePlans(const sim::Task& task, Verdicts& verdicts) const {
    const sim::Plan* winner = ChoiceFor(task).plan;
    bool decided = false;
    for (const sim::Plan& plan : task.plans) {
      const std::string subject = InWords(world_, plan);
      if (decided || &plan == winner) {
        Add(verdicts, subject, plan.source, decided ? v1::OUTCOME_OUTRANKED : v1::OUTCOME_WON);
        decided = true;
      } else {
        const std::string why = WhyNot(PlannerFor(task), plan, task);
        Add(verdicts, subject, plan.source, v1::OUTCOME_FAILED,
            why.empty() ? "no seat was free" : why);
      }
    }
    if (decided) return;
    Add(verdicts, "home", {}, v1::OUTCOME_WON,
        task.plans.empty() ? "it has no rally to defend" : "no plan can be carried out");
  }

  std::string TaskInWords(const sim::Task& task) const {
    const content::Entry& entry = EntryOf(world_, OccurrenceOf(task));
    return absl::StrFormat("the plan \"%s\" of the %s entry of %s",
                           InWords(world_, *ChoiceFor(task).plan), InWords(entry),
                           world_.routines[task.routine].id);
  }

  std::string LocationInWords() const {
    const std::string name = simulation_.roster()[index_].name();
    const std::string& place = world_.markers[npc_.place.marker].id;
    const std::string& goal = world_.markers[npc_.goal.marker].id;
    if (npc_.stranded && npc_.has_walk()) {
      return absl::StrFormat("%s is leaving a wall or a closed way, to wait for a way to %s.", name,
                             goal);
    }
    if (npc_.moving()) {
      return absl::StrFormat("%s is %s from %s to %s, and arrives at %s.", name,
                             content::kStateNames[static_cast<size_t>(npc_.state)], place, goal,
                             ToTheSecond(npc_.arrival));
    }
    if (npc_.has_walk())
      return absl::StrFormat("%s has stopped on the way from %s to %s.", name, place, goal);
    return absl::StrCat(name, npc_.off_spot ? " is away from " : " is at ", place,
                        npc_.stranded ? ", and waits for a way to " + goal + " to open." : ".");
  }

  void ExplainDriver() {
    if (npc_.driver == Driver::kGame) return Say("The game controls it.");
    const sim::Drivers& drivers = simulation_.drivers();
    const sim::Assignment assignment = drivers.AssignmentOf(index_);
    const sim::Task task =
        sim::SlotAt(simulation_.state(), index_, simulation_.now(), sim::EntryLookup::kDue).task;
    JudgePlans(task, *out_.mutable_driver_plans());
    const base::GameTime end = drivers.EndOf(assignment.serial);
    Say("The %s %s drives it until %s, with the plan \"%s\".",
        content::kDriverNames[static_cast<size_t>(assignment.driver)],
        Quoted(drivers.IdOf(assignment.serial)),
        end == base::kNever ? "it is cancelled" : ToTheSecond(end),
        InWords(world_, *ChoiceFor(task).plan));
  }

  void ExplainTalks() {
    if (out_.talks().empty()) return;
    const int others = out_.talks_size() - 1;
    Say("It is talking with %s%s.", Quoted(out_.talks(0).player_id()),
        others > 0 ? absl::StrCat(" and ", others, " more") : "");
  }

  void ExplainTiming() {
    const base::GameDuration late = Lateness();
    const std::optional<base::GameTime> set_off = sim::SetOffTime(simulation_, index_);
    if (late > base::GameDuration(0)) {
      out_.set_late_ms(late.count());
      Say("%s be %s late.", npc_.moving() ? "It will" : "At a normal pace it would", InWords(late));
    } else if (npc_.moving()) {
      Say("It is not late.");
    } else if (set_off > simulation_.now()) {
      Say("It sets off at %s.", ToTheSecond(set_off.value_or(simulation_.now())));
    }
  }

  // Negative for one that is early.
  base::GameDuration Lateness() const {
    const base::GameTime now = simulation_.now();
    if (npc_.has_walk()) {
      const base::GameTime arrival = npc_.moving() ? npc_.arrival : now + npc_.walk_left;
      // One that is told to hurry has no deadline to miss.
      return npc_.deadline == base::kLongAgo ? base::GameDuration() : arrival - npc_.deadline;
    }
    if (!sim::IsKept(simulation_, index_)) return {};
    const sim::Appointment due = sim::DueAt(simulation_, index_, now);
    if (sim::IsExcusedFor(simulation_.state(), index_, due.start)) return {};
    return now + sim::TripTo(simulation_.state(), index_, due.stop.spot).time - due.start;
  }

  static std::string ToTheSecond(base::GameTime time) {
    return FormatTime(std::chrono::floor<std::chrono::seconds>(time));
  }

  const sim::Simulation& simulation_;
  const sim::ScheduleContext& context_;
  const sim::World& world_;
  sim::NpcIndex index_;
  const sim::Npc& npc_;
  sim::Timetable timetable_;
  sim::Task due_;
  v1::ExplainNpcResponse& out_;
};

}  // namespace

void Explain(const sim::Simulation& simulation, sim::NpcIndex npc, v1::ExplainNpcResponse& out) {
  codec::Encode(simulation, npc, *out.mutable_npc());
  Explainer(simulation, npc, out).Explain();
}

}  // namespace belfry::insight
