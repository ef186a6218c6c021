#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "unit/sim/support/observation.h"
#include "unit/sim/support/random_game.h"
#include "unit/sim/support/way_checker.h"

namespace belfry::sim {

// How often each case of interest has occurred, by name.
using Tally = std::map<std::string, int64_t>;

template <typename Enum>
std::string Numbered(std::string_view name, Enum value) {
  return std::string(name) + " " + std::to_string(static_cast<int>(value));
}

// Of any NPC, order, raid, removal or flag.
GameTime NextEventOf(const Simulation& simulation);

// Checks the invariants of a town made by a WorldGenerator, and throws at the first violation. It
// knows what a client could, from transitions and notices, and compares that with the town after
// every event and command.
class InvariantChecker {
 public:
  InvariantChecker(RandomGame& game, uint64_t seed, Tally& tally);

  // Passes time in steps that end at each event, and at random times between.
  void RunTo(GameTime time);

  // Must follow every command.
  void Review(Action action);

  // Calls `change`, whose transitions it does not see, and checks the town that it leaves.
  void ReviewUnseen(const std::function<void()>& change);

 private:
  // What rounding to millimetres may add up to over a few talks.
  static constexpr double kSlackMm = 20;

  // What is known of one NPC.
  struct TrackedNpc {
    NpcIndex index = 0;
    Npc record;               // As of its last transition or review.
    Observation observation;  // As of the last review.

    Origin origin;  // These two go with `record`.
    std::shared_ptr<const Route> route;

    std::vector<Cause> causes;  // These three since the last review.
    int looks = 0;
    int profiles = 0;

    GameTime placed = kLongAgo;  // By a jump, or on being spawned.
    double normal_speed = 0;     // Of its walk, in millimetres a millisecond.
    double frozen_length = 0;
    bool on_time = false;
    bool is_unsettled = false;  // It may move at a restart, though it stands.
    bool goes_on = false;       // Its walk is the rest of one that a talk froze.
    bool speed_is_unknown = false;
    bool may_turn = false;     // Ways have changed under its walk, since the last review of it.
    bool off_road = false;     // The game or an edit may have left it off the roads, or on a seat.
    bool walk_is_old = false;  // It dates from before an edit.
  };

  void TrackEveryone();
  void OnTransition(const Transition& transition);
  void OnSetOff(TrackedNpc& tracked);
  void CheckStep(const TrackedNpc& tracked, const Transition& transition) const;
  void Record(TrackedNpc& tracked) const;
  void ReviewNpc(TrackedNpc& tracked, Action action, const WayChecker& ways);
  void CheckAnnouncements(const TrackedNpc& tracked, const Observation& observation) const;
  void CheckRestart(TrackedNpc& tracked, const Observation& observation) const;
  void CheckCensus() const;

  // In walk_invariants.cc.
  void CheckNoLeap(const TrackedNpc& tracked) const;
  void CheckPace(TrackedNpc& tracked, const Observation& observation);
  void CheckSpeed(TrackedNpc& tracked, const Observation& observation) const;
  void CheckFormation(const TrackedNpc& tracked, const Observation& observation) const;
  void CheckLegs(const TrackedNpc& tracked, const std::vector<Waypoint>& walk, double speed) const;
  double NormalSpeedOf(const TrackedNpc& tracked, double length) const;
  void CheckStraight(const TrackedNpc& tracked, const std::vector<Waypoint>& walk) const;
  bool GoesByOldMap(const TrackedNpc& tracked) const;
  void CheckWays(const TrackedNpc& tracked, const Observation& observation,
                 const WayChecker& ways) const;

  // In decision_invariants.cc.
  void CheckDriver(const TrackedNpc& tracked, const Directions& directions) const;
  void CheckStanding(const TrackedNpc& tracked) const;
  void CheckTalkHolds(const TrackedNpc& tracked) const;
  void CheckSeats() const;
  void CheckQueues() const;

  bool MayChangeGoal(const TrackedNpc& tracked) const;
  void Require(bool holds, const TrackedNpc& tracked, std::string_view what) const;

  const RandomGame& game_;
  Town& town_;
  const Simulation& simulation_;
  test::SeededRandom rng_;
  Tally& tally_;
  std::map<std::string, TrackedNpc> tracked_;
  std::vector<bool> closed_;  // The ways, as of the last review.
};

}  // namespace belfry::sim
