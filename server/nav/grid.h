#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/functional/function_ref.h>

#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "nav/geometry.h"

namespace belfry::nav {

// A spatial index for box overlap queries: a hierarchical spatial hash, or loose grid. Each box is
// in one cell, on the finest level whose cells are as large as it is, so moving one costs the same
// whether it is a point or a long walk. A box is quantised to four bytes, rounded outwards by up to
// half a metre or a thirtieth of its size. Ids should be small: memory grows with the largest.
class Grid {
 public:
  using Id = uint32_t;

  // Larger cells suit sparse boxes, but quantise them more coarsely.
  explicit Grid(int32_t least_cell_mm = 0) : least_cell_mm_(least_cell_mm) {}

  void Reserve(size_t ids) { locations_.reserve(ids); }
  void Put(Id id, const Box& box);
  void Remove(Id id);

  bool empty() const { return cells_.size() == free_cells_.size(); }
  std::optional<Box> BoxOf(Id id) const;

  // `visit` must not change the grid.
  void ForEachOverlapping(const Box& box, absl::FunctionRef<void(Id)> visit) const;
  bool HasOverlapping(const Box& box) const;

 private:
  using CellIndex = uint32_t;
  using Key = uint64_t;

  static constexpr uint32_t kNone = std::numeric_limits<uint32_t>::max();
  static constexpr int kLevels = 9;

  struct Item {
    Id id;
    uint8_t min_x;  // In steps from the cell's low corner.
    uint8_t min_y;
    uint8_t max_x;
    uint8_t max_y;
  };

  struct Cell {
    SpaceIndex space = 0;
    int16_t column = 0;
    int16_t row = 0;
    int level = 0;
    std::vector<Item> items;

    Key key() const;
    Box Quantise(const Box& box) const;
  };

  struct ItemLocation {
    CellIndex cell = kNone;
    uint32_t item = 0;
  };

  Cell CellFor(const Box& box) const;
  CellIndex FindOrAddCell(const Cell& cell);

  int32_t least_cell_mm_;
  std::vector<ItemLocation> locations_;
  std::vector<Cell> cells_;
  std::vector<CellIndex> free_cells_;
  std::array<absl::flat_hash_map<Key, CellIndex>, kLevels> cells_on_;
};

}  // namespace belfry::nav
