#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "belfry/plan.h"
#include "belfry/types.h"

// The two ways to take NPCs off their timetables while the shard still walks them.
namespace belfry {

// When an order or a raid ends: at a time, or so long after its start. From a shard it is a time.
using Expiry = std::variant<std::monostate, GameTime, GameDuration>;

// Plans that some NPCs follow in place of their timetables. Of an NPC's orders the one with the
// highest priority holds, then the newest.
struct Order {
  std::string id;  // Empty, to be given one. An order replaces any other with its id.
  std::vector<std::string> npc_ids;
  std::vector<Plan> plans;        // Fallbacks: the first that can be carried out is used.
  std::optional<GameTime> start;  // When they should be there. Unset: they set off now.
  Expiry expiry;                  // Unset: it lasts until it is cancelled.
  int32_t priority = 0;
  bool hurry = false;  // With a start, only if walking would arrive after it.

  bool operator==(const Order&) const = default;
};

// A raid catches every NPC that is in its area or comes into it, and holds them until it ends. They
// end their talks and hurry: to the rally if their routine `defends`, and otherwise home.
struct Raid {
  std::string id;  // Empty, to be given one. A raid replaces any other with its id.
  Area area;
  std::optional<Place> rally;  // Unset: defenders go home too.
  Expiry expiry;               // Required.

  bool operator==(const Raid&) const = default;
};

}  // namespace belfry
