#include "unit/sim/support/invariant_checker.h"

#include <algorithm>
#include <array>
#include <set>
#include <stdexcept>
#include <tuple>
#include <utility>

#include "sim/behaviour/movement.h"
#include "sim/lookahead.h"
#include "sim/reload.h"
#include "unit/sim/support/walk_geometry.h"

namespace belfry::sim {
namespace {

using namespace std::chrono_literals;
using enum State;

// An arrival, a door, a closing, and a change of driver and a walk for each order and raid.
constexpr size_t kMostTransitionsAtOnce = 12;

// What rounding to millimetres and milliseconds may add up to over a few talks.
constexpr double kSlackMm = 20;
constexpr double kSlackMs = 5;

// No route of a WorldGenerator is longer.
constexpr double kLongestRouteMm = 1'200'000;

bool IsInTheDiagram(State from, State to) {
  return std::pair(from, to) != std::pair(kWalking, kHurrying) &&
         std::pair(from, to) != std::pair(kHurrying, kWalking);
}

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

bool IsInQueue(const Simulation& simulation, NpcIndex index) {
  const std::optional<HeldSeat> seat = simulation.seats().SeatOf(index);
  return seat && simulation.world().markers[seat->marker].queue;
}

// Whether it walks to the entry that is due, and will be there by its start whatever others do.
bool IsOnTime(const Simulation& simulation, NpcIndex index) {
  const Npc& npc = simulation.npc(index);
  if (npc.state != kWalking || npc.depends_on_leader || IsInQueue(simulation, index)) return false;
  const Appointment due = DueAt(simulation, index, simulation.now());
  return due.stop.spot == npc.goal && npc.arrival <= std::min(due.start, npc.deadline);
}

// Whether it depends on a leader that is not at rest, or stands in a queue with one that is not.
bool WaitsForOthers(const Simulation& simulation, NpcIndex index) {
  const auto is_unsettled = [&](NpcIndex other) {
    const State state = simulation.npc(other).state;
    return state == kTalking || (other != index && state != kAtPlace);
  };
  const std::optional<HeldSeat> seat = simulation.seats().SeatOf(index);
  if (seat && simulation.world().markers[seat->marker].queue &&
      std::ranges::any_of(simulation.seats().HoldersAt(seat->marker), is_unsettled)) {
    return true;
  }
  return std::ranges::any_of(simulation.roster().by_id(), [&](NpcIndex other) {
    const Npc& leader = simulation.npc(other);
    const bool rests = leader.state == kAtPlace && leader.driver != Driver::kGame &&
                       leader.next_event > simulation.now() + kInstant &&
                       !IsInQueue(simulation, other);
    return !rests && std::ranges::count(simulation.FollowersOf(other), index) > 0;
  });
}

// Rounding may put a walker over an edge a moment before it crosses.
bool IsSurelyIn(const Area& area, const NpcView& view) {
  const Person& who = view.person();
  const Point position = view.position();
  return nav::Includes(area, who, position) &&
         (!view.npc.moving() || nav::Includes(area, who, position, /*margin_mm=*/-2));
}

template <typename Enum>
std::string Numbered(std::string_view name, Enum value) {
  return std::string(name) + " " + std::to_string(static_cast<int>(value));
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
  for (const auto& [id, observation] : ObserveAll(simulation_)) {
    const NpcIndex index = town_.Find(id);
    tracked_[id] = {index, town_.npc(index), observation};
    Record(tracked_[id]);
    tracked_[id].placed = town_.now();
  }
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
  for (auto& [id, tracked] : tracked_) {
    tracked.index = town_.Find(id);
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
  const auto& [time, index, from, to, cause, hop] = transition;
  const Npc& npc = town_.npc(index);
  Require(time == town_.now() && to == npc.state, tracked, "is not as its transition says");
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

// The NPC is where its last record has it, unless something may have moved it.
void InvariantChecker::CheckNoLeap(const TrackedNpc& tracked) const {
  const Point from =
      tracked.record.moving()
          ? Walk(tracked.record, tracked.origin, tracked.route).PositionAt(town_.now())
          : tracked.origin.point;
  const Point to = simulation_.PositionOf(tracked.index);
  if (from == to) return;
  const World& world = town_.world();
  const content::Traits& traits = simulation_.roster().TraitsOf(tracked.index);
  const auto leads_home = [&](const content::Marker& marker) {
    return marker.at.space == from.space &&
           marker.region == world.markers[town_.MarkerNamed("home")].region;
  };
  if (!traits.walk_mm_per_minute && traits.travel == 0ms) {
    ++tally_["leap with no walking time"];
  } else if (AreJoinedByDoors(world, from, to, [](const content::Road&) { return true; })) {
    ++tally_["leap through a door"];
  } else {
    Require(std::ranges::none_of(world.markers, leads_home), tracked, "moved in no time");
    ++tally_["leap with no way out"];
  }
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
  tracked.waits_for_others = WaitsForOthers(simulation_, tracked.index);
  Record(tracked);
  tracked.observation = observation;
  tracked.causes.clear();
  tracked.looks = tracked.profiles = 0;
}

void InvariantChecker::CheckPace(TrackedNpc& tracked, const Observation& observation) {
  const Following* following = simulation_.state().follows.Find(tracked.index);
  const bool in_formation = following != nullptr && following->in_formation;
  in_formation ? CheckFormation(tracked, observation) : CheckSpeed(tracked, observation);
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

  // A partner may go and come back at once, and a driver too. A leader may undo a jump.
  const bool there_and_back =
      tracked.looks > 1 || std::ranges::count(tracked.causes, Cause::kDriver) > 1 ||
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
      tracked.waits_for_others) {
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

void InvariantChecker::CheckSpeed(TrackedNpc& tracked, const Observation& observation) const {
  const std::vector<Waypoint>& walk = observation.look.walk;
  const double length = LengthAfter(walk, kLongAgo);
  const bool has_speed =
      simulation_.roster().TraitsOf(tracked.index).walk_mm_per_minute.has_value();
  if (std::exchange(tracked.may_turn, false)) {
    // A reload may have changed its speed, which only a new route takes up.
    const auto time = static_cast<double>(town_.npc(tracked.index).walk_left.count());
    tracked.normal_speed =
        has_speed ? std::max(tracked.normal_speed, NormalSpeedOf(tracked, length)) : length / time;
  } else if (tracked.goes_on) {
    Require(length <= tracked.frozen_length + kSlackMm, tracked, "has further to go after a talk");
    ++tally_["walk taken up again"];
  } else {
    tracked.normal_speed = NormalSpeedOf(tracked, length);
  }
  const int64_t permille =
      observation.look.state == kHurrying ? town_.world().tuning.hurry_permille : 1000;
  CheckLegs(tracked, walk, tracked.normal_speed * static_cast<double>(permille) / 1000);
}

// It goes in its leader's state, no faster than its own speed or twice the leader's, and ends its
// walk no sooner.
void InvariantChecker::CheckFormation(const TrackedNpc& tracked,
                                      const Observation& observation) const {
  const Following& following = *simulation_.state().follows.Find(tracked.index);
  const Npc& npc = town_.npc(tracked.index);
  const Npc& leader = town_.npc(following.leader);
  Require(leader.state == npc.state && leader.arrival <= npc.arrival, tracked, "is out of step");
  const std::vector<Waypoint>& walk = observation.look.walk;
  const double ahead = LengthAfter(Observe(simulation_, following.leader).look.walk, town_.now());
  const double own = static_cast<double>(
      simulation_.roster().TraitsOf(tracked.index).walk_mm_per_minute.value_or(10'000));
  const double speed =
      std::max(own / 60'000, 2 * (ahead + kSlackMm) /
                                 static_cast<double>((leader.arrival - town_.now()).count()));
  CheckLegs(tracked, walk, speed);
  ++tally_[npc.state == kHurrying ? "hurry in formation" : "walk in formation"];
}

void InvariantChecker::CheckLegs(const TrackedNpc& tracked, const std::vector<Waypoint>& walk,
                                 double speed) const {
  for (size_t i = 1; i < walk.size(); ++i) {
    const auto time = static_cast<double>((walk[i].time - walk[i - 1].time).count());
    const double leg = LengthAfter(std::span(walk).subspan(i - 1, 2), kLongAgo);
    Require(time >= 0 && leg <= speed * (time + kSlackMs) + kSlackMm, tracked, "walks too fast");
  }
}

// Of a new walk, at most.
double InvariantChecker::NormalSpeedOf(const TrackedNpc& tracked, double length) const {
  const Npc& npc = town_.npc(tracked.index);
  const content::Traits& traits = simulation_.roster().TraitsOf(tracked.index);
  if (traits.walk_mm_per_minute) return static_cast<double>(*traits.walk_mm_per_minute) / 60'000;
  const auto travel = static_cast<double>(traits.travel.count());
  if (npc.act->mode == Mode::kFollow)
    return (length + kLongestRouteMm) / std::min(travel, 60'000.0);
  if (npc.off_spot) return (length + kLongestRouteMm) / travel;
  const bool is_within_marker = npc.place.marker == npc.goal.marker || npc.stranded;
  return length / (is_within_marker ? std::min(travel, 60'000.0) : travel);
}

void InvariantChecker::CheckStraight(const TrackedNpc& tracked,
                                     const std::vector<Waypoint>& walk) const {
  Require((walk.size() == 2 || MayChangeGoal(tracked)) &&
              walk[0].point.space == walk.back().point.space,
          tracked, "does not walk straight");
  ++tally_["straight walk"];
}

// An NPC that is off the roads or the ground may take one leg to get back.
void InvariantChecker::CheckWays(const TrackedNpc& tracked, const Observation& observation,
                                 const WayChecker& ways) const {
  if (tracked.walk_is_old) return;
  const std::vector<Waypoint>& walk = observation.look.walk;
  if (town_.world().roads.empty() && town_.world().levels.empty())
    return CheckStraight(tracked, walk);
  const bool is_on_level = ways.IsOnTheLevel(walk[0].point);
  if (is_on_level) ++tally_["walk on a level"];
  const Point here = simulation_.PositionOf(tracked.index);
  const bool is_new = walk != tracked.observation.look.walk;
  const bool follows = town_.npc(tracked.index).act->mode == Mode::kFollow;
  for (size_t i = 1; i < walk.size(); ++i) {
    const bool is_begun = walk[i - 1].time < town_.now();
    if ((is_begun || !is_new) && walk[i].time <= town_.now()) continue;
    const Waypoint from = is_begun ? Waypoint{town_.now(), here} : walk[i - 1];
    const std::string problem =
        ways.CheckLeg(from.time <= town_.now() ? from.point : here, from, walk[i]);
    if (problem.empty()) continue;
    // Off a level a follower walks beside the road, and anywhere it goes where the game leads.
    const bool may_follower_stray = !ways.IsOnTheLevel(from.point) ||
                                    ways.IsInAWall(walk[i - 1].point) ||
                                    ways.IsInAWall(walk[i].point);
    if (follows && from.point.space == walk[i].point.space && may_follower_stray) continue;
    const bool is_first = i == 1 || (!is_new && from.time == town_.now());
    const bool is_astray = !ways.IsOnTheLevel(from.point) ||
                           ways.IsOffTheGround(walk[i - 1].point) ||
                           ways.IsOffTheGround(from.point);
    Require(is_first && tracked.off_road && is_astray, tracked, problem);
    ++tally_[is_on_level ? "walk out of a wall" : "walk back to the roads"];
  }
}

// Nothing stronger than its driver applies to it, and it stands nowhere but where it is due. One
// that has just been placed, or has moved in no time while ways are closed, has a millisecond in
// which to set off.
void InvariantChecker::CheckDriver(const TrackedNpc& tracked, const Directions& directions) const {
  const Npc& npc = tracked.record;
  const std::string& id = simulation_.roster().IdOf(tracked.index);
  const Assignment assignment = simulation_.drivers().AssignmentOf(tracked.index);
  Require(assignment.driver == npc.driver, tracked, "has two drivers");
  if (npc.driver == Driver::kGame) return;
  Require(npc.driver == Driver::kTimetable || simulation_.drivers().Drives(assignment, id), tracked,
          "follows what is over");
  Require(npc.driver != Driver::kRaid || npc.state == kAtPlace || npc.state == kHurrying, tracked,
          "takes its time in a raid");

  const auto present = std::ranges::find(directions.orders, assignment.serial, &Order::serial);
  for (const Order& order : directions.orders) {
    if (order.start > town_.now() || std::ranges::count(order.npc_ids, id) == 0) continue;
    const bool is_outranked =
        present != directions.orders.end() &&
        std::tie(present->priority, present->serial) >= std::tie(order.priority, order.serial);
    Require(npc.driver == Driver::kRaid || is_outranked, tracked, "ignores an order");
  }
  for (const Raid& raid : directions.raids) {
    if (npc.away() || !IsSurelyIn(raid.area, simulation_.ViewOf(tracked.index))) continue;
    Require(npc.driver == Driver::kRaid && assignment.serial >= raid.serial, tracked,
            "ignores a raid");
  }
  if (npc.state == kAtPlace && tracked.placed != town_.now()) CheckStanding(tracked);
}

void InvariantChecker::CheckStanding(const TrackedNpc& tracked) const {
  const Npc& npc = tracked.record;
  if (simulation_.state().MayWaysBeClosed() && npc.next_event == town_.now() + kInstant) return;
  const Appointment due = DueAt(simulation_, tracked.index, town_.now());
  if (npc.stranded) {
    return Require(due.stop.spot == npc.goal && npc.act->mode == Mode::kVisit &&
                       TripTo(simulation_.state(), tracked.index, npc.goal).cut_off,
                   tracked, "waits for the wrong way");
  }
  Require(*due.plan->act == *npc.act && due.leader == simulation_.LeaderOf(tracked.index), tracked,
          Numbered("should be in mode", due.plan->act->mode));
  const Following* following = simulation_.state().follows.Find(tracked.index);
  if (following == nullptr) {
    return Require(due.stop.spot == npc.place && npc.at_goal(), tracked, "stands about");
  }
  // A leader that only passes by is not joined before the entry starts.
  if (npc.next_event == following->start) return;
  // It may stay behind for the sake of its next entry.
  if (simulation_.PositionOf(tracked.index) == due.stop.spot.point) return;
  Require(following->next_start < town_.now() + 3h, tracked, "has lost its leader");
  ++tally_["stay behind a leader"];
}

// Nobody is `talking` but for a talk, and a leader that can be stopped does not walk away from one.
void InvariantChecker::CheckTalkHolds(const TrackedNpc& tracked) const {
  const Npc& npc = tracked.record;
  if (npc.state != kTalking) return;
  if (!npc.has_talker) {
    NpcIndex first = tracked.index;
    while (const std::optional<NpcIndex> leader = simulation_.LeaderOf(first)) first = *leader;
    std::vector<NpcIndex> company = simulation_.FollowersOf(first);
    company.push_back(first);
    return Require(
        std::ranges::any_of(company, [&](NpcIndex i) { return town_.npc(i).has_talker; }), tracked,
        "talks on with nobody");
  }
  const Following* following = simulation_.state().follows.Find(tracked.index);
  if (following == nullptr || !following->in_formation || !npc.has_walk()) return;
  const Npc& leader = town_.npc(following->leader);
  Require(!leader.moving() || TalkPolicyOf(leader) == TalkPolicy::kNone, tracked,
          "is left behind in a talk");
}

void InvariantChecker::CheckSeats() const {
  std::set<std::pair<MarkerIndex, SeatIndex>> taken;
  for (const auto& [id, tracked] : tracked_) {
    const Npc& npc = tracked.record;
    const std::vector<content::Seat>& seats = town_.world().markers[npc.goal.marker].seats;
    const std::optional<HeldSeat> held = simulation_.seats().SeatOf(tracked.index);
    if (!held) {
      const bool has_been_stranded =
          npc.act->mode == Mode::kVisit && npc.state == kTalking && !npc.at_goal();
      const auto is_for_it = [&](const content::Seat& seat) { return seat.IsFor(npc.act->mode); };
      Require(std::ranges::none_of(seats, is_for_it) || tracked.off_road || npc.stranded ||
                  has_been_stranded,
              tracked, "sits on nothing");
      continue;
    }
    Require(taken.emplace(held->marker, held->seat).second, tracked, "shares a seat");
    Require(npc.driver != Driver::kGame && held->marker == npc.goal.marker &&
                seats.at(held->seat).at == npc.goal.point,
            tracked, "holds a seat that it is not bound for");
  }
}

// There is no gap in a line, but ahead of one who talks.
void InvariantChecker::CheckQueues() const {
  for (MarkerIndex marker = 0; marker < town_.world().markers.size(); ++marker) {
    if (!town_.world().markers[marker].queue) continue;
    SeatIndex next = 0;
    for (const NpcIndex index : simulation_.seats().HoldersAt(marker)) {
      const SeatIndex seat = simulation_.seats().NumberOf(index).value_or(next);
      Require(seat == next || town_.npc(index).state == kTalking,
              tracked_.at(simulation_.roster().IdOf(index)), "does not move up");
      next = seat + 1;
    }
  }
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
