#pragma once

#include <absl/functional/function_ref.h>

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "content/level/select/selector.h"
#include "levels/tile_map.h"

namespace belfry::content {

// A tile, an IntGrid cell or an object, as selectors see it.
struct MapItem {
  const levels::Layer* layer = nullptr;
  const levels::Object* object = nullptr;  // Null for a cell.
  int32_t column = 0;
  int32_t row = 0;
  std::optional<levels::TileRef> tile;
  std::optional<int32_t> value;
  // Its own or those lent to it, its tile's and its layer's. The first with a name applies.
  std::array<const levels::Properties*, 3> properties{};

  // The first property that passes, or null.
  const levels::Property* Find(const PropertyTest& test, Captures* captures = nullptr) const;
};

// Applies selectors to one map.
class MapQuery {
 public:
  // The objects that `tile_data` picks lend their properties to tiles. `map` must outlive it.
  MapQuery(const levels::TileMap& map, const Selectors& tile_data);

  const levels::TileMap& map() const { return *map_; }

  // Each item that it picks, by layer. Cells come in order of row and then column.
  void ForEach(const Selector& selector, absl::FunctionRef<void(const MapItem&)> visit) const;

  // The objects that any of them picks, each once, in the map's order.
  std::vector<MapItem> Objects(const Selectors& selectors) const;

  // Whether it picks `item`, but for its `except_under`.
  bool Picks(const Selector& selector, const MapItem& item) const;

 private:
  using CellKey = std::pair<int32_t, int32_t>;  // Row and column.

  bool Passes(const Selector& selector, const MapItem& item) const;
  std::vector<MapItem> ObjectsOf(const levels::Layer& layer) const;
  void ForEachCell(const levels::Layer& layer, bool values,
                   absl::FunctionRef<void(const MapItem&)> visit) const;
  void Lend(const MapItem& lender);

  const levels::TileMap* map_;
  std::map<const levels::Layer*, std::map<CellKey, levels::Properties>> lent_;
  std::vector<const levels::Object*> lenders_;  // Sorted.
};

bool IsOnLayer(const Selector& selector, const levels::Layer& layer);

// The names by which a selector can pick a layer: its own, its groups', and their paths.
std::vector<std::string> NamesOf(const levels::Layer& layer);

}  // namespace belfry::content
