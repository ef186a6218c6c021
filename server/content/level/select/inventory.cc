#include "content/level/select/inventory.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include <algorithm>

#include "base/spelling.h"
#include "content/level/select/map_query.h"

namespace belfry::content {
namespace {

constexpr size_t kMaxListedNames = 12;

void AddNames(const levels::Properties& properties, std::set<std::string>& names) {
  for (const levels::Property& property : properties) names.insert(property.name);
}

void CheckNames(const Wildcards& wildcards, const std::set<std::string>& names, const char* noun,
                bool is_error, Report& report) {
  for (const Wildcard& wildcard : wildcards) {
    const auto matches = [&](const std::string& name) { return wildcard.Matches(name); };
    if (std::ranges::any_of(names, matches)) continue;
    const auto& [text, where] = wildcard.written();
    std::string message = absl::StrFormat("this level has no %s %s%s", noun, base::Quoted(text),
                                          HintAmong(text, names));
    is_error ? report.Add(where, std::move(message)) : report.Warn(where, std::move(message));
  }
}

}  // namespace

void Inventory::Add(const levels::TileMap& map) {
  for (const auto& tileset : map.tilesets) {
    tilesets.insert(tileset->name);
    for (const auto& [id, tile] : tileset->tiles) {
      classes.insert(tile.class_name);
      AddNames(tile.properties, properties);
    }
  }
  for (const levels::Layer& layer : map.layers) {
    for (std::string& name : NamesOf(layer)) layers.insert(std::move(name));
    classes.insert(layer.class_name);
    AddNames(layer.properties, properties);
    for (const auto& [number, value] : layer.value_definitions) {
      int_grid.insert({std::to_string(number), value.name, value.group});
    }
    for (const levels::Object& object : layer.objects) {
      classes.insert(object.class_name);
      object_names.insert(object.name);
      AddNames(object.properties, properties);
    }
  }
  for (auto* names : {&classes, &object_names, &tilesets, &int_grid}) names->erase("");
}

void Inventory::Check(const Selector& selector, bool is_vital, Report& report) const {
  CheckNames(selector.layers, layers, "layer", true, report);
  CheckNames(selector.classes, classes, "class", true, report);
  CheckNames(selector.tilesets, tilesets, "tileset", true, report);
  CheckNames(selector.int_grid, int_grid, "IntGrid value", true, report);
  CheckNames(selector.names, object_names, "object", is_vital, report);
  for (const PropertyTest& test : selector.properties) {
    CheckNames(test.names, properties, "property", is_vital, report);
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
