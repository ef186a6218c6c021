#include "content/level/select/inventory.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>

#include <algorithm>

#include "base/spelling.h"
#include "base/utf8.h"
#include "content/level/select/map_query.h"

namespace belfry::content {
namespace {

constexpr size_t kMaxListedNames = 12;

void AddValues(const levels::Property& property, std::set<std::string>& values) {
  if (property.items.empty()) values.insert(property.text);
  for (const levels::Property& item : property.items) AddValues(item, values);
}

void AddProperties(const levels::Properties& properties, Inventory& inventory) {
  for (const levels::Property& property : properties) {
    inventory.properties.insert(property.name);
    AddValues(property, inventory.values[property.name]);
  }
}

bool MatchesSome(const Wildcard& wildcard, const std::set<std::string>& names) {
  return std::ranges::any_of(names, [&](const auto& name) { return wildcard.Matches(name); });
}

// A list may well have values that are not in use yet, so it is an error only if it has no other.
bool IsAnyAmong(const Wildcards& wildcards, const std::set<std::string>& names) {
  return std::ranges::any_of(wildcards, [&](const auto& one) { return MatchesSome(one, names); });
}

void CheckNames(const Wildcards& wildcards, const std::set<std::string>& names,
                const std::string& noun, bool is_error, Report& report) {
  for (const Wildcard& wildcard : wildcards) {
    if (MatchesSome(wildcard, names)) continue;
    const auto& [text, where] = wildcard.written();
    std::string message = absl::StrFormat("this level has no %s %s%s", noun, base::Quoted(text),
                                          HintAmong(text, names));
    is_error ? report.Add(where, std::move(message)) : report.Warn(where, std::move(message));
  }
}

void CheckLayers(const Wildcards& wanted, const Inventory& inventory, Report& report) {
  for (const Wildcard& layer : wanted) {
    if (MatchesSome(layer, inventory.layers) || !MatchesSome(layer, inventory.image_layers)) {
      CheckNames({layer}, inventory.layers, "layer", true, report);
      continue;
    }
    report.Add(layer.written().where,
               base::Quoted(layer.written().text) +
                   " is an image layer, and pictures are not read; name a layer of tiles or of "
                   "objects" +
                   HintAmong(layer.written().text, inventory.layers));
  }
}

void CheckProperty(const PropertyTest& test, const Inventory& inventory, bool is_vital,
                   Report& report) {
  CheckNames(test.names, inventory.properties, "property", is_vital, report);
  const auto captures = [](const Wildcard& value) { return !value.placeholders().empty(); };
  if (test.values.empty() || std::ranges::any_of(test.values, captures)) return;
  std::set<std::string> values;
  for (const auto& [name, own] : inventory.values) {
    if (MatchesAny(test.names, name)) values.insert(own.begin(), own.end());
  }
  if (values.empty()) return;
  CheckNames(test.values, values,
             base::Quoted(test.names.front().written().text) + " with the value",
             is_vital && !IsAnyAmong(test.values, values), report);
}

// Of the tiles that are placed on the selector's layers and come from its tilesets.
std::set<uint32_t> PlacedTileIds(const Selector& selector, const levels::TileMap& map) {
  std::vector<bool> is_wanted;
  is_wanted.reserve(map.tilesets.size());
  for (const auto& tileset : map.tilesets) {
    is_wanted.push_back(selector.tilesets.empty() || MatchesAny(selector.tilesets, tileset->name));
  }
  std::set<uint32_t> ids;
  for (const levels::Layer& layer : map.layers) {
    if (!IsOnLayer(selector, layer)) continue;
    for (const levels::Cell& cell : layer.cells) {
      if (is_wanted[cell.tile.tileset]) ids.insert(cell.tile.id);
    }
    for (const levels::Object& object : layer.objects) {
      if (object.tile && is_wanted[object.tile->tileset]) ids.insert(object.tile->id);
    }
  }
  return ids;
}

void CheckTileIds(const Selector& selector, const Inventory& inventory, bool is_vital,
                  Report& report) {
  if (selector.tile_ids.empty()) return;
  std::set<uint32_t> ids;
  for (const levels::TileMap* map : inventory.maps) ids.merge(PlacedTileIds(selector, *map));
  const auto is_named = [&](uint32_t id) {
    return MatchesAny(selector.tile_ids, std::to_string(id));
  };
  if (ids.empty() || std::ranges::any_of(ids, is_named)) return;
  std::vector<uint32_t> listed(ids.begin(), ids.end());
  listed.resize(std::min(listed.size(), kMaxListedNames));
  const auto& [text, where] = selector.tile_ids.front().written();
  std::string message = absl::StrFormat(
      "no tile with the id %s is placed in this level (the ids are %s%s); ids count from 0 in each "
      "tileset",
      base::Printable(text), absl::StrJoin(listed, ", "),
      listed.size() < ids.size() ? " and more" : "");
  is_vital ? report.Add(where, std::move(message)) : report.Warn(where, std::move(message));
}

}  // namespace

void Inventory::Add(const levels::TileMap& map) {
  maps.push_back(&map);
  for (const auto& tileset : map.tilesets) {
    tilesets.insert(tileset->name);
    for (const auto& [id, tile] : tileset->tiles) {
      classes.insert(tile.class_name);
      AddProperties(tile.properties, *this);
      if (!tile.collisions.empty()) has_collision_shapes = true;
    }
  }
  for (const levels::Layer& layer : map.layers) {
    auto& names = layer.kind == levels::Layer::Kind::kImage ? image_layers : layers;
    for (std::string& name : NamesOf(layer)) names.insert(std::move(name));
    classes.insert(layer.class_name);
    AddProperties(layer.properties, *this);
    for (const auto& [number, value] : layer.value_definitions) {
      int_grid.insert({std::to_string(number), value.name, value.group});
    }
    for (const levels::Object& object : layer.objects) {
      classes.insert(object.class_name);
      object_names.insert(object.name);
      AddProperties(object.properties, *this);
    }
  }
  for (auto* names : {&classes, &object_names, &tilesets, &int_grid}) names->erase("");
}

void Inventory::Check(const Selector& selector, bool is_vital, Report& report) const {
  CheckLayers(selector.layers, *this, report);
  CheckNames(selector.classes, classes, "class", true, report);
  CheckNames(selector.tilesets, tilesets, "tileset", true, report);
  CheckNames(selector.int_grid, int_grid, "IntGrid value", true, report);
  CheckNames(selector.names, object_names, "object", is_vital, report);
  for (const PropertyTest& test : selector.properties) CheckProperty(test, *this, is_vital, report);
  CheckTileIds(selector, *this, is_vital, report);
  if (selector.collision_shapes && !has_collision_shapes) {
    report.Add(selector.where,
               "no tile of this level has a collision shape; draw them in Tiled's collision "
               R"(editor, or pick whole tiles by "layer" or "property")");
  }
  for (const Selector& other : selector.except) Check(other, false, report);
  for (const Selector& other : selector.except_under) Check(other, false, report);
}

std::string HintAmong(const std::string& wrong, const std::set<std::string>& names) {
  base::NearestName nearest(wrong);
  for (const std::string& name : names) nearest.Consider(name);
  if (!nearest.nearest().empty() || names.empty()) return nearest.Hint();
  std::string list;
  size_t listed = 0;
  for (const std::string& name : names) {
    if (listed++ == kMaxListedNames) return absl::StrCat(" (there are ", list, " and more)");
    absl::StrAppend(&list, list.empty() ? "" : ", ", base::Quoted(name));
  }
  return absl::StrCat(names.size() == 1 ? " (there is only " : " (there are ", list, ")");
}

}  // namespace belfry::content
