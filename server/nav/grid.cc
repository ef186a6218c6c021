#include "nav/grid.h"

#include <algorithm>

#include "base/compact_containers.h"

namespace belfry::nav {
namespace {

// Cells are 65 m across on the first level and four times that on each next, so that those of the
// last hold any box.
constexpr int CellBits(int level) { return 16 + 2 * level; }

// Boxes are quantised to 128 steps a cell. A box may extend into the next cell, up to step 255.
constexpr int kStepsPerCell = 128;
constexpr int StepBits(int level) { return CellBits(level) - 7; }

int16_t ColumnOf(int64_t mm, int level) { return static_cast<int16_t>(mm >> CellBits(level)); }

}  // namespace

Grid::Key Grid::Cell::key() const {
  return Key{space} << 32 | Key{static_cast<uint16_t>(column)} << 16 | static_cast<uint16_t>(row);
}

// In steps from the cell's low corner.
Box Grid::Cell::Quantise(const Box& box) const {
  const auto steps = [&](int32_t mm, int16_t origin) {
    return (mm >> StepBits(level)) - origin * kStepsPerCell;
  };
  return {box.space, steps(box.min_x, column), steps(box.min_y, row), steps(box.max_x, column),
          steps(box.max_y, row)};
}

void Grid::Put(Id id, const Box& box) {
  if (id >= locations_.size()) locations_.resize(id + 1);
  Remove(id);
  const CellIndex index = FindOrAddCell(CellFor(box));
  std::vector<Item>& items = cells_[index].items;
  const Box steps = cells_[index].Quantise(box);
  locations_[id] = {index, static_cast<uint32_t>(items.size())};
  base::AppendWithSlowGrowth(
      items, {id, static_cast<uint8_t>(steps.min_x), static_cast<uint8_t>(steps.min_y),
              static_cast<uint8_t>(steps.max_x), static_cast<uint8_t>(steps.max_y)});
}

// Shrinks the cell, or each would keep the capacity of its largest crowd.
void Grid::Remove(Id id) {
  if (id >= locations_.size() || locations_[id].cell == kNone) return;
  const ItemLocation was = locations_[id];
  Cell& cell = cells_[was.cell];
  cell.items[was.item] = cell.items.back();
  locations_[cell.items.back().id] = was;
  locations_[id] = {};
  cell.items.pop_back();
  if (cell.items.size() <= cell.items.capacity() / 2) cell.items.shrink_to_fit();
  if (!cell.items.empty()) return;
  cells_on_[cell.level].erase(cell.key());
  free_cells_.push_back(was.cell);
}

std::optional<Box> Grid::BoxOf(Id id) const {
  if (id >= locations_.size() || locations_[id].cell == kNone) return std::nullopt;
  const Cell& cell = cells_[locations_[id].cell];
  const Item& item = cell.items[locations_[id].item];
  const auto mm = [&](int steps, int64_t origin) {
    return static_cast<int32_t>((origin * kStepsPerCell + steps) << StepBits(cell.level));
  };
  return Box{cell.space, mm(item.min_x, cell.column), mm(item.min_y, cell.row),
             mm(item.max_x + 1, cell.column) - 1, mm(item.max_y + 1, cell.row) - 1};
}

void Grid::ForEachOverlapping(const Box& box, absl::FunctionRef<void(Id)> visit) const {
  const auto visit_cell = [&](const Cell& cell) {
    if (cell.space != box.space) return;
    const Box steps = cell.Quantise(box);
    for (const auto& [id, min_x, min_y, max_x, max_y] : cell.items) {
      if (Overlap({box.space, min_x, min_y, max_x, max_y}, steps)) visit(id);
    }
  };
  for (int level = 0; level < kLevels; ++level) {
    const auto& cells = cells_on_[level];
    if (cells.empty()) continue;
    // A box is stored in the cell of its low corner and may extend into the next, hence the -1.
    const int left = ColumnOf(box.min_x, level) - 1;
    const int right = ColumnOf(box.max_x, level);
    const int bottom = ColumnOf(box.min_y, level) - 1;
    const int top = ColumnOf(box.max_y, level);
    if (int64_t{right - left + 1} * (top - bottom + 1) > std::ssize(cells)) {
      for (const auto& [key, index] : cells) visit_cell(cells_[index]);
      continue;
    }
    for (int column = left; column <= right; ++column) {
      for (int row = bottom; row <= top; ++row) {
        const Cell wanted{box.space, static_cast<int16_t>(column), static_cast<int16_t>(row)};
        const auto found = cells.find(wanted.key());
        if (found != cells.end()) visit_cell(cells_[found->second]);
      }
    }
  }
}

bool Grid::HasOverlapping(const Box& box) const {
  bool found = false;
  ForEachOverlapping(box, [&](Id /*id*/) { found = true; });
  return found;
}

Grid::Cell Grid::CellFor(const Box& box) const {
  const int64_t size = std::max(
      {int64_t{box.max_x} - box.min_x, int64_t{box.max_y} - box.min_y, int64_t{least_cell_mm_}});
  int level = 0;
  while (level < kLevels - 1 && size > int64_t{1} << CellBits(level)) ++level;
  return {box.space, ColumnOf(box.min_x, level), ColumnOf(box.min_y, level), level};
}

// Finds the cell, or adds it.
Grid::CellIndex Grid::FindOrAddCell(const Cell& cell) {
  const auto [found, is_new] = cells_on_[cell.level].try_emplace(cell.key(), cells_.size());
  if (!is_new) return found->second;
  if (free_cells_.empty()) {
    cells_.push_back(cell);
  } else {
    found->second = free_cells_.back();
    free_cells_.pop_back();
    cells_[found->second] = cell;
  }
  return found->second;
}

}  // namespace belfry::nav
