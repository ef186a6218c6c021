#include "pathfinding/cells.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "base/sorted_set.h"

namespace belfry::pathfinding {

Cells::Cells(const Layout& layout, WaySets& sets) : of_triangle_(layout.meshes.size()) {
  for (size_t space = 0; space < layout.meshes.size(); ++space) {
    if (layout.meshes[space]) AddGround(*layout.meshes[space], sets, of_triangle_[space]);
  }
  AddMarkers(layout, sets);
  for (const Layout::Road& road : layout.roads) {
    const WaySet ways = road.way ? sets.Intern({*road.way}) : WaySet::kEmpty;
    passages_.push_back({{of_marker_[road.from], of_marker_[road.to]}, ways});
    if (!road.one_way) passages_.push_back({{of_marker_[road.to], of_marker_[road.from]}, ways});
  }
  MergeWhatNeverCloses();
}

Reachability Cells::Without(const ClosedWays& closed) const {
  std::vector<Arc> open;
  for (const auto& [arc, ways] : passages_) {
    if (!closed.Block(ways)) open.push_back(arc);
  }
  return {count_, open};
}

// A flood fill gives a cell to each connected set of triangles that are in the same gates.
void Cells::AddGround(const ground::Mesh& mesh, WaySets& sets, std::vector<CellIndex>& cells) {
  constexpr CellIndex kNoCell = std::numeric_limits<CellIndex>::max();
  const std::span<const ground::Triangle> triangles = mesh.triangles();
  const auto gates_at = [&](ground::TriangleIndex triangle) {
    return sets.Intern(mesh.gate_sets()[triangles[triangle].gates]);
  };
  std::vector<ground::TriangleIndex> unexplored;
  const auto explore = [&](ground::TriangleIndex here, ground::TriangleIndex next) {
    if (next == ground::kNoTriangle || cells[next] == cells[here]) return;
    if (cells[next] != kNoCell) {
      Join(cells[here], cells[next], sets.Union(gates_at(here), gates_at(next)));
    } else if (triangles[next].gates == triangles[here].gates) {
      cells[next] = cells[here];
      unexplored.push_back(next);
    }
  };
  cells.assign(triangles.size(), kNoCell);
  for (ground::TriangleIndex first = 0; first < triangles.size(); ++first) {
    if (cells[first] != kNoCell) continue;
    cells[first] = count_++;
    for (unexplored = {first}; !unexplored.empty();) {
      const ground::TriangleIndex here = unexplored.back();
      unexplored.pop_back();
      for (const ground::TriangleIndex next : triangles[here].neighbours) explore(here, next);
    }
  }
}

void Cells::AddMarkers(const Layout& layout, WaySets& sets) {
  of_marker_.reserve(layout.markers.size());
  for (const auto& [point, triangle] : layout.markers) {
    of_marker_.push_back(count_++);
    if (triangle == ground::kNoTriangle) continue;
    const ground::Mesh& mesh = *layout.meshes[point.space];
    Join(of_marker_.back(), OfGround(point.space, triangle),
         sets.Intern(mesh.gate_sets()[mesh.triangles()[triangle].gates]));
  }
}

void Cells::Join(CellIndex a, CellIndex b, WaySet ways) {
  passages_.push_back({{a, b}, ways});
  passages_.push_back({{b, a}, ways});
}

void Cells::MergeWhatNeverCloses() {
  std::vector<Arc> lasting;
  for (const auto& [arc, ways] : passages_) {
    if (ways == WaySet::kEmpty) lasting.push_back(arc);
  }
  const std::vector<CellIndex> merged = StronglyConnectedComponents(count_, lasting);
  count_ = merged.empty() ? 0 : std::ranges::max(merged) + 1;
  for (CellIndex& cell : of_marker_) cell = merged[cell];
  for (std::vector<CellIndex>& cells : of_triangle_) {
    for (CellIndex& cell : cells) cell = merged[cell];
  }
  for (auto& [arc, ways] : passages_) arc = {merged[arc.first], merged[arc.second]};
  std::erase_if(passages_, [](const Passage& each) { return each.arc.first == each.arc.second; });
  passages_ = base::SortedSet(std::move(passages_));
  passages_.shrink_to_fit();
}

}  // namespace belfry::pathfinding
