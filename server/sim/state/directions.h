#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "nav/area.h"
#include "sim/types.h"

// What the game sets, in terms of one World's indices.
namespace belfry::sim {

// A unique id of an order or a raid. It is never reused, and is greater for a newer one.
using Serial = int64_t;

struct Order {
  std::string id;
  Serial serial = 0;
  std::vector<std::string> npc_ids;  // Sorted. They need not exist.
  std::vector<Plan> plans;
  GameTime given;
  std::optional<GameTime> start;  // Unset if it starts at once.
  GameTime until = kNever;
  int32_t priority = 0;
  bool hurry = false;
};

struct Raid {
  std::string id;
  Serial serial = 0;
  Area area;
  std::vector<Plan> defence;  // The rally, if it has one.
  GameTime until;
};

// An NPC that the game has spawned. It is never a crowd.
using Newcomer = content::Character;

struct FlagChange {
  FlagIndex flag = 0;
  std::optional<bool>
      on;  // Unset gives it back to the clock, or turns it off if it has no schedule.
};

struct Directions {
  std::vector<FlagIndex> flags_on;
  std::vector<FlagIndex> flags_off;  // It matters only for those with a schedule.
  absl::flat_hash_map<MarkerIndex, std::vector<std::string>> animals;
  std::vector<std::shared_ptr<const Newcomer>> spawned;  // No id is also in the content.
  absl::flat_hash_set<std::string> removed;              // Of the content, or of `spawned`.
  absl::flat_hash_map<std::string, GameTime> returns;    // When some of those come back.
  std::vector<Order> orders;
  std::vector<Raid> raids;
};

}  // namespace belfry::sim
