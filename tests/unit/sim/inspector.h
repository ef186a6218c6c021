#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "unit/sim/portrait.h"
#include "unit/sim/random_game.h"

namespace belfry::sim {

// How often each thing of note has happened, by name.
using Tally = std::map<std::string, int64_t>;

// Of any NPC, order or raid.
GameTime NextEventOf(const Simulation& simulation);

// Holds a town of a Blueprint to what must always be so, and throws at the first breach. It knows
// what a client could, from transitions and notices, and compares that with the town after every
// event and command.
class Inspector {
 public:
  Inspector(Town& town, uint64_t seed, Tally& tally);

  // Passes time in steps that end at each event, and at random times between.
  void RunTo(GameTime time);

  // Must follow every command.
  void Review(Deed deed);

 private:
  // What is known of one NPC.
  struct File {
    NpcIndex index = 0;
    Npc record;         // As of its last transition or review.
    Portrait portrait;  // As of the last review.

    Footing footing;  // These two go with `record`.
    std::shared_ptr<const Route> route;

    std::vector<Cause> causes;  // These three since the last review.
    int looks = 0;
    int profiles = 0;

    GameTime placed = kLongAgo;  // By a jump, or on being spawned.
    double normal_speed = 0;     // Of its walk, in millimetres a millisecond.
    double frozen_length = 0;
    bool on_time = false;
    bool goes_on = false;      // Its walk is the rest of one that a talk froze.
    bool astray = false;       // The game or an edit may have left it off the roads, or on a seat.
    bool walk_is_old = false;  // It dates from before an edit.
  };

  void OnTransition(const Transition& transition);
  void CheckStep(const File& file, const Transition& transition) const;
  void CheckNoLeap(const File& file) const;
  void Record(File& file) const;

  void ReviewNpc(File& file, Deed deed);
  void CheckAnnouncements(const File& file, const Portrait& portrait) const;
  void CheckRestart(File& file, const Portrait& portrait) const;
  void CheckSpeed(File& file, const Portrait& portrait) const;
  void CheckRoads(const File& file, const Portrait& portrait) const;
  void CheckDriver(const File& file, const Directions& directions) const;
  void CheckSeats() const;
  void CheckCensus() const;

  double NormalSpeedOf(const File& file, double length) const;
  void Require(bool holds, const File& file, std::string_view what) const;

  Town& town_;
  const Simulation& simulation_;
  Dice dice_;
  Tally& tally_;
  std::map<std::string, File> files_;
};

}  // namespace belfry::sim
