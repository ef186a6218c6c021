#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "sim/types.h"

// Small worlds, written as JSON. In each function `more` holds further fields.
namespace belfry::sim {

// Throws if the documents are no world. `maps` has the text of level files, by name.
std::shared_ptr<const World> Load(const std::vector<std::string>& documents,
                                  const World* previous = nullptr,
                                  const std::map<std::string, std::string>& maps = {});

std::string Marker(std::string_view id, const Point& at, std::string_view more = "");
std::string Road(std::string_view from, std::string_view to, std::string_view more = "");
std::string Routine(std::string_view id, const std::vector<std::string>& entries,
                    std::string_view more = "");
std::string Resident(std::string_view id, std::string_view routine, std::string_view more = "");

// `place` is a marker's id or an object.
std::string PlanAt(std::string_view mode, std::string_view place, std::string_view more = "");
std::string EntryOf(std::string_view at, const std::vector<std::string>& plans,
                    std::string_view more = "");

// An entry with one plan, to which `more` belongs.
std::string Entry(std::string_view at, std::string_view mode, std::string_view place,
                  std::string_view more = "");

inline constexpr NpcIndex kBaker = 0;
inline constexpr NpcIndex kCook = 1;  // In a Bakery whose `others` add "t:cook".
inline constexpr Point kHome{0, -45'000};
inline constexpr Point kBakery{0, 0};
inline constexpr Point kSquare{90'000, 0};
inline constexpr Point kTavern{0, 60'000};

constexpr Point TowardTheSquare(int32_t metres) { return {metres * 1000, 0}; }

// A world of four markers, with the flag "rain" and the NPC "t:baker", whose routine is "t:day".
// The walk from the bakery to the square is 90 m along x, which by default makes 6 m a minute.
struct Bakery {
  std::string world_fields;
  std::string baker_fields;
  std::string routine_fields;
  std::map<std::string, std::string> marker_fields;
  std::vector<std::string> entries = {
      Entry("06:00", "work", "bakery"), Entry("12:00", "visit", "square"),
      Entry("14:00", "work", "bakery"), Entry("19:00", "chat", "tavern"),
      Entry("23:00", "sleep", "home")};
  std::vector<std::string> others;  // Documents. An NPC's id must come after the baker's.

  std::vector<std::string> Documents() const;
};

}  // namespace belfry::sim
