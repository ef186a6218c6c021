#pragma once

#include <json/value.h>

#include <initializer_list>
#include <optional>
#include <string_view>
#include <utility>

#include "belfry/result.h"
#include "belfry/types.h"
#include "content/diagnostic.h"

// What --json prints.
namespace belfry::cli {

Json::Value Object(std::initializer_list<std::pair<const char*, Json::Value>> members);

Json::Value ToJson(std::string_view text);
Json::Value ToJson(std::optional<GameTime> time);  // Milliseconds, or null.
Json::Value ToJson(const Point& point);
Json::Value ToJson(const Clock& clock);
Json::Value ToJson(const Npc& npc);
Json::Value ToJson(const Error& error);
Json::Value ToJson(const content::Diagnostic& diagnostic);

template <typename Item>
Json::Value ToJson(const std::vector<Item>& items) {
  Json::Value array(Json::arrayValue);
  for (const Item& item : items) array.append(ToJson(item));
  return array;
}

// On one line of the standard output.
void PrintJson(const Json::Value& value);

}  // namespace belfry::cli
