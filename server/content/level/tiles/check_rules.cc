#include "content/level/tiles/check_rules.h"

#include <absl/strings/str_format.h>

#include <algorithm>
#include <iterator>
#include <set>
#include <string>
#include <vector>

#include "base/spelling.h"
#include "content/level/select/inventory.h"
#include "content/level/select/missing_files.h"
#include "content/level/tiles/editor_objects.h"

namespace belfry::content {
namespace {

class RuleChecker {
 public:
  RuleChecker(std::span<const OpenMap> maps, Report& report) : maps_(maps), report_(report) {
    for (const OpenMap& open : maps) inventory_.Add(*open.map);
  }

  // A vital selector decides where the walls are.
  void Check(const Selector& selector, bool is_vital) {
    if (!RefuseMissingFiles(selector, true)) inventory_.Check(selector, is_vital, report_);
    if (!is_vital) return;
    for (const Wildcard& layer : selector.layers) WarnOfOtherSpellings(layer);
  }

  void CheckForObjects(const Selectors& selectors) {
    for (const Selector& selector : selectors) {
      if (!RefuseMissingFiles(selector, false)) inventory_.Check(selector, false, report_);
    }
  }

  // For a kind of object that the level leaves to its class.
  void CheckUsualClass(ObjectKind kind) {
    for (const OpenMap& open : maps_) {
      for (const Selector& selector : SelectorsOfKind(*open.rules, kind)) {
        const levels::Error* missing = MissingFileFor(*open.map, selector, false);
        if (missing == nullptr || !reported_.insert(missing->message).second) continue;
        report_.Add(report_.Pin(missing->where),
                    missing->message +
                        ", so it is not known whether an object that uses it is a marker, seat, "
                        "room, door or gate, or what properties it has; restore the file");
      }
    }
  }

 private:
  bool RefuseMissingFiles(const Selector& selector, bool with_cells) {
    bool any = false;
    for (const OpenMap& open : maps_) {
      const levels::Error* missing = MissingFileFor(*open.map, selector, with_cells);
      any = any || missing != nullptr;
      if (missing == nullptr || !reported_.insert(missing->message).second) continue;
      report_.Add(selector.where,
                  absl::StrFormat("it is not known what this picks, since %s (%s); restore the "
                                  R"(file, or name a "layer" that does not use it)",
                                  missing->message, report_.Describe(report_.Pin(missing->where))));
    }
    return any;
  }

  // One map of a folder may have "Wall" where the others have "Walls".
  void WarnOfOtherSpellings(const Wildcard& wanted) {
    std::set<std::string> beside_it;
    std::vector<const OpenMap*> without;
    for (const OpenMap& open : maps_) {
      std::vector<std::string> names;
      for (const levels::Layer& layer : open.map->layers) {
        std::ranges::move(NamesOf(layer), std::back_inserter(names));
      }
      if (std::ranges::any_of(names, [&](const auto& name) { return wanted.Matches(name); })) {
        beside_it.insert(names.begin(), names.end());
      } else {
        without.push_back(&open);
      }
    }
    if (beside_it.empty()) return;
    for (const OpenMap* open : without) {
      base::NearestName nearest(wanted.written().text);
      for (const levels::Layer& layer : open->map->layers) {
        if (!beside_it.contains(layer.name)) nearest.Consider(layer.name);
      }
      if (nearest.nearest().empty()) continue;
      report_.Warn(
          report_.Pin(open->map->where),
          absl::StrFormat("this map has no layer %s, which its level names, but has %s",
                          base::Quoted(wanted.written().text), base::Quoted(nearest.nearest())));
    }
  }

  std::span<const OpenMap> maps_;
  Report& report_;
  Inventory inventory_;
  std::set<std::string> reported_;  // The messages about missing files.
};

void CheckMapProperty(const Name& wanted, std::span<const OpenMap> maps, Report& report) {
  std::set<std::string> names;
  for (const OpenMap& open : maps) {
    if (FindProperty(open.map->properties, wanted.text) != nullptr) return;
    for (const levels::Property& property : open.map->properties) names.insert(property.name);
  }
  report.Warn(wanted.where, "no map of this level has the property " + base::Quoted(wanted.text) +
                                HintAmong(wanted.text, names));
}

}  // namespace

void CheckRulesAgainstMaps(std::span<const OpenMap> maps, Report& report) {
  const TileRules& rules = *maps.front().rules;
  RuleChecker checker(maps, report);
  for (const Selector& selector : rules.blocked) checker.Check(selector, true);
  for (const Selector& selector : rules.floor) checker.Check(selector, true);
  checker.CheckForObjects(rules.tile_data);
  for (const CostRule& cost : rules.costs) checker.Check(cost.selector, false);
  for (const std::optional<Selectors>& objects : rules.objects) {
    if (objects) checker.CheckForObjects(*objects);
  }
  for (const WarpRule& warp : rules.warps) {
    warp.map_property ? CheckMapProperty(*warp.map_property, maps, report)
                      : checker.Check(warp.selector, false);
  }
  for (size_t kind = 0; kind < rules.objects.size(); ++kind) {
    if (!rules.objects[kind]) checker.CheckUsualClass(static_cast<ObjectKind>(kind));
  }
}

}  // namespace belfry::content
