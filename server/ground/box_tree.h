#pragma once

#include <absl/functional/function_ref.h>

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "ground/geometry.h"
#include "ground/outline.h"

namespace belfry::ground {

// An immutable R-tree of boxes, packed in Hilbert order. Searches report the boxes' indices.
class BoxTree {
 public:
  explicit BoxTree(std::span<const Box> boxes);

  // Calls `visit(index)` for each box that touches `area`.
  void Search(const Box& area, const auto& visit) const {
    const auto anywhere = [](const Box&) { return true; };
    if (!nodes_.empty()) Descend(nodes_.size() - 1, area, anywhere, visit);
  }

  // Calls `visit(index)` for each box that is within `margin` of a segment in x and in y.
  void SearchAlong(const auto& from, const auto& to, int32_t margin, const auto& visit) const {
    const auto meets_line = [&](const Box& tight) {
      const Box box = tight.Grown(margin);
      const bool rises = (to.x > from.x) == (to.y > from.y);
      const int64_t low = Turn(from, to, Corner{rises ? box.max_x : box.min_x, box.min_y});
      const int64_t high = Turn(from, to, Corner{rises ? box.min_x : box.max_x, box.max_y});
      return std::min(low, high) <= 0 && std::max(low, high) >= 0;
    };
    if (from.x == to.x || from.y == to.y) {
      Search(BoxOf(from, to).Grown(margin), visit);
    } else if (!nodes_.empty()) {
      Descend(nodes_.size() - 1, BoxOf(from, to).Grown(margin), meets_line, visit);
    }
  }

  // Calls `visit(index)` for the boxes in order of their distance from `point`, while its square is
  // at most `limit`. `visit` returns the new limit.
  void SearchOutwards(Corner point, int64_t limit,
                      absl::FunctionRef<int64_t(uint32_t)> visit) const;

 private:
  static constexpr size_t kFanOut = 8;

  // An array for each bound lets the compiler test all children at once.
  struct Node {
    std::array<int32_t, kFanOut> min_x, min_y, max_x, max_y;
    std::array<uint32_t, kFanOut> children;

    Box box(size_t i) const { return {min_x[i], min_y[i], max_x[i], max_y[i]}; }

    // A bit for each child that touches `area`.
    uint32_t Touching(const Box& area) const {
      static constexpr std::array<int32_t, kFanOut> kBits = {1, 2, 4, 8, 16, 32, 64, 128};
      int32_t mask = 0;
      for (size_t i = 0; i < kFanOut; ++i) {
        mask |= (min_x[i] <= area.max_x ? kBits[i] : 0) & (max_x[i] >= area.min_x ? -1 : 0) &
                (min_y[i] <= area.max_y ? -1 : 0) & (max_y[i] >= area.min_y ? -1 : 0);
      }
      return mask;
    }
  };

  void Descend(size_t index, const Box& area, const auto& keep, const auto& visit) const {
    const Node& node = nodes_[index];
    for (uint32_t mask = node.Touching(area); mask != 0; mask &= mask - 1) {
      const int i = std::countr_zero(mask);
      if (!keep(node.box(i))) continue;
      if (index < leaf_count_) {
        visit(node.children[i]);
      } else {
        Descend(node.children[i], area, keep, visit);
      }
    }
  }

  std::vector<Node> nodes_;  // The leaves first and the root last. Unused children are empty boxes.
  size_t leaf_count_ = 0;
};

}  // namespace belfry::ground
