#include "pathfinding/network.h"

#include <algorithm>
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
  network->cells_ = Cells(layout, network->sets_);
  network->landmarks_ = Landmarks(network->landmark_graphs(), network->sets_);
  return network;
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
  std::vector<Link> in_view;
  visibility.ForEachNode(nodes_, [&](NodeIndex from, const TriangleList& triangles) {
    const Node& eye = nodes_[from];
    in_view.clear();
    visibility.Look({eye.position.point, triangles}, nullptr, sets_, in_view);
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

}  // namespace belfry::pathfinding
