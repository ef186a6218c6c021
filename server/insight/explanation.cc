#include "insight/explanation.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include <algorithm>
#include <optional>
#include <string>

#include "base/spelling.h"
#include "codec/encode.h"
#include "insight/explain_entries.h"
#include "insight/explain_ways.h"
#include "insight/wording.h"
#include "sim/behaviour/company/leader_lookup.h"
#include "sim/behaviour/decision.h"
#include "sim/behaviour/excuses.h"
#include "sim/behaviour/movement.h"
#include "sim/lookahead.h"

namespace belfry::insight {
namespace {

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
    codec::Encode(world_.calendar, OccurrenceOf(task).day->midnight(), *out_.mutable_date());
    ExplainEntries(context_, index_, task, out_);
    JudgePlans(task, *out_.mutable_plans());

    out_.add_summary(LocationInWords());
    if (npc_.driver != Driver::kTimetable) {
      ExplainDriver();
      Say("Its timetable would give it %s.", TaskInWords(due_));
    } else if (npc_.stranded) {
      Say("It follows the %s entry of %s, and has no way to any of its plans or to its home.",
          InWords(OccurrenceOf(task).written()), world_.routines[task.routine].id);
    } else if (!followed) {
      Say("Its timetable or the clock has changed since. Next it turns to %s.", TaskInWords(due_));
    } else {
      Say("It follows %s.", TaskInWords(task));
      if (task.start != due_.start) Say("It is due to set off for %s.", TaskInWords(due_));
    }
    ExplainLeader();
    ExplainQueue();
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
    const sim::Planner planner = PlannerFor(task);
    sim::LeaderLookup leaders(simulation_.state(), planner, task, simulation_.now(),
                              sim::EntryLookup::kDue);
    return planner.Choose(
        task,
        [&](sim::MarkerIndex marker, sim::Mode mode) {
          return simulation_.seats().Offer(index_, {world_, marker, mode, task.start});
        },
        [&](sim::NpcIndex leader, const sim::Plan& plan) { return leaders.Find(leader, plan); });
  }

  bool IsCarryingOut(const sim::Task& task) const {
    const sim::Choice choice = ChoiceFor(task);
    if (*choice.plan->act != *npc_.act) return false;
    if (choice.leader) return true;
    // A wanderer's point changes, and so does a place in a queue.
    if (choice.wanders || (choice.stop.seat && world_.markers[npc_.goal.marker].queue))
      return choice.stop.spot.marker == npc_.goal.marker;
    if (!choice.is_patrol) return choice.stop.spot == npc_.goal;
    return std::ranges::count(PlannerFor(task).StopsOf(*choice.plan, task), npc_.goal,
                              &sim::Stop::spot) > 0;
  }

  // The entry that gave the NPC its goal, unless the timetable has changed since.
  std::optional<sim::Task> FollowedTask() const {
    if (npc_.driver != Driver::kTimetable) return std::nullopt;
    if (npc_.stranded) return due_;
    sim::Task task = due_;
    for (int behind = 0; !IsCarryingOut(task); ++behind) {
      if (npc_.excused || behind == kMostEntriesBehind) return std::nullopt;
      task = timetable_.SlotAt(task.start - base::GameDuration(1), sim::EntryLookup::kInForce).task;
    }
    return task;
  }

  void JudgePlans(const sim::Task& task, Verdicts& verdicts) const {
    const sim::Choice choice = ChoiceFor(task);
    bool decided = false;
    for (const sim::Plan& plan : task.plans) {
      const auto add = [&](v1::Outcome outcome, const std::string& reason) {
        *verdicts.Add() =
            MakeVerdict(world_, InWords(world_, plan), task.SourceOf(plan), outcome, reason);
      };
      if (decided) {
        add(v1::OUTCOME_OUTRANKED, "");
      } else if (&plan == choice.plan) {
        add(v1::OUTCOME_WON, plan.has_alternatives() ? DrawInWords(choice, task) : "");
        decided = true;
      } else {
        add(v1::OUTCOME_FAILED, WhyFailed(plan, task));
      }
    }
    if (decided) return;
    *verdicts.Add() = MakeVerdict(
        world_, "home", {}, v1::OUTCOME_WON,
        task.plans.empty() ? "it has no rally to defend" : "no plan can be carried out");
  }

  std::string WhyFailed(const sim::Plan& plan, const sim::Task& task) const {
    const sim::Obstacle obstacle = sim::ObstacleTo(simulation_.state(), index_, plan, task);
    if (obstacle != sim::Obstacle::kNone) return WhyNot(PlannerFor(task), plan, task, obstacle);
    return plan.has_alternatives() ? codec::WhyPassedOver(PlannerFor(task), plan, task)
                                   : "no seat was free";
  }

