#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/functional/function_ref.h>

#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "sim/geometry.h"

namespace belfry::sim {

// Finds which of many boxes overlap another. Each box is in one cell, on the finest level whose
// cells are as large as it is, so moving one costs the same whether it is a point or a long walk.
// Ids should be small: memory grows with the largest.
class Grid {
 public:
  using Id = uint32_t;

  void Put(Id id, const Box& box);
  void Remove(Id id);

  bool empty() const { return size_ == 0; }
  std::optional<Box> BoxOf(Id id) const;

  // `visit` must not change the grid.
  void ForEachOverlapping(const Box& box, absl::FunctionRef<void(Id)> visit) const;

 private:
  static constexpr Id kNone = std::numeric_limits<Id>::max();
  static constexpr int kLevels = 6;

  // The items of a cell form a list.
  struct Item {
    Box box;
    Id previous = kNone;
    Id next = kNone;
    bool present = false;
  };
  using Cell = uint64_t;

  static int LevelOf(const Box& box);
  static Cell CellOf(SpaceIndex space, int32_t column, int32_t row);
  static Cell CellOf(const Box& box, int level);

  std::vector<Item> items_;
  std::array<absl::flat_hash_map<Cell, Id>, kLevels> first_in_;
  size_t size_ = 0;
};

}  // namespace belfry::sim
