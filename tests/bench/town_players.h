#pragma once

#include <vector>

#include "bench/players.h"
#include "bench/worlds.h"

namespace belfry::bench {

// Players spread evenly over the towns, who see about 100 NPCs each. At least 50 are sampled.
inline std::vector<PlayerProfile> TownPlayers(const Country& country, int count) {
  std::vector<PlayerProfile> profiles(count);
  for (int i = 0; i < count; ++i) {
    profiles[i] = {.ground = GroundOfTown(i % country.towns),
                   .radius_mm = 72_m,
                   .sampled = i < std::max(50, count / 10)};
  }
  return profiles;
}

}  // namespace belfry::bench
