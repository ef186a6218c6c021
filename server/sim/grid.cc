#include "sim/grid.h"

#include <algorithm>

namespace belfry::sim {
namespace {

// Cells are 65 m across on the first level and eight times that on each next, so that those of the
// last hold any box.
constexpr int CellBits(int level) { return 16 + 3 * level; }

int32_t ColumnOf(int64_t mm, int level) { return static_cast<int32_t>(mm >> CellBits(level)); }

}  // namespace

void Grid::Put(Id id, const Box& box) {
  if (id >= items_.size()) items_.resize(id + 1);
  Remove(id);
  const int level = LevelOf(box);
  Id& first = first_in_[level].try_emplace(CellOf(box, level), kNone).first->second;
  items_[id] = {.box = box, .next = first, .present = true};
  if (first != kNone) items_[first].previous = id;
  first = id;
  ++size_;
}

void Grid::Remove(Id id) {
  if (!BoxOf(id)) return;
  Item& item = items_[id];
  item.present = false;
  --size_;
  if (item.next != kNone) items_[item.next].previous = item.previous;
  if (item.previous != kNone) {
    items_[item.previous].next = item.next;
    return;
  }
  const int level = LevelOf(item.box);
  if (item.next == kNone) {
    first_in_[level].erase(CellOf(item.box, level));
  } else {
    first_in_[level][CellOf(item.box, level)] = item.next;
  }
}

std::optional<Box> Grid::BoxOf(Id id) const {
  if (id >= items_.size() || !items_[id].present) return std::nullopt;
  return items_[id].box;
}

void Grid::ForEachOverlapping(const Box& box, absl::FunctionRef<void(Id)> visit) const {
  const auto visit_cell = [&](Id first) {
    for (Id id = first; id != kNone; id = items_[id].next) {
      if (Overlap(items_[id].box, box)) visit(id);
    }
  };
  for (int level = 0; level < kLevels; ++level) {
    const auto& cells = first_in_[level];
    // A box is filed under its low corner and may reach into the next cell, hence the -1.
    const int32_t left = ColumnOf(box.min_x, level) - 1;
    const int32_t right = ColumnOf(box.max_x, level);
    const int32_t bottom = ColumnOf(box.min_y, level) - 1;
    const int32_t top = ColumnOf(box.max_y, level);
    if (int64_t{right - left + 1} * (top - bottom + 1) > std::ssize(cells)) {
      for (const auto& [cell, first] : cells) visit_cell(first);
      continue;
    }
    for (int32_t column = left; column <= right; ++column) {
      for (int32_t row = bottom; row <= top; ++row) {
        const auto found = cells.find(CellOf(box.space, column, row));
        if (found != cells.end()) visit_cell(found->second);
      }
    }
  }
}

int Grid::LevelOf(const Box& box) {
  const int64_t size = std::max(int64_t{box.max_x} - box.min_x, int64_t{box.max_y} - box.min_y);
  int level = 0;
  while (level < kLevels - 1 && size > int64_t{1} << CellBits(level)) ++level;
  return level;
}

Grid::Cell Grid::CellOf(SpaceIndex space, int32_t column, int32_t row) {
  return Cell{space} << 32 | Cell{static_cast<uint16_t>(column)} << 16 | static_cast<uint16_t>(row);
}

Grid::Cell Grid::CellOf(const Box& box, int level) {
  return CellOf(box.space, ColumnOf(box.min_x, level), ColumnOf(box.min_y, level));
}

}  // namespace belfry::sim
