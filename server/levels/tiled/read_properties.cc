#include "levels/tiled/read_properties.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "levels/tree/properties.h"

namespace belfry::levels::tiled {
namespace {

// Of two with one name, the first stays.
Properties SortedByName(Properties properties) {
  std::ranges::stable_sort(properties, {}, &Property::name);
  properties.erase(std::ranges::unique(properties, {}, &Property::name).begin(), properties.end());
  return properties;
}

// A property, or an item of a list, without its name.
Property ReadValue(const Node& node) {
  using Kind = Property::Kind;
  const std::string type = node.Text("type");
  if (type == "list") {
    Property list = {.kind = Kind::kList};
    for (const Node& item : node.List("value", "item")) list.items.push_back(ReadValue(item));
    return list;
  }
  if (type == "class" && node.is_xml())
    return {.kind = Kind::kClass, .items = ReadProperties(node)};

  // XML has text of several lines within the element.
  const Node value = node.Find("value").value_or(node);
  if (type == "int" || type == "float") return NumberProperty(value.text());
  if (type == "bool") return {.kind = Kind::kBool, .text = node.Flag("value") ? "true" : "false"};
  if (type == "object") return {.kind = Kind::kObject, .text = std::string(value.text())};
  if (!node.is_xml() && node.Find("value")) return PropertyOfJson(value);
  return {.text = std::string(value.text())};
}

}  // namespace

Properties ReadProperties(const Node& owner) {
  const std::optional<Node> list = owner.Find("properties");
  if (!list) return {};
  if (!owner.is_xml() && list->kind() == Tree::Kind::kObject) return ReadPropertyObject(*list);
  Properties properties;
  for (const Node& node : (owner.is_xml() ? *list : owner).List("properties", "property")) {
    properties.push_back(ReadValue(node));
    properties.back().name = node.Text("name");
  }
  std::ranges::reverse(properties);  // In Tiled the last of a name counts.
  return SortedByName(std::move(properties));
}

Properties ReadPropertyObject(const Node& values) {
  return SortedByName(PropertyOfJson(values).items);
}

void Inherit(Properties& own, const Properties& inherited) {
  if (inherited.empty()) return;
  std::set<std::string> overridden;
  for (const Property& property : own) overridden.insert(absl::AsciiStrToLower(property.name));
  for (const Property& property : inherited) {
    if (!overridden.contains(absl::AsciiStrToLower(property.name))) own.push_back(property);
  }
  own = SortedByName(std::move(own));
}

std::string ReadClass(const Node& owner) {
  std::string name = owner.Text("class");
  return name.empty() ? owner.Text("type") : name;
}

}  // namespace belfry::levels::tiled
