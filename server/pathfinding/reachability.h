#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace belfry::pathfinding {

using Arc = std::pair<uint32_t, uint32_t>;

// Numbers the strongly connected components. Tarjan's algorithm finishes one only after all that it
// leads to, so there is never a path from a lower number to a higher.
std::vector<uint32_t> StronglyConnectedComponents(size_t vertices, std::span<const Arc> arcs);

// Whether a directed graph has a path between two vertices. Not thread-safe: it caches answers.
class Reachability {
 public:
  Reachability(size_t vertices, std::span<const Arc> arcs);

  bool HasPath(uint32_t from, uint32_t to) {
    return components_[from] == components_[to] ||
           (components_[from] > components_[to] &&
            ComponentsLeadingTo(components_[to]).contains(components_[from]));
  }

 private:
  const absl::flat_hash_set<uint32_t>& ComponentsLeadingTo(uint32_t component);

  std::vector<uint32_t> components_;
  absl::flat_hash_map<uint32_t, std::vector<uint32_t>> arcs_into_;  // Between components.
  absl::flat_hash_map<uint32_t, absl::flat_hash_set<uint32_t>> leading_to_;
};

}  // namespace belfry::pathfinding
