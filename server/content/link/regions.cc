#include "content/link/regions.h"

#include <absl/strings/str_format.h>

#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/strong_components.hpp>
#include <boost/property_map/property_map.hpp>
#include <utility>

#include "base/spelling.h"
#include "content/link/names.h"

namespace belfry::content {
namespace {

using Arcs = std::vector<std::pair<size_t, size_t>>;

// Numbers the strongly connected components. Tarjan's algorithm finishes one only after all that it
// leads to, so there is never a path from a lower number to a higher.
std::vector<uint32_t> StronglyConnectedComponents(size_t vertices, const Arcs& arcs) {
  const boost::compressed_sparse_row_graph<> graph(boost::edges_are_unsorted_multi_pass,
                                                   arcs.begin(), arcs.end(), vertices);
  std::vector<uint32_t> components(vertices);
  boost::strong_components(graph, boost::make_iterator_property_map(
                                      components.begin(), get(boost::vertex_index, graph)));
  return components;
}

void Join(size_t a, size_t b, Arcs& arcs) {
  arcs.emplace_back(a, b);
  arcs.emplace_back(b, a);
}

}  // namespace

Regions::Regions(const World& world) : world_(world), has_road_(world.markers.size()) {
  Arcs directed;
  Arcs undirected;
  Arcs between_spaces;
  for (const Road& road : world.roads) {
    directed.emplace_back(road.from, road.to);
    if (!road.one_way) directed.emplace_back(road.to, road.from);
    Join(road.from, road.to, undirected);
    Join(world.markers[road.from].at.space, world.markers[road.to].at.space, between_spaces);
    has_road_[road.from] = has_road_[road.to] = true;
  }
  space_components_ = StronglyConnectedComponents(world.spaces.size(), between_spaces);
  if (world.roads.empty()) {
    for (const Marker& marker : world.markers) regions_.push_back(marker.at.space);
    weak_components_ = regions_;
  } else {
    regions_ = StronglyConnectedComponents(world.markers.size(), directed);
    weak_components_ = StronglyConnectedComponents(world.markers.size(), undirected);
  }
}

std::string Regions::DescribeGap(MarkerIndex a, MarkerIndex b) const {
  // One-way roads may leave a way from the higher region to the lower, but never the other way.
  if (weak_components_[a] == weak_components_[b] && regions_[a] > regions_[b]) std::swap(a, b);
  return absl::StrFormat("no way from %s to %s: %s", base::Quoted(world_.markers[a].id),
                         base::Quoted(world_.markers[b].id), Cause(a, b));
}

std::string Regions::Cause(MarkerIndex from, MarkerIndex to) const {
  const SpaceIndex here = world_.markers[from].at.space;
  const SpaceIndex there = world_.markers[to].at.space;
  if (space_components_[here] != space_components_[there]) {
    return absl::StrFormat("no door joins %s to %s", DescribeSpace(world_.spaces[here]),
                           DescribeSpace(world_.spaces[there]));
  }
  if (weak_components_[from] == weak_components_[to])
    return "a one-way road between them runs the other way";
  for (const MarkerIndex marker : {to, from}) {
    if (!has_road_[marker])
      return "no road starts or ends at " + base::Quoted(world_.markers[marker].id);
  }
  return "no road joins them";
}

}  // namespace belfry::content
