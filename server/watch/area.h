#pragma once

#include <optional>
#include <variant>
#include <vector>

#include "sim/geometry.h"

namespace belfry::watch {

struct Circle {
  sim::Point center;
  int32_t radius_mm = 0;
};

struct NamedNpcs {
  std::vector<sim::NpcIndex> sorted;
};

struct Everything {};

// Which NPCs a watcher wants.
using Area = std::variant<Circle, sim::Box, NamedNpcs, Everything>;

// Whether the NPC belongs in view. One that is in view already leaves only some way beyond the
// edge, so that a player who shuffles about does not make it flicker.
bool Includes(const Area& area, sim::NpcIndex npc, const sim::Point& position, bool in_view);

// The ground outside which no NPC is in view. Unset if position does not matter.
std::optional<sim::Box> Bounds(const Area& area);

}  // namespace belfry::watch
