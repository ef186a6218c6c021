#include "levels/tree/properties.h"

#include <absl/strings/numbers.h>

#include <array>
#include <charconv>
#include <cmath>
#include <string>

namespace belfry::levels {

Property PropertyOfJson(const Node& value) {
  using Kind = Property::Kind;
  if (value.kind() == Tree::Kind::kNumber) return NumberProperty(value.text());
  if (value.kind() < Tree::Kind::kList) {
    return {.kind = value.kind() == Tree::Kind::kBool ? Kind::kBool : Kind::kText,
            .text = std::string(value.text())};
  }
  Property property = {.kind = value.kind() == Tree::Kind::kList ? Kind::kList : Kind::kClass};
  for (const Node& member : value.Children()) {
    if (member.kind() == Tree::Kind::kNull) continue;
    property.items.push_back(PropertyOfJson(member));
    property.items.back().name = member.key();
  }
  return property;
}

Property NumberProperty(std::string_view text) {
  double number = 0;
  if (!absl::SimpleAtod(ForAbsl(text), &number) || !std::isfinite(number)) {
    return {.text = std::string(text)};
  }
  std::array<char, 400> digits{};  // Enough for any double without an exponent.
  const std::to_chars_result end =
      std::to_chars(digits.data(), digits.data() + digits.size(), number, std::chars_format::fixed);
  return {.kind = Property::Kind::kNumber, .text = std::string(digits.data(), end.ptr)};
}

}  // namespace belfry::levels
