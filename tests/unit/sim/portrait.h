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

// All that can be told of an NPC, in terms that hold over reloads and restarts. It stays the same
// while the NPC walks.
struct Portrait {
  // What a client is told with each change.
  struct Look {
    State state;
    Driver driver;
    Serial serial;
    Act act;
    TalkPolicy talk;
    std::string place;
    std::string to;
    std::optional<SeatIndex> seat;
    Point point;  // Where it stands, or where its walk began.
    Facing facing = 0;
    std::vector<Waypoint> walk;
    std::vector<std::string> partners;

    bool operator==(const Look&) const = default;
  };

  // What only a kProfile notice has told again.
  struct Profile {
    std::string name;
    std::vector<std::string> idle;
    bool defends = false;

    bool operator==(const Profile&) const = default;
  };

  // What may be hidden for now, but is worth an announcement.
  struct Aim {
    std::string marker;
    Point point;
    Facing facing = 0;
    std::vector<Point> partners;

    bool operator==(const Aim&) const = default;
  };

  bool operator==(const Portrait&) const = default;

  Look look;
  Profile profile;
  Aim aim;
};

Portrait PortraitOf(const Simulation& simulation, NpcIndex index);

// The gist of it, for a failure's message.
std::string Describe(const Portrait& portrait);

// Everyone's, by id.
std::map<std::string, Portrait> PortraitsOf(const Simulation& simulation);

}  // namespace belfry::sim
