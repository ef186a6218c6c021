#include "pathfinding/reachability.h"

#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/strong_components.hpp>

namespace belfry::pathfinding {

std::vector<uint32_t> StronglyConnectedComponents(size_t vertices, std::span<const Arc> arcs) {
  const boost::compressed_sparse_row_graph<> graph(boost::edges_are_unsorted_multi_pass,
                                                   arcs.begin(), arcs.end(), vertices);
  std::vector<uint32_t> components(vertices);
  boost::strong_components(graph, boost::make_iterator_property_map(
                                      components.begin(), get(boost::vertex_index, graph)));
  return components;
}

Reachability::Reachability(size_t vertices, std::span<const Arc> arcs)
    : components_(StronglyConnectedComponents(vertices, arcs)) {
  for (const auto& [from, to] : arcs) {
    if (components_[from] != components_[to]) {
      arcs_into_[components_[to]].push_back(components_[from]);
    }
  }
}

const absl::flat_hash_set<uint32_t>& Reachability::ComponentsLeadingTo(uint32_t component) {
  const auto [known, is_new] = leading_to_.try_emplace(component);
  absl::flat_hash_set<uint32_t>& found = known->second;
  if (!is_new) return found;
  for (std::vector<uint32_t> unexplored = {component}; !unexplored.empty();) {
    const auto into = arcs_into_.find(unexplored.back());
    unexplored.pop_back();
    if (into == arcs_into_.end()) continue;
    for (const uint32_t from : into->second) {
      if (found.insert(from).second) unexplored.push_back(from);
    }
  }
  return found;
}

}  // namespace belfry::pathfinding
