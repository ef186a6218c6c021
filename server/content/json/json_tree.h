#pragma once

#include <absl/functional/function_ref.h>

#include <cstdint>
#include <forward_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "content/json/tokens.h"

namespace belfry::content {

// The bytes of a text from `begin` up to `end`.
struct TextRange {
  uint32_t begin = 0;
  uint32_t end = 0;
};

// One JSON value of a JsonTree, in which its descendants follow it.
struct JsonNode {
  enum class Type : uint8_t { kNull, kBool, kNumber, kText, kList, kObject };

  Type type = Type::kNull;
  uint32_t size = 0;  // How many items or fields it has.
  uint32_t descendants = 0;
  uint32_t name_offset = 0;
  TextRange range;
  std::string_view name;  // Of the field that holds it.
  std::string_view text;  // Of a scalar. That of a text has no quotes or escapes.

  template <typename Visit>
  void ForEachChild(const Visit& visit) const {
    for (const JsonNode* child = this + 1; child <= this + descendants; child = child->next()) {
      visit(*child);
    }
  }

  // Of an object. Null if it has no such field.
  const JsonNode* Find(std::string_view field) const {
    for (const JsonNode* child = this + 1; child <= this + descendants; child = child->next()) {
      if (child->name == field) return child;
    }
    return nullptr;
  }

 private:
  const JsonNode* next() const { return this + 1 + descendants; }
};

// A parsed value, with the position of each part. It points into the text that it was parsed from.
struct JsonTree {
  std::vector<JsonNode> nodes;
  std::forward_list<std::string> unescaped;

  const JsonNode& root() const { return nodes.front(); }
};

// These parse JSON that may have trailing commas. An error is that of the grammar only if
// CleanTokens has passed the text.
std::optional<SyntaxError> ParseTree(std::string_view text, TextRange range, JsonTree& tree);

// Visits each item of a list, or else the one value, and keeps none of them.
std::optional<SyntaxError> ParseItems(std::string_view text,
                                      absl::FunctionRef<void(const JsonNode&)> visit);

}  // namespace belfry::content
