#include "pathfinding/sight_lines.h"

#include <algorithm>
#include <array>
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

// A line as one of its ends has it.
struct Incident {
  Link link;
  uint32_t line = 0;
};

// Marks the lines from a node that cost more than two others do, by way of one of the two nearest
// nodes. `cost_by_detour` is scratch space, and holds kMaxLinkCost for every node before and after.
void MarkDominated(NodeIndex node, const Rows<Incident>& incident,
                   std::vector<uint32_t>& cost_by_detour, std::vector<bool>& is_dominated) {
  std::array<Link, 2> nearest;
  nearest.fill({.to = node, .cost = kMaxLinkCost});
  for (auto [link, line] : incident[node]) {
    for (Link& kept : nearest) {
      if (link.cost < kept.cost) std::swap(link, kept);
    }
  }
  for (const Link& step : nearest) {
    if (step.ways != WaySet::kEmpty) continue;
    for (const auto& [rest, line] : incident[step.to]) {
      if (rest.ways == WaySet::kEmpty) cost_by_detour[rest.to] = rest.cost;
    }
    for (const auto& [link, line] : incident[node]) {
      if (int64_t{step.cost} + cost_by_detour[link.to] < link.cost) is_dominated[line] = true;
    }
    for (const auto& [rest, line] : incident[step.to]) cost_by_detour[rest.to] = kMaxLinkCost;
  }
}

}  // namespace

bool SightLines::Add(const Visibility& visibility, std::span<const Node> nodes, WaySets& sets) {
  const auto count = [&] { return two_way.size() + for_landmarks.size(); };
  const size_t limit = count() + kMaxSightLines;
  Visibility::Buffers buffers;
  std::vector<Link> in_view;
  visibility.ForEachNode(nodes, [&](NodeIndex from, const TriangleList& triangles) {
    const Node& eye = nodes[from];
    in_view.clear();
    visibility.Look(eye.position.point, triangles, sets, buffers, in_view);
    std::erase_if(in_view, [&](const Link& link) {
      const Node& seen = nodes[link.to];
      if (!eye.IsTangent(seen.position.point)) return true;
      if (seen.IsTangent(eye.position.point)) return link.to <= from;
      for_landmarks.push_back({from, link});
      return true;
    });
    KeepCheapest(in_view);
    for (const Link& link : in_view) two_way.push_back({from, link});
    return count() <= limit;
  });
  return count() <= limit;
}

void SightLines::DropDominated(std::span<const Node> nodes) {
  if (std::ranges::none_of(nodes, &Node::is_border_point)) return;
  const Rows<Incident> incident(nodes.size(), [&](const auto& add) {
    for (uint32_t line = 0; line < two_way.size(); ++line) {
      add(two_way[line].from, {two_way[line].link, line});
      add(two_way[line].link.to, {two_way[line].reversed(), line});
    }
  });
  std::vector<uint32_t> cost_by_detour(nodes.size(), kMaxLinkCost);
  std::vector<bool> is_dominated(two_way.size());
  for (NodeIndex node = 0; node < nodes.size(); ++node) {
    if (nodes[node].is_border_point()) MarkDominated(node, incident, cost_by_detour, is_dominated);
  }
  std::erase_if(two_way, [&](const Edge& line) { return is_dominated[&line - two_way.data()]; });
}

}  // namespace belfry::pathfinding
