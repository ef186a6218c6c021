#include "unit/sim/support/invariant_checker.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "sim/lookahead.h"
#include "unit/sim/support/walk_geometry.h"

namespace belfry::sim {
namespace {

using namespace std::chrono_literals;
using enum State;

// An arrival, a door, a closing, and a change of driver and a walk for each order and raid.
constexpr size_t kMostTransitionsAtOnce = 12;

bool IsInTheDiagram(State from, State to) {
  return std::pair(from, to) != std::pair(kWalking, kHurrying) &&
         std::pair(from, to) != std::pair(kHurrying, kWalking);
}

bool CanBarWays(const World& world) { return !world.closables.empty() || !world.levels.empty(); }

bool Explains(Cause cause, State from, State to) {
  switch (cause) {
    case Cause::kSetOff:
      return IsMoving(to);
    case Cause::kCrossed:
      return IsMoving(from) && from == to;
    case Cause::kStopped:
      return from != kTalking && to == kTalking;
    case Cause::kStayed:
      return to == kAtPlace || (from == kTalking && to == kTalking);
    case Cause::kStranded:
      return !IsMoving(from) && to == kAtPlace;
    case Cause::kDriver:
      return to == kAtPlace || (from == kTalking && to == kTalking);
    case Cause::kJump:
      return to == (from == kTalking ? kTalking : kAtPlace);
    case Cause::kArrived:
    case Cause::kSpawned:
    case Cause::kRemoved:
      return to == kAtPlace;
  }
  return false;
}

// Whether it walks to the entry that is due, and will be there by its start whatever others do.
bool IsOnTime(const Simulation& simulation, NpcIndex index) {
  const Npc& npc = simulation.npc(index);
  if (npc.state != kWalking || npc.depends_on_leader || IsInQueue(simulation, index)) return false;
  const Appointment due = DueAt(simulation, index, simulation.now());
  return due.stop.spot == npc.goal && npc.arrival <= std::min(due.start, npc.deadline);
}

// Whether it depends on a leader that is not at rest, or stands in a queue behind one that is not.
bool WaitsForOthers(const Simulation& simulation, NpcIndex index) {
  const std::optional<HeldSeat> seat = simulation.seats().SeatOf(index);
  if (seat && simulation.world().markers[seat->marker].queue) {
    for (const NpcIndex ahead : simulation.seats().HoldersAt(seat->marker)) {
      if (ahead == index) break;
      if (simulation.npc(ahead).state != kAtPlace) return true;
    }
  }
  return std::ranges::any_of(simulation.roster().by_id(), [&](NpcIndex other) {
    const Npc& leader = simulation.npc(other);
    const bool rests = leader.state == kAtPlace && leader.driver != Driver::kGame &&
                       leader.next_event > simulation.now() + kInstant &&
                       !IsInQueue(simulation, other);
    return !rests && std::ranges::count(simulation.FollowersOf(other), index) > 0;
  });
}

}  // namespace

GameTime NextEventOf(const Simulation& simulation) {
  const auto expiry = simulation.drivers().FirstExpiry();
  GameTime next = std::min({expiry ? expiry->first : kNever, simulation.returns().first(),
                            simulation.context().NextFlagChange()});
  for (const NpcIndex index : simulation.roster().by_id()) {
    next = std::min(next, simulation.npc(index).next_event);
  }
  return next;
}

InvariantChecker::InvariantChecker(RandomGame& game, uint64_t seed, Tally& tally)
    : game_(game), town_(game.town()), simulation_(town_.simulation()), rng_(seed), tally_(tally) {
  TrackEveryone();
  town_.listeners.transition = [this](const Transition& each) { OnTransition(each); };
  town_.listeners.notice = [this](NpcIndex index, Notice notice) {
    ++tally_[Numbered("notice", notice)];
    TrackedNpc& tracked = tracked_[simulation_.roster().IdOf(index)];
    tracked.looks += notice == Notice::kAppearance ? 1 : 0;
    tracked.profiles += notice == Notice::kProfile ? 1 : 0;
  };
  town_.listeners.expiry = [this](Serial) { ++tally_["expiry"]; };
  town_.listeners.flag = [this](FlagIndex flag) {
    const bool is_scheduled = town_.world().ScheduleOf(flag) != nullptr;
    if (is_scheduled && !simulation_.context().IsOverridden(flag))
      ++tally_["flag set by the clock"];
  };
}

void InvariantChecker::TrackEveryone() {
  tracked_.clear();
  for (const auto& [id, observation] : ObserveAll(simulation_)) {
    const NpcIndex index = town_.Find(id);
    tracked_[id] = {index, town_.npc(index), observation};
    Record(tracked_[id]);
    tracked_[id].placed = town_.now();
  }
}

// Anything may have happened to anyone.
void InvariantChecker::ReviewUnseen(const std::function<void()>& change) {
  const Listeners listeners = std::exchange(town_.listeners, {});
  const std::shared_ptr<const World> world_before = simulation_.context().shared_world();
  change();
  town_.listeners = listeners;
  const auto before = tracked_;
  TrackEveryone();
  for (auto& [id, tracked] : tracked_) {
    tracked.is_unsettled = tracked.may_turn = tracked.off_road = tracked.walk_is_old = true;
    // A walk keeps its speed over a reload, during which it may also have begun.
    const auto known = before.find(id);
    if (known == before.end() || !tracked.record.has_walk()) continue;
    tracked.normal_speed = known->second.normal_speed;
    tracked.speed_is_unknown =
        known->second.speed_is_unknown || &town_.world() != world_before.get();
  }
  Review(Action::kWait);
}

void InvariantChecker::RunTo(GameTime time) {
  while (town_.now() < time) {
    GameTime next = std::min(time, NextEventOf(simulation_));
    if (next <= town_.now()) throw std::logic_error("something that is due has not happened");
    if (rng_.OneIn(4)) next -= rng_.Uniform(0, (next - town_.now()).count() - 1) * 1ms;
    town_.simulation().RunTo(next);
    Review(Action::kWait);
  }
}

void InvariantChecker::Review(Action action) {
  ++tally_["deed " + std::string(NameOf(action))];
  const Roster& roster = simulation_.roster();
  const auto is_in_roster = [&](const auto& tracked) {
    return roster.Find(tracked.first).has_value();
  };
  if (tracked_.size() != roster.by_id().size() || !std::ranges::all_of(tracked_, is_in_roster)) {
    throw std::logic_error("an NPC came or went unannounced");
  }
  const Directions directions = town_.directions();
  const WayChecker ways(simulation_, game_.level());
  for (auto& [id, tracked] : tracked_) tracked.index = town_.Find(id);
  for (auto& [id, tracked] : tracked_) {
    ReviewNpc(tracked, action, ways);
    CheckDriver(tracked, directions);
    CheckTalkHolds(tracked);
  }
  closed_ = ways.closed();
  CheckSeats();
  CheckQueues();
  CheckCensus();
}

void InvariantChecker::OnTransition(const Transition& transition) {
  const std::string& id = simulation_.roster().IdOf(transition.npc);
  const Npc& npc = town_.npc(transition.npc);
  TrackedNpc& tracked = tracked_[id];
  tracked.index = transition.npc;
  tracked.causes.push_back(transition.cause);
  ++tally_[Numbered("cause", transition.cause)];
  ++tally_[Numbered("driver", npc.driver)];
  ++tally_[Numbered("mode", npc.act->mode)];

  if (transition.hop) ++tally_["hop"];
  if (npc.away()) ++tally_["absence"];
  if (transition.cause == Cause::kStopped && !npc.has_talker) ++tally_["hold by a companion"];
  if (transition.cause == Cause::kSetOff && npc.has_until) ++tally_["walk with an until"];

  CheckStep(tracked, transition);
  if (transition.cause == Cause::kRemoved) {
    tracked_.erase(id);
    return;
  }
  if (transition.cause == Cause::kSpawned) tracked.placed = town_.now();
  const bool is_put = transition.cause == Cause::kSpawned || transition.cause == Cause::kJump;
  if (!is_put || npc.state == kTalking) CheckNoLeap(tracked);

  if (transition.cause == Cause::kStopped && tracked.record.moving()) {
    tracked.frozen_length = LengthAfter(tracked.observation.look.walk, town_.now());
  }
  if (transition.cause == Cause::kSetOff) OnSetOff(tracked);
  tracked.walk_is_old = tracked.walk_is_old && npc.has_walk();
  Record(tracked);
}

void InvariantChecker::OnSetOff(TrackedNpc& tracked) {
  const Npc& npc = town_.npc(tracked.index);
  if (tracked.record.moving()) ++tally_["detour"];
  if (npc.stranded) ++tally_["walk to where it can wait"];
  tracked.goes_on = tracked.record.has_walk() && !tracked.record.moving();
  tracked.may_turn = tracked.may_turn || tracked.record.moving();
  if (MayChangeGoal(tracked) && tracked.record.has_walk()) {
    if (npc.act->mode != Mode::kFollow && tracked.record.moving()) ++tally_["turn in a queue"];
    tracked.goes_on = tracked.goes_on && tracked.record.act->mode != Mode::kFollow;
  }
  Require(!tracked.record.has_walk() || npc.goal.point == tracked.record.goal.point ||
              MayChangeGoal(tracked),
          tracked, "gave up its walk after a talk or for a detour");
}

void InvariantChecker::CheckStep(const TrackedNpc& tracked, const Transition& transition) const {
  const auto& [time, index, from, to, cause, driver, hop] = transition;
  const Npc& npc = town_.npc(index);
  Require(time == town_.now() && to == npc.state && driver == npc.driver, tracked,
          "is not as its transition says");
  Require(from == tracked.record.state, tracked, "left a state that it was not in");
  Require(cause == Cause::kDriver || IsInTheDiagram(from, to), tracked, "left the diagram");
  Require(Explains(cause, from, to), tracked, "took a step that its cause does not explain");
  if (IsMoving(from) && (cause == Cause::kSetOff || cause == Cause::kStayed)) {
    Require(CanBarWays(town_.world()) || npc.goal_marker_moved || MayChangeGoal(tracked), tracked,
            "broke off its walk");
  }
  const bool may_change_driver =
      cause == Cause::kDriver || cause == Cause::kJump || cause == Cause::kSpawned;
  Require(may_change_driver || npc.driver == tracked.record.driver, tracked,
          "changed driver unannounced");
  Require(tracked.causes.size() <= kMostTransitionsAtOnce, tracked, "goes round in no time");
}

// Only a follower and one who moves up in a queue change the goal of a walk.
bool InvariantChecker::MayChangeGoal(const TrackedNpc& tracked) const {
  return tracked.record.act->mode == Mode::kFollow ||
         town_.npc(tracked.index).act->mode == Mode::kFollow ||
         IsInQueue(simulation_, tracked.index);
}

void InvariantChecker::Record(TrackedNpc& tracked) const {
  const NpcView view = simulation_.ViewOf(tracked.index);
  tracked.record = view.npc;
  if (view.npc.act->mode == Mode::kFollow) tracked.off_road = true;
  tracked.origin = view.origin();
  tracked.route = view.route();
}

void InvariantChecker::ReviewNpc(TrackedNpc& tracked, Action action, const WayChecker& ways) {
  const Npc& npc = town_.npc(tracked.index);
  const Observation observation = Observe(simulation_, tracked.index);
  if (action == Action::kJump) tracked.placed = town_.now();
  if (action == Action::kReload) {
    tracked.off_road = true;
    const bool is_new = std::ranges::count(tracked.causes, Cause::kSetOff) > 0;
    tracked.walk_is_old = npc.has_walk() && !is_new && !CanBarWays(town_.world());
  }
  const bool ways_changed = action == Action::kReload || ways.closed() != closed_;
  if (ways_changed && CanBarWays(town_.world()) && npc.state == kTalking) tracked.may_turn = true;
  if (npc.driver == Driver::kGame || npc.act->mode == Mode::kFollow) tracked.off_road = true;

  if (action == Action::kRestart) {
    CheckRestart(tracked, observation);
  } else {
    CheckAnnouncements(tracked, observation);
  }
  if (action != Action::kMove || npc.driver != Driver::kGame) CheckNoLeap(tracked);
  const bool has_new_walk =
      observation.look.walk != tracked.observation.look.walk || action == Action::kRestart;
  if (npc.moving() && has_new_walk) CheckPace(tracked, observation);
  if (npc.moving() && (has_new_walk || ways_changed)) CheckWays(tracked, observation, ways);
  if (npc.stranded && npc.state == kAtPlace && (ways_changed || !tracked.causes.empty())) {
    const std::string problem = ways.CheckStranding(observation.look.point, npc.goal.point);
    Require(problem.empty(), tracked, problem);
  }

  if (npc.state == kAtPlace && npc.at_goal() && npc.act->mode != Mode::kFollow)
    tracked.off_road = false;
  tracked.on_time = IsOnTime(simulation_, tracked.index);
  tracked.is_unsettled = WaitsForOthers(simulation_, tracked.index) ||
                         IsAboutToChooseAgain(simulation_, tracked.index);
  Record(tracked);
  tracked.observation = observation;
  tracked.causes.clear();
  tracked.looks = tracked.profiles = 0;
}

void InvariantChecker::CheckAnnouncements(const TrackedNpc& tracked,
                                          const Observation& observation) const {
  const auto had = [&](Cause cause) { return std::ranges::count(tracked.causes, cause) > 0; };
  if (had(Cause::kSpawned)) return;
  const Observation& before = tracked.observation;
  const bool announced = !tracked.causes.empty() || tracked.looks > 0;
  Require(announced || observation.look == before.look, tracked, "changed unannounced");
  Require(observation.look.state == tracked.record.state, tracked,
          "changed state with no transition");
  Require(tracked.profiles > 0 || observation.profile == before.profile, tracked,
          "changed its profile unannounced");
  Require(tracked.profiles != 1 || observation.profile != before.profile, tracked,
          "announced the profile that it had");

  // A partner may go and come back at once, and a driver too. A leader may undo a jump, and a
  // follower or a stranded NPC may drop a walk in the instant in which it began it.
  const Npc& npc = town_.npc(tracked.index);
  const bool there_and_back =
      tracked.looks > 1 || std::ranges::count(tracked.causes, Cause::kDriver) > 1 ||
      (had(Cause::kSetOff) && had(Cause::kStayed) && (npc.depends_on_leader || npc.stranded)) ||
      (had(Cause::kJump) && tracked.causes.size() > 1 && simulation_.context().has_followers());
  const bool changed = observation.look != before.look || observation.aim != before.aim;
  Require(!announced || changed || had(Cause::kCrossed) || there_and_back, tracked,
          "announced that nothing changed");
}

// That nobody has moved is checked as after any command.
void InvariantChecker::CheckRestart(TrackedNpc& tracked, const Observation& observation) const {
  const Npc& before = tracked.record;
  const Npc& npc = town_.npc(tracked.index);
  const bool is_walk_old = std::exchange(tracked.walk_is_old, false);
  tracked.goes_on = false;
  tracked.may_turn = tracked.may_turn || (npc.moving() && IsInQueue(simulation_, tracked.index));
  Require(npc.state != kTalking && npc.driver != Driver::kGame, tracked, "is held over a restart");
  if (before.state == kTalking || before.driver == Driver::kGame || tracked.placed == town_.now() ||
      tracked.is_unsettled) {
    return;
  }
  if (before.state == kAtPlace) {
    const Observation::Look& look = tracked.observation.look;
    Require(npc.state == kAtPlace && npc.place == before.place &&
                observation.look.act == look.act && observation.look.seat == look.seat &&
                observation.look.serial == look.serial,
            tracked, "was disturbed by a restart");
  } else if (tracked.on_time && !is_walk_old) {
    Require(npc.state == kWalking && npc.arrival == before.arrival, tracked,
            "was on time, and arrives at another time after a restart");
    ++tally_["walk kept over a restart"];
  }
  // A walk that is kept has the speed that it had.
  tracked.frozen_length = LengthAfter(tracked.observation.look.walk, town_.now());
  tracked.goes_on =
      before.state == kWalking && npc.arrival == before.arrival &&
      LengthAfter(observation.look.walk, kLongAgo) <= tracked.frozen_length + kSlackMm;
}

void InvariantChecker::CheckCensus() const {
  for (const State state : {kAtPlace, kWalking, kHurrying, kTalking}) {
    const size_t count = std::ranges::count_if(
        tracked_, [&](const auto& tracked) { return tracked.second.record.state == state; });
    if (simulation_.CountIn(state) != count) throw std::logic_error("the census is wrong");
  }
}

void InvariantChecker::Require(bool holds, const TrackedNpc& tracked, std::string_view what) const {
  if (holds) return;
  std::string sequence = simulation_.roster().IdOf(tracked.index) + " " + std::string(what) +
                         " at " + base::FormatTime(town_.now()) + ", after:";
  const std::vector<std::string> activity_log = town_.TakeLog(tracked.index);
  for (const std::string& line :
       std::span(activity_log).last(std::min<size_t>(activity_log.size(), 6))) {
    sequence += "\n  " + line;
  }
  sequence += "\nwas: " + Describe(tracked.observation);
  sequence += "\nis:  " + Describe(Observe(simulation_, tracked.index));
  for (const NpcIndex leader : simulation_.state().follows.LeadersOf(tracked.index)) {
    const std::string id = simulation_.roster().IdOf(leader);
    if (tracked_.contains(id))
      sequence += "\n" + id + " was: " + Describe(tracked_.at(id).observation);
    sequence += "\n" + id + " is:  " + Describe(Observe(simulation_, leader));
  }
  throw std::logic_error(sequence);
}

}  // namespace belfry::sim
