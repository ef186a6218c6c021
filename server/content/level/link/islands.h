#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "content/level/level_draft.h"
#include "content/model/world.h"
#include "ground/mesh.h"
#include "levels/mesh/solids.h"

namespace belfry::content {

// The islands that lie inside a solid, as a bake leaves one in a tall box that stands on the floor.
// Only a baked level has any. An island is examined when it is first asked about.
class SealedIslands {
 public:
  // Both must outlive it.
  SealedIslands(const GroundDraft& ground, const ground::Mesh& mesh);

  bool Contains(uint32_t island);

  // From now on it counts as a room.
  void Exclude(uint32_t island) { is_sealed_[island] = false; }

 private:
  const GroundDraft& ground_;
  std::optional<levels::Solids> solids_;
  // By island, as is the next: its furthest points to the west, east, south and north.
  std::vector<std::array<ground::Vertex, 4>> extremes_;
  std::vector<std::optional<bool>> is_sealed_;
};

// Removes the islands that have none of the level's `markers` and are the top or the inside of a
// solid, and renumbers the markers' triangles. A walled yard stays, so that nobody who is left in
// it steps out through the wall.
void DropUnusedIslands(std::span<const MarkerIndex> markers, const GroundDraft& ground,
                       Level& level, World& world);

}  // namespace belfry::content
