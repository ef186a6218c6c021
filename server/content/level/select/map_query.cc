#include "content/level/select/map_query.h"

#include <absl/strings/match.h>

#include <algorithm>
#include <set>
#include <string>

#include "content/level/select/shapes.h"

namespace belfry::content {
namespace {

using levels::Layer;
using levels::Property;

// Text is not a number: some games mark a tile with any text, "0" too.
bool IsSwitchedOff(const Property& property) {
  if (property.kind == Property::Kind::kNumber || property.kind == Property::Kind::kObject) {
    return property.text == "0" || property.text == "-0";
  }
  return absl::EqualsIgnoreCase(property.text, "false");
}

bool HasValue(const Property& property, const Wildcards& values, Captures* captures) {
  if (values.empty()) return !IsSwitchedOff(property);
  return MatchesAny(values, property.text, captures) ||
         std::ranges::any_of(property.items, [&](const Property& item) {
           return HasValue(item, values, captures);
         });
}

const std::string& ClassOf(const levels::TileMap& map, const MapItem& item) {
  const levels::Tile* tile = item.tile ? FindTile(map, *item.tile) : nullptr;
  if (item.object != nullptr && !item.object->class_name.empty()) return item.object->class_name;
  return tile != nullptr && !tile->class_name.empty() ? tile->class_name : item.layer->class_name;
}

bool HasIntGridValue(const MapItem& item, const Wildcards& values) {
  if (!item.value) return false;
  if (MatchesAny(values, std::to_string(*item.value))) return true;
  const auto found = item.layer->value_definitions.find(*item.value);
  return found != item.layer->value_definitions.end() &&
         (MatchesAny(values, found->second.name) || MatchesAny(values, found->second.group));
}

// An IntGrid layer stands for its values, since the tiles that its rules paint spill over them.
bool PicksValues(const Selector& selector, const Layer& layer) {
  const bool asks_of_tiles = !selector.properties.empty() || !selector.tilesets.empty() ||
                             !selector.tile_ids.empty() || selector.collision_shapes;
  return layer.kind == Layer::Kind::kIntGrid && (!selector.int_grid.empty() || !asks_of_tiles);
}

}  // namespace

const Property* MapItem::Find(const PropertyTest& test, Captures* captures) const {
  for (const auto* list = properties.begin(); list != properties.end(); ++list) {
    if (*list == nullptr) continue;
    for (const Property& property : **list) {
      const auto overrides = [&](const levels::Properties* earlier) {
        return earlier != nullptr && FindProperty(*earlier, property.name) != nullptr;
      };
      if (MatchesAny(test.names, property.name) &&
          std::none_of(properties.begin(), list, overrides) &&
          HasValue(property, test.values, captures)) {
        return &property;
      }
    }
  }
  return nullptr;
}

MapQuery::MapQuery(const levels::TileMap& map, const Selectors& tile_data) : map_(&map) {
  for (const MapItem& lender : Objects(tile_data)) {
    Lend(lender);
    lenders_.push_back(lender.object);
  }
  std::ranges::sort(lenders_);
}

void MapQuery::Lend(const MapItem& lender) {
  const std::string name = FoldCase(lender.layer->name);
  for (const Layer& layer : map_->layers) {
    if (FoldCase(layer.name) != name) continue;
    const levels::Properties& given = lender.object->properties;
    for (const CellKey& cell : CellsUnder(*map_, layer, lender.object->shape)) {
      levels::Properties& properties = lent_[&layer][cell];
      properties.insert(properties.end(), given.begin(), given.end());
    }
  }
}

void MapQuery::ForEach(const Selector& selector,
                       absl::FunctionRef<void(const MapItem&)> visit) const {
  const std::vector<levels::Shape> covers = ShapesOf(*this, selector.except_under);
  for (const Layer& layer : map_->layers) {
    if (!IsOnLayer(selector, layer)) continue;
    for (const MapItem& object : ObjectsOf(layer)) {
      if (Passes(selector, object) && !IsUnder(*map_, object, covers)) visit(object);
    }
    if (!selector.names.empty()) continue;
    std::set<CellKey> covered;
    for (const levels::Shape& cover : covers) {
      for (const CellKey& cell : CellsUnder(*map_, layer, cover)) covered.insert(cell);
    }
    ForEachCell(layer, PicksValues(selector, layer), [&](const MapItem& cell) {
      if (Passes(selector, cell) && !covered.contains({cell.row, cell.column})) visit(cell);
    });
  }
}

std::vector<MapItem> MapQuery::Objects(const Selectors& selectors) const {
  std::vector<std::vector<levels::Shape>> covers;
  covers.reserve(selectors.size());
  for (const Selector& selector : selectors) {
    covers.push_back(ShapesOf(*this, selector.except_under));
  }
  const auto is_picked = [&](const MapItem& object) {
    for (size_t i = 0; i < selectors.size(); ++i) {
      if (Picks(selectors[i], object) && !IsUnder(*map_, object, covers[i])) return true;
    }
    return false;
  };
  std::vector<MapItem> picked;
  for (const Layer& layer : map_->layers) {
    for (const MapItem& object : ObjectsOf(layer)) {
      if (is_picked(object)) picked.push_back(object);
    }
  }
  return picked;
}

bool MapQuery::Picks(const Selector& selector, const MapItem& item) const {
  return Passes(selector, item) && IsOnLayer(selector, *item.layer);
}

// All but the layer and `except_under`.
bool MapQuery::Passes(const Selector& selector, const MapItem& item) const {
  const auto allows = [](const Wildcards& wildcards, const std::string& text) {
    return wildcards.empty() || MatchesAny(wildcards, text);
  };
  if (!selector.classes.empty() && !allows(selector.classes, ClassOf(*map_, item))) return false;
  if (!selector.names.empty() &&
      (item.object == nullptr || !allows(selector.names, item.object->name))) {
    return false;
  }
  if (!selector.int_grid.empty() && !HasIntGridValue(item, selector.int_grid)) return false;
  if (!selector.tilesets.empty() || !selector.tile_ids.empty() || selector.collision_shapes) {
    if (!item.tile || !allows(selector.tilesets, map_->tilesets[item.tile->tileset]->name) ||
        !allows(selector.tile_ids, std::to_string(item.tile->id))) {
      return false;
    }
  }
  const auto has = [&](const PropertyTest& test) { return item.Find(test) != nullptr; };
  const auto picks = [&](const Selector& exception) { return Picks(exception, item); };
  return std::ranges::all_of(selector.properties, has) &&
         std::ranges::none_of(selector.except, picks);
}

std::vector<MapItem> MapQuery::ObjectsOf(const Layer& layer) const {
  std::vector<MapItem> items;
  for (const levels::Object& object : layer.objects) {
    if (std::ranges::binary_search(lenders_, &object)) continue;
    items.push_back({.layer = &layer,
                     .object = &object,
                     .tile = object.tile,
                     .properties = {&object.properties, nullptr, &layer.properties}});
  }
  return items;
}

void MapQuery::ForEachCell(const Layer& layer, bool values,
                           absl::FunctionRef<void(const MapItem&)> visit) const {
  MapItem item{.layer = &layer, .properties = {nullptr, nullptr, &layer.properties}};
  if (values) {
    for (const levels::ValueCell& cell : layer.values) {
      item.column = cell.column;
      item.row = cell.row;
      item.value = cell.value;
      visit(item);
    }
    return;
  }
  const auto lent = lent_.find(&layer);
  for (const levels::Cell& cell : layer.cells) {
    item.column = cell.column;
    item.row = cell.row;
    item.tile = cell.tile;
    const levels::Tile* tile = FindTile(*map_, cell.tile);
    item.properties[1] = tile == nullptr ? nullptr : &tile->properties;
    if (lent != lent_.end()) {
      const auto own = lent->second.find({cell.row, cell.column});
      item.properties[0] = own == lent->second.end() ? nullptr : &own->second;
    }
    visit(item);
  }
}

bool IsOnLayer(const Selector& selector, const Layer& layer) {
  if (selector.layers.empty()) return true;
  return std::ranges::any_of(NamesOf(layer),
                             [&](const auto& name) { return MatchesAny(selector.layers, name); });
}

std::vector<std::string> NamesOf(const Layer& layer) {
  std::vector<std::string> names;
  std::string path;
  for (const std::string& group : layer.groups) {
    names.push_back(group);
    if (!path.empty()) names.push_back(path + group);
    path += group + "/";
  }
  names.push_back(layer.name);
  if (!path.empty()) names.push_back(path + layer.name);
  return names;
}

}  // namespace belfry::content
