// The checks of InvariantChecker on where and how fast NPCs walk.

#include <algorithm>
#include <span>
#include <utility>

#include "unit/sim/support/invariant_checker.h"
#include "unit/sim/support/walk_geometry.h"

namespace belfry::sim {
namespace {

using namespace std::chrono_literals;
using enum State;

// What rounding to milliseconds may add up to over a few talks.
constexpr double kSlackMs = 5;

// No route of a WorldGenerator is longer.
constexpr double kLongestRouteMm = 1'200'000;

// Off a level a follower walks beside the road, and anywhere it goes where the game leads.
bool MayFollowerStray(const WayChecker& ways, const std::vector<Waypoint>& walk, size_t leg) {
  const Point& from = walk[leg - 1].point;
  const Point& to = walk[leg].point;
  return from.space == to.space &&
         (!ways.IsOnTheLevel(from) || ways.IsInAWall(from) || ways.IsInAWall(to) ||
          (leg + 1 == walk.size() && ways.IsOffTheGround(to)));
}

}  // namespace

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

void InvariantChecker::CheckPace(TrackedNpc& tracked, const Observation& observation) {
  const Following* following = simulation_.state().follows.Find(tracked.index);
  const bool in_formation = following != nullptr && following->in_formation;
  in_formation ? CheckFormation(tracked, observation) : CheckSpeed(tracked, observation);
}

void InvariantChecker::CheckSpeed(TrackedNpc& tracked, const Observation& observation) const {
  const std::vector<Waypoint>& walk = observation.look.walk;
  const double length = LengthAfter(walk, kLongAgo);
  const bool has_speed =
      !std::exchange(tracked.speed_is_unknown, false) &&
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

// Whether its walk, or that of a leader at any remove, dates from before an edit.
bool InvariantChecker::GoesByOldMap(const TrackedNpc& tracked) const {
  const std::optional<NpcIndex> leader = simulation_.LeaderOf(tracked.index);
  return tracked.walk_is_old ||
         (leader && GoesByOldMap(tracked_.at(simulation_.roster().IdOf(*leader))));
}

// An NPC that is off the roads or the ground may take one leg to get back.
void InvariantChecker::CheckWays(const TrackedNpc& tracked, const Observation& observation,
                                 const WayChecker& ways) const {
  if (GoesByOldMap(tracked)) return;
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
    if (follows && MayFollowerStray(ways, walk, i)) continue;
    const bool is_first = i == 1 || (!is_new && from.time == town_.now());
    const bool is_astray = !ways.IsOnTheLevel(from.point) ||
                           ways.IsOffTheGround(walk[i - 1].point) ||
                           ways.IsOffTheGround(from.point);
    Require(is_first && tracked.off_road && is_astray, tracked, problem);
    ++tally_[is_on_level ? "walk out of a wall" : "walk back to the roads"];
  }
}

}  // namespace belfry::sim
