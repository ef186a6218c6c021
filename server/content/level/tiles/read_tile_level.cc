#include "content/level/tiles/read_tile_level.h"

#include <algorithm>
#include <set>
#include <string>
#include <utility>

#include "base/spelling.h"
#include "content/json/fields.h"
#include "content/json/ids.h"
#include "content/json/read_condition.h"
#include "content/json/read_map.h"
#include "content/level/read_level.h"
#include "content/level/select/inventory.h"
#include "content/level/select/read_selector.h"

namespace belfry::content {
namespace {

constexpr size_t kMaxDoors = 100'000;
constexpr int64_t kMinTileMm = 10;
constexpr int64_t kMaxTileMm = 1'000'000;

Selectors ReadBlocked(const Fields& fields) {
  Selectors blocked = ReadSelectors(fields["blocked"]);
  for (const Value& layer : OneOrMany(fields["blocked_layers"])) {
    if (!layer.AsText()) continue;
    blocked.push_back({.where = layer.location(), .layers = ReadWildcards(layer)});
  }
  return blocked;
}

CostRule ReadCostRule(const Value& item) {
  const Fields fields = SelectorFields(item, "cost", {"cost"});
  return {ReadSelector(item, fields),
          ReadCost(fields.Required("cost")).value_or(ground::kUsualCost)};
}

void CheckPlaceholders(const WarpRule& warp, const Value& item) {
  std::set<std::string> known = {"map", "x", "y", "object"};
  if (warp.pattern) known.insert({"from_x", "from_y"});
  std::set<std::string> used;
  const auto add = [&](const Wildcard& value) {
    used.insert(value.placeholders().begin(), value.placeholders().end());
  };
  if (warp.pattern) add(*warp.pattern);
  for (const PropertyTest& test : warp.selector.properties) std::ranges::for_each(test.values, add);

  for (const std::string& name : used) {
    if (known.contains(name)) continue;
    return item.Error("unknown placeholder " + base::Quoted(name) + HintAmong(name, known));
  }
  if (!used.contains("object") && !(used.contains("x") && used.contains("y"))) {
    item.Error(R"(this warp does not say where it leads: it needs {x} and {y}, or {object}, as )"
               R"(in "properties": {"to": "{map},{x},{y}"})");
  } else if (warp.pattern && !(used.contains("from_x") && used.contains("from_y"))) {
    item.Error(R"(this "pattern" does not say where a warp is: it needs {from_x} and {from_y})");
  }
}

WarpRule ReadWarpRule(const Value& item) {
  WarpRule warp;
  if (item.Field("map_property").present() || item.Field("pattern").present()) {
    const Fields fields(item, "warp", {"map_property", "pattern", "when"});
    warp.selector.where = item.location();
    warp.map_property = ReadReference(fields.Required("map_property"));
    if (auto pattern = ReadReference(fields.Required("pattern"))) {
      warp.pattern = Wildcard::WithPlaceholders(*std::move(pattern));
    }
  } else {
    warp.selector = ReadSelector(item, SelectorFields(item, "warp", {"when"}), true);
  }
  warp.when = ReadCondition(item.Field("when"));
  if (!item.HasErrors()) CheckPlaceholders(warp, item);
  return warp;
}

DoorRule ReadDoorRule(const Value& item) {
  const Fields fields(item, "door",
                      {"map", "tile", "to_map", "to_tile", "one_way", "when", "data"});
  return {.map = ReadReference(fields["map"]),
          .tile = ReadTile(fields.Required("tile")).value_or(TileDraft()),
          .to_map = ReadReference(fields["to_map"]),
          .to_tile = ReadTile(fields.Required("to_tile")).value_or(TileDraft()),
          .road = {.where = item.location(),
                   .road = {.one_way = fields["one_way"].AsBool().value_or(false),
                            .data = fields["data"].AsData()},
                   .when = ReadCondition(fields["when"])}};
}

void ReadObjectSelectors(const Value& objects, TileRules& rules) {
  if (!objects.present()) return;
  const Fields fields(objects, R"("objects")", kObjectKindNames);
  for (size_t kind = 0; kind < rules.objects.size(); ++kind) {
    const Value selectors = fields[kObjectKindNames[kind]];
    if (selectors.present()) rules.objects[kind] = ReadSelectors(selectors);
  }
}

TileRules ReadTileRules(const Fields& fields) {
  TileRules rules{
      .maps = ReadWildcards(fields["maps"]),
      .main_map = ReadReference(fields["main_map"]),
      .blocked = ReadBlocked(fields),
      .floor = ReadSelectors(fields["floor"]),
      .tile_data = ReadSelectors(fields["tile_data"]),
      .qualifies_ids = fields["qualify_ids"].AsBool().value_or(false),
  };
  rules.tile_mm =
      static_cast<int32_t>(fields["tile_mm"].AsLength(kMinTileMm, kMaxTileMm).value_or(1000));
  const bool lists_walls = fields["blocked"].present() || fields["blocked_layers"].present();
  rules.needs_no_walls = !rules.floor.empty() || (lists_walls && rules.blocked.empty());
  for (const Value& item : OneOrMany(fields["costs"])) rules.costs.push_back(ReadCostRule(item));
  ReadObjectSelectors(fields["objects"], rules);
  for (const Value& item : OneOrMany(fields["warps"])) rules.warps.push_back(ReadWarpRule(item));
  for (const Value& item : fields["doors"].AsList(0, kMaxDoors))
    rules.doors.push_back(ReadDoorRule(item));
  return rules;
}

}  // namespace

LevelDraft ReadTileLevel(const Value& document) {
  const Fields fields(document, "level", {"kind",
                                          "id",
                                          "file",
                                          "folder",
                                          "maps",
                                          "main_map",
                                          "space",
                                          "zone",
                                          "tile_mm",
                                          "origin_mm",
                                          "agent_radius_mm",
                                          "blocked_layers",
                                          "blocked",
                                          "floor",
                                          "costs",
                                          "default_cost",
                                          "tile_data",
                                          "objects",
                                          "qualify_ids",
                                          "warps",
                                          "doors",
                                          "data"});
  LevelDraft level = ReadCommonLevelFields(document, fields);
  TileRules rules = ReadTileRules(fields);
  if (!document.HasErrors()) level.rules = std::move(rules);
  return level;
}

}  // namespace belfry::content