  // Which place of an `any_of` was drawn, and which was taken.
  std::string DrawInWords(const sim::Choice& choice, const sim::Task& task) const {
    const sim::Planner planner = PlannerFor(task);
    const content::Place* drawn = planner.PlacesInOrder(*choice.plan, task).front();
    const content::Place* taken = &choice.plan->places[choice.place];
    std::string draw = absl::StrCat(world_.markers[planner.MarkerOf(*drawn, task.routine)].id,
                                    " was drawn for the day");
    if (taken == drawn) return draw;
    return absl::StrCat(draw, ", but ", codec::WhyPassedOver(planner, *choice.plan, task, taken),
                        ", so it takes ", world_.markers[choice.stop.spot.marker].id);
  }

  std::string TaskInWords(const sim::Task& task) const {
    const content::Entry& entry = OccurrenceOf(task).written();
    return absl::StrFormat("the plan \"%s\" of the %s entry of %s",
                           InWords(world_, *ChoiceFor(task).plan), InWords(entry),
                           world_.routines[task.routine].id);
  }

  std::string LocationInWords() const {
    const std::string name = simulation_.roster()[index_].name();
    const std::string& place = world_.markers[npc_.place.marker].id;
    const std::string& goal = world_.markers[npc_.goal.marker].id;
    if (npc_.away()) return absl::StrFormat("%s has left the world at %s.", name, place);
    if (npc_.hop && npc_.moving()) return absl::StrFormat("%s is moving about at %s.", name, place);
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
    return absl::StrCat(name, npc_.off_spot ? " has left its spot at " : " is at ", place,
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

  void ExplainLeader() {
    const std::optional<sim::NpcIndex> leader = simulation_.LeaderOf(index_);
    if (!leader) return;
    const sim::SimState& state = simulation_.state();
    const bool has_joined = sim::IsWithLeader(state, index_, *state.follows.Find(index_));
    Say("It %s its leader, %s.", has_joined ? "is with" : "has yet to join",
        simulation_.roster().IdOf(*leader));
  }

  void ExplainQueue() {
    const std::optional<sim::HeldSeat> held = simulation_.seats().SeatOf(index_);
    if (!held || !world_.markers[held->marker].queue) return;
    Say("It has place %d of %d in the queue at %s.", held->seat + 1,
        simulation_.seats().HoldersAt(held->marker).size(), world_.markers[held->marker].id);
  }

  // One who goes with it and has a talker: a leader at any depth, or a follower of any of those.
  std::optional<sim::NpcIndex> TalkingCompanion() const {
    for (std::optional<sim::NpcIndex> npc = index_; npc; npc = simulation_.LeaderOf(*npc)) {
      if (simulation_.npc(*npc).has_talker) return npc;
      for (const sim::NpcIndex follower : simulation_.FollowersOf(*npc)) {
        if (simulation_.npc(follower).has_talker && simulation_.LeaderOf(follower)) return follower;
      }
    }
    return std::nullopt;
  }

  void ExplainTalks() {
    if (npc_.state == sim::State::kTalking && !npc_.has_talker) {
      const std::optional<sim::NpcIndex> companion = TalkingCompanion();
      Say("It is held by a talk with %s.",
          companion ? "its companion " + simulation_.roster().IdOf(*companion) : "a companion");
    }
    if (out_.talks().empty()) return;
    const int others = out_.talks_size() - 1;
    Say("It is talking with %s%s.", Quoted(out_.talks(0).player_id()),
        others > 0 ? absl::StrCat(" and ", others, " more") : "");
  }

  void ExplainTiming() {
    if (npc_.away()) return ExplainReturn();
    const std::optional<base::GameTime> until = simulation_.UntilOf(index_);
    if (until && *until > simulation_.now()) Say("Its entry lasts until %s.", ToTheSecond(*until));
    if (npc_.hop && npc_.moving()) return;
    const base::GameDuration late = Lateness();
    const std::optional<base::GameTime> set_off = sim::SetOffTime(simulation_, index_);
    if (late > base::GameDuration(0)) {
      out_.set_late_ms(late.count());
      Say("%s be %s late.", npc_.moving() ? "It will" : "At a normal pace it would", InWords(late));
    } else if (npc_.moving()) {
      Say("It is not late.");
    } else if (set_off && *set_off > simulation_.now() && set_off != until) {
      Say("It %s at %s.", npc_.act->mode == sim::Mode::kWander ? "moves on" : "sets off",
          ToTheSecond(*set_off));
    }
  }

  void ExplainReturn() {
    const std::optional<base::GameTime> back = ReturnTime();
    back ? Say("It comes back at %s.", ToTheSecond(*back))
         : Say("It does not come back within a week, unless the game changes something.");
  }

  // It is back once it sets off or can be talked to, whichever is first.
  std::optional<base::GameTime> ReturnTime() const {
    const base::GameTime back =
        std::min(sim::SetOffTime(simulation_, index_).value_or(base::kNever),
                 sim::NextTalkTime(simulation_, index_).value_or(base::kNever));
    return back == base::kNever ? std::nullopt : std::optional(back);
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
