#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace belfry::pathfinding {

// The caller's number for a way that can close: a gate, a road or a door.
using WayIndex = uint32_t;

// A set of such ways, as an index into a WaySets.
enum class WaySet : uint32_t { kEmpty };

// Interns sets of ways, so that a link or a route names all that it crosses in four bytes.
class WaySets {
 public:
  WaySets() { Intern({}); }

  // The ways may be in any order, and may repeat.
  WaySet Intern(std::vector<WayIndex> ways);
  WaySet Union(WaySet a, WaySet b);
  WaySet Difference(WaySet many, WaySet few);

  // Sorted.
  std::span<const WayIndex> operator[](WaySet set) const { return sets_[static_cast<size_t>(set)]; }

  bool Intersect(WaySet few, WaySet many) const;

 private:
  std::vector<std::vector<WayIndex>> sets_;
  absl::flat_hash_map<std::vector<WayIndex>, WaySet> indices_;
  absl::flat_hash_map<std::pair<WaySet, WaySet>, WaySet> unions_;
};

// The ways that a search may not take.
struct ClosedWays {
  const WaySets& sets;
  WaySet closed = WaySet::kEmpty;

  bool Block(WaySet ways) const { return ways != WaySet::kEmpty && sets.Intersect(ways, closed); }
};

}  // namespace belfry::pathfinding
