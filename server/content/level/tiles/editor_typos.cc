#include "content/level/tiles/editor_typos.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/keyword.h"
#include "base/spelling.h"
#include "content/level/tiles/editor_objects.h"
#include "content/level/tiles/editor_properties.h"

namespace belfry::content {
namespace {

bool IsNearName(std::string_view written, std::string_view wanted) {
  base::NearestName nearest(written);
  nearest.Consider(wanted);
  return !nearest.nearest().empty();
}

// Whether `longer` is `shorter` with one more letter, at an index that `is_allowed`.
bool HasExtraLetter(const std::string& longer, const std::string& shorter, auto is_allowed) {
  if (longer.size() != shorter.size() + 1) return false;
  const size_t at = std::ranges::mismatch(longer, shorter).in1 - longer.begin();
  return longer.substr(at + 1) == shorter.substr(at) && is_allowed(at);
}

// A swapped, doubled or dropped letter, a plural or a stray space. Other small changes mostly give
// other words: "roof", "market" and "meat".
bool IsSlipOf(std::string_view class_name, std::string_view wanted) {
  std::string written = FoldCase(class_name);
  absl::StripAsciiWhitespace(&written);
  const std::string word = FoldCase(wanted);
  const auto is_doubled = [&](size_t at) { return at > 0 && written[at] == written[at - 1]; };
  const auto is_inner = [&](size_t at) { return at > 0 && at + 1 < word.size(); };
  if (written == word || written == word + "s") return true;
  if (HasExtraLetter(written, word, is_doubled) || HasExtraLetter(word, written, is_inner)) {
    return true;
  }
  return written.size() == word.size() && written.front() == word.front() &&
         IsNearName(written, word) && std::ranges::is_permutation(written, word);
}

bool IsPlainName(const Wildcard& name) {
  return name.written().text.find('*') == std::string::npos;
}

bool IsCapturing(const PropertyTest& test) {
  return std::ranges::any_of(test.values,
                             [](const Wildcard& value) { return !value.placeholders().empty(); });
}

std::string WithoutDigits(std::string_view name) {
  std::string rest = FoldCase(name);
  std::erase_if(rest, absl::ascii_isdigit);
  return rest;
}

// The item's own property that would pass `test`, if it had the right name. "act2" is no
// misspelling of "act1".
const levels::Property* MisspeltProperty(const MapItem& item, const PropertyTest& test,
                                         const Selector& selector) {
  if (test.names.size() != 1 || !IsPlainName(test.names.front())) return nullptr;
  const std::string& wanted = test.names.front().written().text;
  for (const levels::Property& property : *item.properties.front()) {
    const auto names_it = [&](const PropertyTest& other) {
      return MatchesAny(other.names, property.name);
    };
    if (IsNearName(property.name, wanted) &&
        WithoutDigits(property.name) != WithoutDigits(wanted) &&
        std::ranges::none_of(selector.properties, names_it) &&
        (test.values.empty() || MatchesAny(test.values, property.text))) {
      return &property;
    }
  }
  return nullptr;
}

// Why an item that has the layer and class of a warp is none, if it seems to be meant as one.
std::string WarpProblem(const MapItem& item, const Selector& selector) {
  std::vector<const PropertyTest*> failed;
  bool captures = false;
  for (const PropertyTest& test : selector.properties) {
    if (item.Find(test) == nullptr) {
      failed.push_back(&test);
    } else if (IsCapturing(test)) {
      captures = true;
    }
  }
  const auto misspelt = [&](const PropertyTest* test) {
    return MisspeltProperty(item, *test, selector);
  };
  if (failed.empty() || failed.front()->names.empty()) return "";
  const std::string wanted = base::Quoted(failed.front()->names.front().written().text);
  if (std::ranges::all_of(failed, misspelt)) {
    return absl::StrFormat("it has the property %s (did you mean %s?)",
                           base::Quoted(misspelt(failed.front())->name), wanted);
  }
  if (failed.size() > 1 || !captures || !IsCapturing(*failed.front())) return "";
  return absl::StrFormat("it has no property %s that fits %s", wanted,
                         base::Quoted(failed.front()->values.front().written().text));
}

class TypoFinder {
 public:
  explicit TypoFinder(const TileRules& rules) : rules_(rules) {
    for (size_t kind = 0; kind < rules.objects.size(); ++kind) {
      AddClasses(SelectorsOfKind(rules, static_cast<ObjectKind>(kind)));
    }
    for (const Selectors* list : {&rules.blocked, &rules.floor, &rules.tile_data})
      AddClasses(*list);
    for (const CostRule& cost : rules.costs) AddClasses({cost.selector});
    for (const WarpRule& warp : rules.warps) AddClasses({warp.selector});
  }

