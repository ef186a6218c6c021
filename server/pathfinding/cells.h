#pragma once

#include <cstdint>
#include <vector>

#include "pathfinding/layout.h"
#include "pathfinding/reachability.h"

namespace belfry::pathfinding {

using CellIndex = uint32_t;

// A Layout reduced to what decides whether there is a way. A cell is a part within which there
// always is one, whatever is closed. So there are about as many as there are ways that can close,
// and the cost of closing one does not follow the size of the map. Immutable.
class Cells {
 public:
  Cells() = default;
  Cells(const Layout& layout, WaySets& sets);

  // The cell of a marker as the end of a road.
  CellIndex OfMarker(NodeIndex marker) const { return of_marker_[marker]; }
  CellIndex OfGround(base::SpaceIndex space, ground::TriangleIndex triangle) const {
    return of_triangle_[space][triangle];
  }

  // Which cells lead to which, while these ways are closed.
  Reachability Without(const ClosedWays& closed) const;

 private:
  struct Passage {
    Arc arc;
    WaySet ways = WaySet::kEmpty;

    auto operator<=>(const Passage&) const = default;
  };

  void AddGround(const ground::Mesh& mesh, WaySets& sets, std::vector<CellIndex>& cells);
  void AddMarkers(const Layout& layout, WaySets& sets);
  void Join(CellIndex a, CellIndex b, WaySet ways);
  void MergeWhatNeverCloses();

  CellIndex count_ = 0;
  std::vector<CellIndex> of_marker_;
  std::vector<std::vector<CellIndex>> of_triangle_;  // By space.
  std::vector<Passage> passages_;
};

}  // namespace belfry::pathfinding
