#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sim/area.h"
#include "sim/types.h"

// What the game sets, in terms of one World's indices.
namespace belfry::sim {

// Tells orders and raids apart for good, and is greater for a newer one.
using Serial = int64_t;

struct Order {
  std::string id;
  Serial serial = 0;
  std::vector<std::string> npc_ids;  // Sorted. They need not exist.
  std::vector<Plan> plans;
  GameTime given;
  std::optional<GameTime> start;  // Unset for an order for now.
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

// An NPC that is not of the content. It is no crowd.
using Newcomer = content::Character;

struct Directions {
  std::vector<FlagIndex> flags_on;
  absl::flat_hash_map<MarkerIndex, std::vector<std::string>> animals;
  std::vector<std::shared_ptr<const Newcomer>> spawned;  // None has the id of one of the content.
  absl::flat_hash_set<std::string> removed;              // Of the content.
  std::vector<Order> orders;
  std::vector<Raid> raids;
};

}  // namespace belfry::sim
