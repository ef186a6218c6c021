#pragma once

#include <gmock/gmock.h>

#include <stdexcept>
#include <string>
#include <vector>

#include "content/load.h"

namespace belfry::content {

inline constexpr char kWorld[] = R"({"kind": "world", "id": "t:town"})";

// Two markers, and a routine with a home.
inline constexpr char kPlaces[] = R"([
  {"kind": "marker", "id": "home", "at_mm": [0, 0]},
  {"kind": "marker", "id": "bakery", "at_mm": [30000, 0]},
  {"kind": "routine", "id": "t:rest", "home": "home",
   "entries": [{"minute": 0, "plans": [{"mode": "sleep"}]}]}])";

// Loads `text`, as a.json, beside a world document and kPlaces.
inline LoadResult ParseTown(const std::string& text, const std::string& world = kWorld) {
  return ParseWorld({{"a.json", text}, {"places.json", kPlaces}, {"world.json", world}});
}

inline std::vector<std::string> Errors(const LoadResult& result) {
  EXPECT_EQ(result.world == nullptr, !result.errors.empty());
  std::vector<std::string> errors;
  errors.reserve(result.errors.size());
  for (const Diagnostic& error : result.errors) errors.push_back(error.ToString());
  return errors;
}

inline World Loaded(const LoadResult& result) {
  if (!result.world) throw std::runtime_error(result.errors.at(0).ToString());
  return *result.world;
}

// Matches errors that are exactly one, which contains `text`.
inline auto OneError(const std::string& text) {
  return testing::ElementsAre(testing::HasSubstr(text));
}

// Documents with the given fields added. The routine's id puts it first in a World.
inline std::string WorldWith(const std::string& fields) {
  return R"({"kind": "world", "id": "t:town", )" + fields + "}";
}
inline std::string MarkerWith(const std::string& fields) {
  return R"({"kind": "marker", "id": "well", )" + fields + "}";
}
inline std::string NpcWith(const std::string& fields) {
  return R"({"kind": "npc", "id": "t:ann", "routine": "t:rest", )" + fields + "}";
}
inline std::string RoutineOf(const std::string& entries) {
  return R"({"kind": "routine", "id": "t:day", "entries": [)" + entries + "]}";
}
inline std::string RoutineDoing(const std::string& plans) {
  return RoutineOf(R"({"minute": 0, "plans": [)" + plans + "]}");
}

}  // namespace belfry::content
