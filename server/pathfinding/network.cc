#include "pathfinding/network.h"

#include <algorithm>
#include <ranges>
#include <tuple>

namespace belfry::pathfinding {

std::variant<std::shared_ptr<const Network>, Network::TooOpen> Network::Build(
    const Layout& layout) {
  auto network = std::make_shared<Network>();
  for (const Position& marker : layout.markers) network->nodes_.push_back({marker});
  network->AddMeshes(layout);
  {
    SightLines lines;
    for (base::SpaceIndex space = 0; space < layout.meshes.size(); ++space) {
      const Visibility* visibility = network->VisibilityIn(space);
      if (visibility && !lines.Add(*visibility, network->nodes_, network->sets_))
        return TooOpen{space};
    }
    lines.DropDominated(network->nodes_);
    network->BuildGraphs(layout, lines);
  }
  for (NodeIndex index = 0; index < network->nodes_.size(); ++index) {
    if (network->nodes_[index].is_corner()) network->SortLinksOfCorner(index);
    if (network->nodes_[index].is_border_point()) network->SortLinksOfBorderPoint(index);
  }
  network->cells_ = Cells(layout, network->sets_);
  network->landmarks_ = Landmarks(network->landmark_graphs(), network->sets_);
  return network;
}

std::span<const Link> Network::LinksOnward(const base::Point& from, const Link& arrival) const {
  const Node& node = nodes_[arrival.to];
  const std::span<const Link> links = graph_[arrival.to];
  if (node.is_border_point()) {
    return node.IsOnCheaperSide(from, arrival.cost) ? links.subspan(node.first_links) : links;
  }
  if (!node.is_corner()) return links;
  const auto turn = [&](const Link& link) {
    return ground::Turn(from, node.position.point, nodes_[link.to].position.point);
  };
  if (node.IsOnAfterSide(from)) {
    const auto side = std::views::reverse(links.subspan(node.first_links));
    return {std::ranges::find_if(side, [&](const Link& link) { return turn(link) < 0; }).base(),
            links.end()};
  }
  return {links.begin(), std::ranges::find_if(links.first(node.first_links),
                                              [&](const Link& link) { return turn(link) > 0; })};
}

std::optional<uint32_t> Network::RoadOf(NodeIndex from, const Link& link) const {
  if (from >= roads_.owner_count()) return std::nullopt;
  const size_t place = &link - graph_[from].data();
  return place < roads_[from].size() ? std::optional(roads_[from][place]) : std::nullopt;
}

// A route passes through a marker only to take a road or a door there.
void Network::AddMeshes(const Layout& layout) {
  std::vector<bool> has_road(layout.markers.size());
  for (const Layout::Road& road : layout.roads) has_road[road.from] = has_road[road.to] = true;
  const Rows<NodeIndex> markers_in(layout.meshes.size(), [&](const auto& add) {
    for (NodeIndex marker = 0; marker < layout.markers.size(); ++marker) {
      const auto& [point, triangle] = layout.markers[marker];
      if (has_road[marker] && triangle != ground::kNoTriangle) add(point.space, marker);
    }
  });
  visibility_.resize(layout.meshes.size());
  for (base::SpaceIndex space = 0; space < layout.meshes.size(); ++space) {
    if (layout.meshes[space] == nullptr) continue;
    visibility_[space] =
        std::make_unique<Visibility>(layout.meshes[space], space, markers_in[space], nodes_, sets_);
  }
}

void Network::BuildGraphs(const Layout& layout, const SightLines& lines) {
  std::vector<Edge> roads;
  roads.reserve(layout.roads.size());
  for (const auto& [from, to, length, one_way, way] : layout.roads) {
    const auto cost = static_cast<uint32_t>(std::clamp<int64_t>(length, 1, kMaxLinkCost));
    roads.push_back({from, {to, cost, way ? sets_.Intern({*way}) : WaySet::kEmpty}});
  }
  const auto for_each_road_link = [&](const auto& visit) {
    for (uint32_t i = 0; i < roads.size(); ++i) {
      visit(roads[i].from, roads[i].link, i);
      if (!layout.roads[i].one_way) visit(roads[i].link.to, roads[i].reversed(), i);
    }
  };
  roads_ = Rows<uint32_t>(layout.markers.size(), [&](const auto& add) {
    for_each_road_link([&](NodeIndex from, const Link& /*link*/, uint32_t i) { add(from, i); });
  });
  graph_ = Graph(nodes_.size(), [&](const auto& add) {
    for_each_road_link([&](NodeIndex from, const Link& link, uint32_t /*i*/) { add(from, link); });
    for (const Edge& line : lines.two_way) {
      add(line.from, line.link);
      add(line.link.to, line.reversed());
    }
  });
  landmark_links_ = Graph(nodes_.size(), [&](const auto& add) {
    for (uint32_t i = 0; i < roads.size(); ++i) {
      if (layout.roads[i].one_way) add(roads[i].link.to, roads[i].reversed());
    }
    for (const Edge& line : lines.for_landmarks) add(line.from, line.link);
  });
}

// Anticlockwise, from one wall round to the other.
void Network::SortLinksOfCorner(NodeIndex index) {
  Node& node = nodes_[index];
  const auto end_of = [&](const Link& link) { return nodes_[link.to].position.point; };
  const auto is_earlier = [&](const Link& a, const Link& b) {
    const int64_t turn = ground::Turn(node.position.point, end_of(a), end_of(b));
    return turn != 0 ? turn > 0 : std::tie(a.to, a.ways) < std::tie(b.to, b.ways);
  };
  const std::span<Link> links = graph_[index];
  const auto before = std::ranges::partition(
      links, [&](const Link& link) { return node.IsOnAfterSide(end_of(link)); });
  node.first_links = links.size() - before.size();
  std::ranges::sort(links.first(node.first_links), is_earlier);
  std::ranges::sort(before, is_earlier);
}

void Network::SortLinksOfBorderPoint(NodeIndex index) {
  Node& node = nodes_[index];
  const std::span<Link> links = graph_[index];
  const auto costlier = std::ranges::stable_partition(links, [&](const Link& link) {
    return node.IsOnCheaperSide(nodes_[link.to].position.point, link.cost);
  });
  node.first_links = links.size() - costlier.size();
}

}  // namespace belfry::pathfinding