  void Search(const OpenMap& open) {
    std::set<const levels::Object*> closable;
    for (size_t index = 0; index < rules_.objects.size(); ++index) {
      const auto kind = static_cast<ObjectKind>(index);
      for (const MapItem& item : open.query.Objects(SelectorsOfKind(rules_, kind))) {
        CheckProperties(item, kind);
        if (kind != ObjectKind::kSeat && kind != ObjectKind::kRoom) closable.insert(item.object);
      }
    }
    for (const MapItem& item : open.query.Objects({Selector()})) {
      if (!closable.contains(item.object)) CheckOtherObject(item);
    }
    for (const WarpRule& warp : rules_.warps) {
      if (!warp.map_property) CheckWarps(open.query, warp.selector);
    }
  }

  void Warn(Report& report) const {
    for (const auto& [message, found] : found_) {
      const std::string more =
          found.count == 1 ? "" : absl::StrCat("; ", found.count, " in this level have it");
      report.Warn(report.Pin(found.first), message + more);
    }
  }

 private:
  struct Found {
    levels::Position first;
    int count = 0;
  };

  void AddClasses(const Selectors& selectors) {
    for (const Selector& selector : selectors) {
      classes_.insert(classes_.end(), selector.classes.begin(), selector.classes.end());
    }
  }

  void Note(const MapItem& item, const std::string& message) {
    Found& found = found_[message];
    if (found.count++ > 0) return;
    found.first = item.object != nullptr ? item.object->where : item.layer->where;
  }

  void CheckProperties(const MapItem& item, ObjectKind kind) {
    const std::vector<std::string_view> known = PropertiesOfKind(kind);
    for (const levels::Property& property : item.object->properties) {
      const auto is_it = [&](std::string_view name) {
        return base::IsKeyword(property.name, name);
      };
      if (is_it("id") || is_it("name") || std::ranges::any_of(known, is_it)) continue;
      base::NearestName nearest(property.name);
      for (const std::string_view name : known) {
        if (EditorProperty(item, name) == nullptr) nearest.Consider(name);
      }
      if (nearest.nearest().empty()) continue;
      Note(item, absl::StrFormat("the property %s of this %s has no effect%s",
                                 base::Quoted(property.name), NameOfKind(kind), nearest.Hint()));
    }
  }

  // For one that is no marker, door or gate.
  void CheckOtherObject(const MapItem& item) {
    const std::string& class_name = item.object->class_name;
    if (const Wildcard* meant = MeantClass(item)) {
      return Note(item,
                  absl::StrFormat("the class %s of this object has no effect (did you mean %s?)",
                                  base::Quoted(class_name), base::Quoted(meant->written().text)));
    }
    // No game is likely to have these for a purpose of its own.
    const levels::Property* when = FindProperty(item.object->properties, "when");
    if (FindProperty(item.object->properties, "not_flags") != nullptr ||
        (when != nullptr && when->text.starts_with('{'))) {
      Note(item,
           "the condition of this object has no effect, since it is not a marker, a door or "
           R"(a gate; to close the ground under it, give it the class "gate")");
    }
  }

  const Wildcard* MeantClass(const MapItem& item) const {
    const std::string& written = item.object->class_name;
    if (written.empty() || MatchesAny(classes_, written)) return nullptr;
    for (const Wildcard& wanted : classes_) {
      const std::string& name = wanted.written().text;
      if (name.empty() || !IsPlainName(wanted)) continue;
      const bool is_alike = written.size() == name.size() && IsNearName(written, name);
      if (IsSlipOf(written, name) || (is_alike && HasPropertyOf(item, name))) return &wanted;
    }
    return nullptr;
  }

  // Whether it has a property that is read from objects of this class.
  static bool HasPropertyOf(const MapItem& item, const std::string& class_name) {
    const auto* kind = std::ranges::find(kObjectKindNames, class_name);
    if (kind == std::end(kObjectKindNames)) return false;
    return std::ranges::any_of(
        PropertiesOfKind(static_cast<ObjectKind>(kind - std::begin(kObjectKindNames))),
        [&](std::string_view name) {
          return name != "data" && name != "zone" && EditorProperty(item, name) != nullptr;
        });
  }

  void CheckWarps(const MapQuery& query, const Selector& selector) {
    Selector candidates = selector;
    candidates.properties.clear();
    candidates.open_sides.reset();
    query.ForEach(candidates, [&](const MapItem& item) {
      const auto picks = [&](const WarpRule& warp) {
        return !warp.map_property && query.Picks(warp.selector, item);
      };
      if (item.properties.front() == nullptr) return;
      const std::string problem = WarpProblem(item, selector);
      if (problem.empty() || std::ranges::any_of(rules_.warps, picks)) return;
      Note(item, absl::StrCat(item.object != nullptr
                                  ? "this object"
                                  : absl::StrFormat("tile (%d, %d)", item.column, item.row),
                              " is not a warp, since ", problem));
    });
  }

  const TileRules& rules_;
  Wildcards classes_;                   // All that the level looks for.
  std::map<std::string, Found> found_;  // By message.
};

}  // namespace

void WarnOfEditorTypos(std::span<const OpenMap> maps, Report& report) {
  TypoFinder finder(*maps.front().rules);
  for (const OpenMap& open : maps) finder.Search(open);
  finder.Warn(report);
}

}  // namespace belfry::content
