#include "content/level/select/read_selector.h"

#include <absl/strings/str_format.h>

#include <algorithm>
#include <string>
#include <utility>

#include "content/json/ids.h"

namespace belfry::content {
namespace {

constexpr size_t kMaxSelectorItems = 1000;
constexpr size_t kLongestPattern = 1000;

constexpr std::string_view kSelectorFields[] = {
    "layer",   "class",    "name",   "property",     "properties",       "tileset",
    "tile_id", "int_grid", "except", "except_under", "collision_shapes", "open_sides"};

// A value as the readers of maps spell that of a property.
std::optional<Name> ReadPatternText(const Value& value) {
  if (value.is_list() || value.is_object() || value.is_null()) {
    return value.MustBe("text, a number, true or false");
  }
  if (value.source().size() > kLongestPattern) return value.MustBe("at most 1,000 bytes long");
  if (value.is_text()) return ReadReference(value);
  const std::string_view word = value.source();
  if (word == "true" || word == "false") return Name{std::string(word), value.location()};
  return Name{absl::StrFormat("%.15g", value.AsNumber(-1e15, 1e15).value_or(0)), value.location()};
}

std::vector<PropertyTest> ReadPropertyTests(const Fields& fields, bool has_placeholders) {
  std::vector<PropertyTest> tests;
  if (fields["property"].present()) tests.push_back({ReadWildcards(fields["property"])});
  const Value values = fields["properties"];
  if (!values.present()) return tests;
  if (!values.is_object()) {
    values.MustBe(R"(an object such as {"solid": true})");
    return tests;
  }
  for (const Value& field : values.AllFields()) {
    if (field.is_null()) continue;
    PropertyTest& test = tests.emplace_back();
    test.names.emplace_back(Name{std::string(field.name()), field.name_location()});
    test.values = ReadWildcards(field);
    if (!has_placeholders) continue;
    for (Wildcard& value : test.values) value = Wildcard::WithPlaceholders(value.written());
  }
  return tests;
}

}  // namespace

std::vector<Value> OneOrMany(const Value& value) {
  return !value.present() || value.is_list() ? value.AsList(0, kMaxSelectorItems)
                                             : std::vector{value};
}

Wildcards ReadWildcards(const Value& value) {
  Wildcards wildcards;
  // It would pick everything, which is the opposite of what it says.
  if (value.is_list() && value.IsNothing()) value.MustBe("a name or a list of names");
  for (const Value& item : OneOrMany(value)) {
    if (auto text = ReadPatternText(item)) wildcards.emplace_back(*std::move(text));
  }
  return wildcards;
}

Selectors ReadSelectors(const Value& value) {
  Selectors selectors;
  for (const Value& item : OneOrMany(value)) {
    if (item.is_text()) {
      selectors.push_back({.where = item.location(), .layers = ReadWildcards(item)});
    } else if (item.is_object()) {
      selectors.push_back(ReadSelector(item, SelectorFields(item, "selector", {})));
    } else {
      item.MustBe(R"(a layer's name, or an object such as {"class": "wall"})");
    }
  }
  return selectors;
}

Fields SelectorFields(const Value& object, std::string_view owner,
                      std::initializer_list<std::string_view> more) {
  std::vector<std::string_view> known(more);
  known.insert(known.end(), std::begin(kSelectorFields), std::end(kSelectorFields));
  return {object, owner, known};
}

Selector ReadSelector(const Value& object, const Fields& fields, bool has_placeholders) {
  Selector selector{.where = object.location(),
                    .layers = ReadWildcards(fields["layer"]),
                    .classes = ReadWildcards(fields["class"]),
                    .names = ReadWildcards(fields["name"]),
                    .properties = ReadPropertyTests(fields, has_placeholders),
                    .tilesets = ReadWildcards(fields["tileset"]),
                    .tile_ids = ReadWildcards(fields["tile_id"]),
                    .int_grid = ReadWildcards(fields["int_grid"]),
                    .except = ReadSelectors(fields["except"]),
                    .except_under = ReadSelectors(fields["except_under"]),
                    .collision_shapes = fields["collision_shapes"].AsBool().value_or(false)};
  if (auto property = ReadReference(fields["open_sides"])) {
    selector.properties.push_back({.names = {selector.open_sides.emplace(*std::move(property))}});
    if (selector.collision_shapes) {
      object.Error(R"(this has both "collision_shapes" and "open_sides"; give each a selector)");
    }
  }
  for (const Selector& exception : selector.except) {
    if (exception.except_under.empty()) continue;
    fields["except"].Error(R"(a selector in "except" cannot have "except_under"; pick what it )"
                           "would keep with a further selector");
  }
  const auto is_given = [&](std::string_view name) { return fields[name].present(); };
  if (fields.Understood({}) && std::ranges::none_of(kSelectorFields, is_given)) {
    object.Error(
        R"(this does not say what it picks; give it a "layer", a "class" or a "property")");
  }
  return selector;
}

}  // namespace belfry::content
