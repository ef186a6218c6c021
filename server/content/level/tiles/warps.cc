#include "content/level/tiles/warps.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>

#include "base/spelling.h"
#include "content/level/editor_ids.h"
#include "content/level/select/inventory.h"
#include "content/level/select/shapes.h"
#include "content/level/tiles/editor_objects.h"

namespace belfry::content {
namespace {

constexpr size_t kMaxMapsInWarning = 8;

struct MapPoint {
  const OpenMap* open = nullptr;
  Point point;
};

std::optional<levels::Vec> CapturedTile(const Captures& captures, const std::string& prefix) {
  levels::Vec tile;
  const auto x = captures.find(prefix + "x");
  const auto y = captures.find(prefix + "y");
  if (x == captures.end() || y == captures.end() || !absl::SimpleAtod(x->second, &tile.x) ||
      !absl::SimpleAtod(y->second, &tile.y)) {
    return std::nullopt;
  }
  return tile;
}

class WarpImporter {
 public:
  WarpImporter(const OpenMaps& maps, bool has_all_maps, DoorEnds& door_ends, Report& report)
      : maps_(maps), has_all_maps_(has_all_maps), door_ends_(door_ends), report_(report) {
    for (const OpenMap& open : maps) by_name_.emplace(IdFrom(open.map->name, "map"), &open);
  }

  void Run() && {
    for (const std::span<const OpenMap> maps : ByLevel(maps_)) {
      for (const WarpRule& rule : maps.front().rules->warps) AddWarps(rule, maps);
      for (const DoorRule& rule : maps.front().rules->doors) AddDoor(rule, maps);
    }
  }

 private:
  // Of two maps with one name, that of the same level.
  const OpenMap* FindMap(std::string_view name, const LevelDraft* level) const {
    const auto [first, last] = by_name_.equal_range(SpaceIdOf(name));
    for (auto found = first; found != last; ++found) {
      if (found->second->level == level) return found->second;
    }
    return first == last ? nullptr : first->second;
  }

  void AddWarps(const WarpRule& rule, std::span<const OpenMap> maps) {
    warps_ = 0;
    absent_.clear();
    for (const OpenMap& open : maps) {
      if (rule.map_property && rule.pattern) {
        AddWarpsOfMap(rule, FindProperty(open.map->properties, rule.map_property->text),
                      *rule.pattern, open);
      } else {
        open.query.ForEach(rule.selector,
                           [&](const MapItem& item) { AddWarpOf(rule, item, open); });
      }
    }
    if (warps_ == 0 && !rule.map_property && !report_.has_errors()) {
      report_.Warn(rule.selector.where, "nothing in this level matches this warp", kLevel);
    }
    if (!absent_.empty() && has_all_maps_) WarnOfAbsentMaps(rule);
  }

  void AddWarpOf(const WarpRule& rule, const MapItem& item, const OpenMap& open) {
    Captures captures;
    for (const PropertyTest& test : rule.selector.properties) item.Find(test, &captures);
    AddWarp(rule, {&open, open.frame.PointAt(CentreOfItem(*open.map, item))}, captures,
            report_.Pin(item.object != nullptr ? item.object->where : item.layer->where));
  }

  void AddWarpsOfMap(const WarpRule& rule, const levels::Property* property,
                     const Wildcard& pattern, const OpenMap& open) {
    if (property == nullptr) return;
    const Location where = report_.Pin(open.map->where);
    std::string_view rest = property->text;
    while (rest.find_first_not_of(" \t\r\n") != std::string_view::npos) {
      Captures captures;
      const auto tile =
          pattern.Consume(rest, captures) ? CapturedTile(captures, "from_") : std::nullopt;
      if (!tile) {
        return report_.Warn(where,
                            absl::StrFormat("the property %s does not fit its warp's pattern from "
                                            "%s on, so that is left out",
                                            base::Quoted(property->name), base::Quoted(rest)),
                            kLevel);
      }
      AddWarp(rule, {&open, open.frame.CentreOfTile(*tile)}, captures, where);
    }
  }

  void AddWarp(const WarpRule& rule, const MapPoint& from, const Captures& captures,
               Location where) {
    ++warps_;
    const std::optional<MapPoint> to = Destination(*from.open, captures, where);
    if (!to) return;
    Name start{door_ends_.At(*from.open, from.point, MarkerOrigin::kWarpStart, where), where};
    Name end{door_ends_.At(*to->open, to->point, MarkerOrigin::kDoorEnd, where), where};
    // The first rule that picks a warp decides its `when`.
    if (!made_.emplace(start.text, end.text).second) return;
    ConditionDraft when = rule.when;
    const auto [first, second] = std::minmax(from.open->space, to->open->space);
    when.chance.doorway = first + " " + second;
    door_ends_.AddDoor({.where = where, .road = {.one_way = true}, .when = std::move(when)},
                       std::move(start), std::move(end));
  }

