#include "pathfinding/network.h"

#include <algorithm>
#include <ranges>
#include <tuple>
#include <utility>

namespace belfry::pathfinding {
namespace {

// A line along the side of a triangle is seen from both sides of it.
void KeepCheapest(std::vector<Link>& links) {
  std::ranges::sort(links, {},
                    [](const Link& each) { return std::tuple(each.to, each.ways, each.cost); });
  const auto repeats = std::ranges::unique(
      links, {}, [](const Link& each) { return std::pair(each.to, each.ways); });
  links.erase(repeats.begin(), repeats.end());
}

}  // namespace

std::variant<std::shared_ptr<const Network>, Network::TooOpen> Network::Build(
    const Layout& layout) {
  const auto network = std::make_shared<Network>();
  for (const Position& marker : layout.markers) network->nodes_.push_back({marker});
  network->AddMeshes(layout);
  {
    SightLines lines;
    for (base::SpaceIndex space = 0; space < layout.meshes.size(); ++space) {
      const Visibility* visibility = network->VisibilityIn(space);
      if (visibility && !network->FindSightLines(*visibility, lines)) return TooOpen{space};
    }
    network->BuildGraphs(layout, lines);
  }
  network->SortLinksOfCorners();
  network->cells_ = Cells(layout, network->sets_);
  network->landmarks_ = Landmarks(network->landmark_graphs(), network->sets_);
  return network;
}

std::span<const Link> Network::LinksOnward(const base::Point& from, NodeIndex index) const {
  const Node& node = nodes_[index];
  const std::span<const Link> links = graph_[index];
  if (!node.is_corner()) return links;
  const auto turn = [&](const Link& link) {
    return ground::Turn(from, node.position.point, nodes_[link.to].position.point);
  };
  if (node.IsOnAfterSide(from)) {
    const auto side = std::views::reverse(links.subspan(node.links_after));
    return {std::ranges::find_if(side, [&](const Link& link) { return turn(link) < 0; }).base(),
            links.end()};
  }
  return {links.begin(), std::ranges::find_if(links.first(node.links_after),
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

// Returns false if there are too many.
bool Network::FindSightLines(const Visibility& visibility, SightLines& lines) {
  const auto count = [&] { return lines.two_way.size() + lines.for_landmarks.size(); };
  const size_t limit = count() + kMaxSightLines;
  Visibility::Buffers buffers;
  std::vector<Link> in_view;
  visibility.ForEachNode(nodes_, [&](NodeIndex from, const TriangleList& triangles) {
    const Node& eye = nodes_[from];
    in_view.clear();
    visibility.Look(eye.position.point, triangles, sets_, buffers, in_view);
    std::erase_if(in_view, [&](const Link& link) {
      const Node& seen = nodes_[link.to];
      if (!eye.IsTangent(seen.position.point)) return true;
      if (seen.IsTangent(eye.position.point)) return link.to <= from;
      lines.for_landmarks.push_back({from, link});
      return true;
    });
    KeepCheapest(in_view);
    for (const Link& link : in_view) lines.two_way.push_back({from, link});
    return count() <= limit;
  });
  return count() <= limit;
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
void Network::SortLinksOfCorners() {
  const auto end_of = [&](const Link& link) { return nodes_[link.to].position.point; };
  for (NodeIndex index = 0; index < nodes_.size(); ++index) {
    Node& node = nodes_[index];
    if (!node.is_corner()) continue;
    const auto is_earlier = [&](const Link& a, const Link& b) {
      const int64_t turn = ground::Turn(node.position.point, end_of(a), end_of(b));
      return turn != 0 ? turn > 0 : std::tie(a.to, a.ways) < std::tie(b.to, b.ways);
    };
    const std::span<Link> links = graph_[index];
    const auto before = std::ranges::partition(
        links, [&](const Link& link) { return node.IsOnAfterSide(end_of(link)); });
    node.links_after = links.size() - before.size();
    std::ranges::sort(links.first(node.links_after), is_earlier);
    std::ranges::sort(before, is_earlier);
  }
}

}  // namespace belfry::pathfinding
