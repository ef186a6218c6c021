#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "content/model/world.h"
#include "levels/tile_map.h"

// What there is to draw in a level's tile maps, as one list in drawing order.
namespace belfry::codec {

// A visible layer. Its items are its cells, then its objects, then its image.
struct PlacedLayer {
  const content::PlacedMap* placed;
  const levels::Layer* layer;
  size_t first;  // The index of its first item among the level's.
  size_t end;
};

std::vector<PlacedLayer> VisibleLayersOf(const content::Level& level);

// A tile, a picture of its own, or else a value of an IntGrid.
struct Drawable {
  const levels::Tileset* tileset = nullptr;
  uint32_t id = 0;  // Of the tile, or the value.
  const levels::Picture* picture = nullptr;
  const levels::Object* object = nullptr;  // Set if it is one.
  levels::Transform to_plane;              // From its pixels.
};

// `index` is among the level's items. Unset for an object that is hidden or has no picture.
std::optional<Drawable> DrawableAt(const PlacedLayer& where, size_t index);

// From the map's plane to the millimetres of its level's space.
levels::Transform PlaneToSpace(const content::PlacedMap& placed);

}  // namespace belfry::codec
