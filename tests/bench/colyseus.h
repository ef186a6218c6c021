#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "bench/players.h"

// The baselines that @colyseus/schema gives, through the script in colyseus/.
namespace belfry::bench {

// The memory that one entity with a position, a state and a place takes, among `count`.
double ColyseusEntityBytes(int64_t count);

struct Patches {
  double bytes = 0;
  double moves = 0;  // One for each NPC in each patch in which it has moved.
};

// What it would send 20 times a second, for what these players saw from `start` to `end`.
Patches ColyseusPatches(const std::vector<const PlayerView*>& player_views, GameTime start,
                        GameTime end);

}  // namespace belfry::bench
