#pragma once

#include <cstdint>
#include <limits>

#include "base/rows.h"
#include "pathfinding/way_sets.h"

namespace belfry::pathfinding {

using NodeIndex = uint32_t;

inline constexpr NodeIndex kNoNode = std::numeric_limits<NodeIndex>::max();

// Stands for the end of the route that is being searched for.
inline constexpr NodeIndex kGoal = kNoNode - 1;

inline constexpr uint32_t kMaxLinkCost = std::numeric_limits<uint32_t>::max();

// A directed edge.
struct Link {
  NodeIndex to = 0;
  uint32_t cost = 1;  // Millimetres at the usual cost. At least 1, so that no loop is free.
  WaySet ways = WaySet::kEmpty;  // It can be taken while all of these are open.
};

using base::Rows;

// The links that leave each node.
using Graph = Rows<Link>;

}  // namespace belfry::pathfinding
