#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "sim/simulation.h"

namespace belfry::sim {

struct Waypoint {
  GameTime time;
  Point point;

  bool operator==(const Waypoint&) const = default;
};

// An NPC's observable state, in a form that is comparable across reloads and restarts. It stays the
// same while the NPC walks.
struct Observation {
  // What a client is told with each change.
  struct Look {
    State state;
    Driver driver;
    Serial serial;
    Act act;
    TalkPolicy talk;
    std::string place;
    std::string to;
    std::string cut_off_from;
    std::optional<SeatIndex> seat;
    Point point;  // Where it stands, or where its walk began.
    Facing facing = 0;
    std::vector<Waypoint> walk;
    std::vector<std::string> partners;
    std::optional<GameTime> until;
    std::string leader;

    bool operator==(const Look&) const = default;
  };

  // What is resent only after a kProfile notice.
  struct Profile {
    std::string name;
    std::vector<std::string> idle;
    bool defends = false;

    bool operator==(const Profile&) const = default;
  };

  // What may not be visible yet, but justifies a notice if it changes.
  struct Aim {
    std::string marker;
    Point point;
    Facing facing = 0;
    std::vector<Point> partners;

    bool operator==(const Aim&) const = default;
  };

  bool operator==(const Observation&) const = default;

  Look look;
  Profile profile;
  Aim aim;
};

Observation Observe(const Simulation& simulation, NpcIndex index);

bool IsInQueue(const Simulation& simulation, NpcIndex index);

// One that has moved in no time, while ways are closed or to meet a leader, chooses again in the
// next millisecond.
bool IsAboutToChooseAgain(const Simulation& simulation, NpcIndex index);

// A summary, for a failure's message.
std::string Describe(const Observation& observation);

// Everyone's, by id.
std::map<std::string, Observation> ObserveAll(const Simulation& simulation);

}  // namespace belfry::sim