  std::optional<MapPoint> Destination(const OpenMap& from, const Captures& captures,
                                      Location where) {
    const OpenMap* open = &from;
    if (const auto name = captures.find("map"); name != captures.end()) {
      open = FindMap(name->second, from.level);
      if (open == nullptr) {
        absent_.insert(name->second);
        return std::nullopt;
      }
    }
    if (const auto tile = CapturedTile(captures, ""))
      return MapPoint{open, open->frame.CentreOfTile(*tile)};
    const auto object = captures.find("object");
    const std::string name = object == captures.end() ? "" : object->second;
    std::optional<MapPoint> found = FindObject(*open, name);
    if (!found) {
      report_.Warn(where, absl::StrFormat("this warp is left out, as %s has no object %s",
                                          base::Quoted(open->map->name), base::Quoted(name)));
    }
    return found;
  }

  // By its name in that map, or else by the editor's id in that file.
  std::optional<MapPoint> FindObject(const OpenMap& open, const std::string& name) {
    if (by_object_id_.empty()) IndexObjects();
    if (const auto found = by_object_name_.find({&open, FoldCase(name)});
        found != by_object_name_.end()) {
      return found->second;
    }
    const auto found = by_object_id_.find(ObjectKey(open, name));
    return found == by_object_id_.end() ? std::nullopt : std::optional(found->second);
  }

  void IndexObjects() {
    for (const OpenMap& open : maps_) {
      for (const MapItem& item : open.query.Objects({Selector()})) {
        const MapPoint at{&open, open.frame.PointAt(CentreOfItem(*open.map, item))};
        by_object_id_.emplace(ObjectKey(open, item.object->id), at);
        if (std::string name = FoldCase(NameOfObject(item)); !name.empty()) {
          by_object_name_.emplace(std::pair(&open, std::move(name)), at);
        }
      }
    }
  }

  void WarnOfAbsentMaps(const WarpRule& rule) {
    std::string names;
    size_t listed = 0;
    for (const std::string& name : absent_) {
      if (listed++ == kMaxMapsInWarning) {
        absl::StrAppend(&names, " and ", absent_.size() - kMaxMapsInWarning, " more");
        break;
      }
      absl::StrAppend(&names, names.empty() ? "" : ", ", base::Quoted(name));
    }
    report_.Warn(rule.selector.where, "warps to maps that no level has are left out: " + names,
                 kMissingMap);
  }

  const OpenMap* RequiredMap(const Name& name, const LevelDraft* level) {
    const OpenMap* open = FindMap(name.text, level);
    if (open != nullptr || !has_all_maps_) return open;
    std::set<std::string> names;
    for (const OpenMap& other : maps_) names.insert(other.map->name);
    report_.Add(name.where,
                "no level has a map " + base::Quoted(name.text) + HintAmong(name.text, names));
    return nullptr;
  }

  const OpenMap* StartMapOf(const DoorRule& rule, std::span<const OpenMap> maps) {
    const OpenMap& first = maps.front();
    if (rule.map) return RequiredMap(*rule.map, first.level);
    if (maps.size() == 1) return &first;
    const auto& main = first.rules->main_map;
    const OpenMap* open = main ? FindMap(main->text, first.level) : nullptr;
    if (open == nullptr) {
      report_.Add(rule.road.where, R"(this door needs "map", since its level has several)");
    }
    return open;
  }

  void AddDoor(const DoorRule& rule, std::span<const OpenMap> maps) {
    const OpenMap* from = StartMapOf(rule, maps);
    const OpenMap* to = rule.to_map ? RequiredMap(*rule.to_map, maps.front().level) : from;
    if (from == nullptr || to == nullptr) return;
    const auto end = [&](const OpenMap& open, const TileDraft& tile, MarkerOrigin origin) {
      const Point point = open.frame.CentreOfTile({tile.column, tile.row});
      return Name{door_ends_.At(open, point, origin, tile.where), tile.where};
    };
    Name start = end(*from, rule.tile,
                     rule.road.road.one_way ? MarkerOrigin::kWarpStart : MarkerOrigin::kDoorEnd);
    Name finish = end(*to, rule.to_tile, MarkerOrigin::kDoorEnd);
    if (start.text == finish.text) report_.Add(rule.road.where, "this door ends where it starts");
    door_ends_.AddDoor(rule.road, std::move(start), std::move(finish));
  }

  const OpenMaps& maps_;
  bool has_all_maps_;
  DoorEnds& door_ends_;
  Report& report_;
  std::multimap<std::string, const OpenMap*> by_name_;
  std::map<std::pair<std::string, std::string>, MapPoint> by_object_id_;  // By ObjectKey.
  std::map<std::pair<const OpenMap*, std::string>, MapPoint> by_object_name_;
  std::set<std::pair<std::string, std::string>> made_;  // The ids of each warp's ends.

  // Of the rule in hand.
  size_t warps_ = 0;
  std::set<std::string> absent_;
};

}  // namespace

void AddWarpsAndDoors(const OpenMaps& maps, bool has_all_maps, DoorEnds& door_ends,
                      Report& report) {
  WarpImporter(maps, has_all_maps, door_ends, report).Run();
}

}  // namespace belfry::content
