#pragma once

#include <memory>
#include <string>
#include <vector>

#include "sim/simulation.h"

// Hot reload: migrating a running simulation to edited content.
namespace belfry::sim {

// Translates every index to the router's world, adds and removes NPCs, and replans. Nobody
// teleports. That world begins with the present one's spaces. `directions` are the present ones in
// its indices, with every order and raid.
void MigrateToWorld(SimState& state, std::shared_ptr<nav::Router> router,
                    const Directions& directions);

// The first part of that, for a copy: it removes NPCs and translates, and nobody decides.
void TranslateToWorld(SimState& state, std::shared_ptr<nav::Router> router,
                      const Directions& directions);

// Whether a reload to this world reviews the walks. Where nothing can bar a way, a walk is finished
// on the roads that it began on.
inline bool CanBarWays(const World& world) {
  return !world.closables.empty() || !world.levels.empty();
}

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
ReloadReport PreviewReload(const Simulation& simulation, std::shared_ptr<nav::Router> router,
                           const Directions& directions);

}  // namespace belfry::sim
