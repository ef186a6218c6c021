#include "unit/sim/support/bakery.h"

#include <absl/strings/str_join.h>

#include <stdexcept>

#include "content/load.h"

namespace belfry::sim {
namespace {

std::string Field(std::string_view name, std::string_view text) {
  return '"' + std::string(name) + "\": \"" + std::string(text) + "\", ";
}

std::string List(std::string_view name, const std::vector<std::string>& items) {
  return '"' + std::string(name) + "\": [" + absl::StrJoin(items, ", ") + "], ";
}

std::string Object(const std::string& fields, std::string_view more) {
  return "{" + fields + std::string(more) + "}";
}

}  // namespace

std::shared_ptr<const World> Load(const std::vector<std::string>& documents, const World* previous,
                                  const std::map<std::string, std::string>& maps) {
  const std::string text = "[" + absl::StrJoin(documents, ",\n") + "]";
  std::vector<content::SourceFile> files = {{"town.json", text}};
  for (const auto& [name, map] : maps) files.push_back({name, map});
  const content::LoadResult result = content::ParseWorld(files, previous);
  if (!result.world) throw std::invalid_argument(result.errors.at(0).ToString() + "\n" + text);
  return result.world;
}

std::string Marker(std::string_view id, const Point& at, std::string_view more) {
  const std::string point =
      List("at_mm", {std::to_string(at.x), std::to_string(at.y), std::to_string(at.z)});
  return Object(Field("kind", "marker") + Field("id", id) + point, more);
}

std::string Road(std::string_view from, std::string_view to, std::string_view more) {
  return Object(Field("kind", "road") + Field("from", from) + Field("to", to), more);
}

std::string Routine(std::string_view id, const std::vector<std::string>& entries,
                    std::string_view more) {
  return Object(
      Field("kind", "routine") + Field("id", id) + Field("home", "home") + List("entries", entries),
      more);
}

std::string Resident(std::string_view id, std::string_view routine, std::string_view more) {
  return Object(Field("kind", "npc") + Field("id", id) + Field("routine", routine), more);
}

std::string PlanAt(std::string_view mode, std::string_view place, std::string_view more) {
  const std::string where =
      place.starts_with('{') ? "\"place\": " + std::string(place) + ", " : Field("place", place);
  return Object(Field("mode", mode) + where, more);
}

std::string EntryOf(std::string_view at, const std::vector<std::string>& plans,
                    std::string_view more) {
  return Object(Field("at", at) + List("plans", plans), more);
}

std::string Entry(std::string_view at, std::string_view mode, std::string_view place,
                  std::string_view more) {
  return EntryOf(at, {PlanAt(mode, place, more)});
}

std::vector<std::string> Bakery::Documents() const {
  const auto marker = [&](const std::string& id, const Point& at) {
    return Marker(id, at, marker_fields.contains(id) ? marker_fields.at(id) : "");
  };
  std::vector<std::string> documents = {
      Object(R"("kind": "world", "id": "t:town", "flags": ["rain"], )", world_fields),
      Resident("t:baker", "t:day", baker_fields),
      Routine("t:day", entries, routine_fields),
      marker("home", kHome),
      marker("bakery", kBakery),
      marker("square", kSquare),
      marker("tavern", kTavern)};
  documents.insert(documents.end(), others.begin(), others.end());
  return documents;
}

}  // namespace belfry::sim
