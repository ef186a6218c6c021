#pragma once

#include <absl/strings/str_join.h>
#include <gmock/gmock.h>

#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "content/load.h"
#include "content/model/person.h"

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

inline std::vector<std::string> AsLines(const std::vector<Diagnostic>& diagnostics) {
  std::vector<std::string> lines;
  lines.reserve(diagnostics.size());
  for (const Diagnostic& diagnostic : diagnostics) lines.push_back(diagnostic.ToString());
  return lines;
}

inline std::vector<std::string> Errors(const LoadResult& result) {
  EXPECT_EQ(result.world == nullptr, !result.errors.empty());
  return AsLines(result.errors);
}

inline std::vector<std::string> Warnings(const LoadResult& result) {
  return AsLines(result.warnings);
}

inline World Loaded(const LoadResult& result) {
  if (!result.world) throw std::runtime_error(result.errors.at(0).ToString());
  return *result.world;
}

inline const Marker& MarkerOf(const World& world, std::string_view id) {
  return world.markers.at(world.FindMarker(id).value_or(-1));
}

// Matches errors that are exactly one, which contains `text`.
inline auto OneError(const std::string& text) {
  return testing::ElementsAre(testing::HasSubstr(text));
}

// Each text, loaded in the small town, must give its error and no other.
inline void ExpectErrors(const std::vector<std::pair<std::string, std::string>>& cases,
                         const std::string& world = kWorld) {
  for (const auto& [text, error] : cases) {
    EXPECT_THAT(Errors(ParseTown(text, world)), OneError(error)) << text;
  }
}

inline std::string ListOf(const std::vector<std::string>& items) {
  return "[" + absl::StrJoin(items, ", ") + "]";
}
inline std::string Repeated(size_t count, const std::string& item) {
  return ListOf(std::vector(count, item));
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
inline std::string RoadWith(const std::string& fields) {
  return R"({"kind": "road", )" + fields + "}";
}
inline std::string RoutineWith(const std::string& fields) {
  return R"({"kind": "routine", "id": "t:day", )"
         R"("entries": [{"minute": 0, "plans": [{"mode": "home"}]}], )" +
         fields + "}";
}
inline std::string RoutineOf(const std::string& entries) {
  return R"({"kind": "routine", "id": "t:day", "entries": [)" + entries + "]}";
}
inline std::string RoutineDoing(const std::string& plans) {
  return RoutineOf(R"({"minute": 0, "plans": [)" + plans + "]}");
}

// The plans of a routine's one entry, beside `documents`.
inline std::vector<Plan> LoadedPlans(const std::string& plans, const std::string& documents = "") {
  const std::string text = "[" + RoutineDoing(plans) + ", " + documents + "]";
  return Loaded(ParseTown(text)).routines.at(0).entries.at(0).plans.ToVector();
}

inline const std::string kCave = MarkerWith(R"("at_mm": [0, 0], "space": "cave")");

inline std::vector<std::string> IdsIn(const World& world) {
  std::vector<std::string> ids;
  for (const Person& person : PeopleOf(world)) ids.push_back(person.id());
  return ids;
}

}  // namespace belfry::content
