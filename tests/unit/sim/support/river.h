#pragma once

#include <string>
#include <vector>

#include "unit/sim/support/bakery.h"

namespace belfry::sim {

inline constexpr Point kFord{45'000, -20'000};

// "t:baker" works at a mill 90 m along x from his home. The bridge from "west" to "east" is the
// middle third of the road, and the way round by the ford is 20 m longer. The flags "bridge_down"
// and "flood" close them.
struct River {
  static constexpr char kSpeed[] = R"("walk_mm_per_minute": 6000, )";

  std::string world_fields = kSpeed;
  std::string bridge_when = R"("not_flags": ["bridge_down"])";
  std::string mill_fields;
  std::string west_fields;
  std::vector<std::string> entries = {
      EntryOf("08:00", {PlanAt("work", "mill"), PlanAt("visit", "west")}),
      Entry("18:00", "home", "home")};

  std::vector<std::string> Documents() const {
    return {R"({"kind": "world", "id": "t:town", "flags": ["bridge_down", "flood"], )" +
                world_fields + "}",
            Marker("home", {0, 0}),
            Marker("west", {30'000, 0}, west_fields),
            Marker("east", {60'000, 0}),
            Marker("mill", {90'000, 0}, mill_fields),
            Marker("ford", kFord),
            Road("home", "west"),
            Road("west", "east", R"("when": {)" + bridge_when + "}"),
            Road("east", "mill"),
            Road("west", "ford", R"("when": {"not_flags": ["flood"]})"),
            Road("ford", "east"),
            Resident("t:baker", "t:day"),
            Routine("t:day", entries)};
  }
};

}  // namespace belfry::sim
