#include "ground/box_tree.h"

#include <algorithm>
#include <functional>
#include <queue>
#include <tuple>
#include <utility>

namespace belfry::ground {
namespace {

int64_t SquaredDistanceToBox(Corner point, const Box& box) {
  const Corner nearest = {std::clamp(point.x, box.min_x, box.max_x),
                          std::clamp(point.y, box.min_y, box.max_y)};
  return Dot(point, nearest, nearest);
}

}  // namespace

BoxTree::BoxTree(std::span<const Box> boxes) : leaf_count_((boxes.size() + kFanOut - 1) / kFanOut) {
  using Child = std::pair<Box, uint32_t>;
  std::vector<Child> level;
  level.reserve(boxes.size());
  for (const uint32_t index : HilbertOrder(boxes)) level.emplace_back(boxes[index], index);
  while (level.size() > (nodes_.empty() ? 0 : 1)) {
    std::vector<Child> parents;
    for (size_t first = 0; first < level.size(); first += kFanOut) {
      Box& bounds = parents.emplace_back(Box(), nodes_.size()).first;
      Node& node = nodes_.emplace_back();
      for (size_t i = 0; i < kFanOut; ++i) {
        const auto [box, index] = first + i < level.size() ? level[first + i] : Child();
        node.min_x[i] = box.min_x;
        node.min_y[i] = box.min_y;
        node.max_x[i] = box.max_x;
        node.max_y[i] = box.max_y;
        node.children[i] = index;
        bounds.Merge(box);
      }
    }
    level = std::move(parents);
  }
}

void BoxTree::SearchOutwards(Corner point, int64_t limit,
                             absl::FunctionRef<int64_t(uint32_t)> visit) const {
  using Entry = std::tuple<int64_t, bool, uint32_t>;  // Squared distance, is a node, index.
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
  if (!nodes_.empty()) queue.emplace(0, true, nodes_.size() - 1);
  while (!queue.empty() && std::get<0>(queue.top()) <= limit) {
    const auto [distance, is_node, index] = queue.top();
    queue.pop();
    if (!is_node) {
      limit = visit(index);
      continue;
    }
    const Node& node = nodes_[index];
    for (size_t i = 0; i < kFanOut && node.min_x[i] <= node.max_x[i]; ++i) {
      const int64_t to_child = SquaredDistanceToBox(point, node.box(i));
      if (to_child <= limit) queue.emplace(to_child, index >= leaf_count_, node.children[i]);
    }
  }
}

}  // namespace belfry::ground
