#pragma once

#include <memory>
#include <string>
#include <vector>

#include "sim/simulation.h"

// Hot reload: migrating a running simulation to edited content.
namespace belfry::sim {

// Translates every index to `world`, adds and removes NPCs, and replans. Nobody teleports. `world`
// begins with the present one's spaces. `directions` are the present ones in its indices, with
// every order and raid.
void MigrateToWorld(SimState& state, std::shared_ptr<const World> world,
                    const Directions& directions);

// Whom a reload concerns. Each list is in order of id.
struct ReloadReport {
  // An NPC that is now due at another spot, and the markers of the two.
  struct Move {
    std::string npc_id;
    std::string from;
    std::string to;
  };
  std::vector<Move> moved;
  std::vector<std::string> added;
  std::vector<std::string> removed;
};

// A dry run of that reload, on a copy.
ReloadReport PreviewReload(const Simulation& simulation, std::shared_ptr<const World> world,
                           const Directions& directions);

}  // namespace belfry::sim
