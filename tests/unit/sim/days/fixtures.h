#pragma once

#include <absl/functional/function_ref.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>
#include <gtest/gtest.h>

#include <chrono>
#include <cmath>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "nav/geometry.h"
#include "sim/snapshot.h"
#include "unit/sim/support/town.h"

// What the tests in this folder share. In each function `more` holds further fields.
namespace belfry::sim::days {

using namespace std::chrono_literals;

inline constexpr char kSixMetresAMinute[] = R"("walk_mm_per_minute": 6000, )";
inline constexpr NpcIndex kDog = 2;  // In a town that adds "t:cook" and "t:dog".

// The bakery with one more NPC, whose routine has the NPC's id.
inline Bakery With(Bakery bakery, std::string_view npc_id, const std::vector<std::string>& entries,
                   std::string_view more = "") {
  bakery.others.push_back(Resident(npc_id, npc_id, more));
  bakery.others.push_back(Routine(npc_id, entries));
  return bakery;
}

// "t:folk", who have the baker's routine.
inline std::string Folk(int count, std::string_view more = "") {
  return absl::StrFormat(
      R"({"kind": "crowd", "id": "t:folk", "routines": ["t:day"], "count": %d, %s})", count, more);
}

inline std::string Until(std::string_view time) {
  return absl::StrFormat(R"("until": "%s", )", time);
}

inline std::string Flag(std::string_view id, std::string_view from, std::string_view until,
                        std::string_view more = "") {
  return absl::StrFormat(R"({"kind": "flag", "id": "%s", "from": "%s", "until": "%s", %s})", id,
                         from, until, more);
}

// Runs until `end`, and calls `look` after every step. It stops at a failure.
inline void RunInSteps(Town& town, std::string_view end, GameDuration step,
                       absl::FunctionRef<void()> look) {
  const GameTime last = At(end);
  while (town.now() < last && !testing::Test::HasFailure()) {
    town.simulation().RunTo(std::min(last, town.now() + step));
    look();
  }
}

// Where everyone is, in order of id.
inline std::vector<Point> Positions(const Simulation& simulation) {
  std::vector<Point> points;
  points.reserve(simulation.roster().by_id().size());
  for (const NpcIndex npc : simulation.roster().by_id())
    points.push_back(simulation.PositionOf(npc));
  return points;
}

// What a restart at `time` finds, if the places were last saved as the town has them now.
inline Simulation Replayed(const Town& town, std::string_view time) {
  const Simulation& saved = town.simulation();
  Snapshot snapshot{.last_jump = kLongAgo};
  for (const NpcIndex npc : saved.roster().by_id()) {
    snapshot.extras[snapshot.places.size()] = ExtrasToSave(saved.state(), npc);
    snapshot.places.emplace_back(PlaceToSave(saved.state(), npc));
  }
  const Directions directions = town.directions();
  return Restore(ScheduleContext(saved.context().shared_world(), directions), directions, snapshot,
                 At(time));
}

// A level of 1 m tiles, with `#` for a wall, `H` for the marker "home" and `W` for "well". NPCs
// walk 6 m a minute, and the flag "shut" is declared.
struct TileYard {
  std::vector<std::string> rows;
  std::vector<std::string> others;

  // Whether the point is more than a rounding error inside a wall, or outside the map.
  bool IsBlocked(const Point& point) const {
    const auto is_wall = [&](int32_t x, int32_t y) {
      if (x < 0 || y < 0 || y / 1000 >= std::ssize(rows) || x / 1000 >= std::ssize(rows[0])) {
        return true;
      }
      return rows[y / 1000][x / 1000] == '#';
    };
    return is_wall(point.x - 3, -point.y - 3) && is_wall(point.x + 3, -point.y - 3) &&
           is_wall(point.x - 3, -point.y + 3) && is_wall(point.x + 3, -point.y + 3);
  }

  Point MiddleOf(char tile) const {
    const auto at = static_cast<int32_t>(absl::StrJoin(rows, "").find(tile));
    const auto width = static_cast<int32_t>(rows[0].size());
    return {at % width * 1000 + 500, -(at / width * 1000 + 500)};
  }

  std::shared_ptr<const World> Load() const {
    const auto tile = [](std::string* out, char c) { out->push_back(c == '#' ? '1' : '0'); };
    const std::string map = absl::StrFormat(
        R"({"type": "map", "orientation": "orthogonal", "width": %1$d, "height": %2$d,
            "tilewidth": 16, "tileheight": 16, "tilesets": [{"firstgid": 1, "name": "tiles",
            "tilewidth": 16, "tileheight": 16, "tilecount": 1, "columns": 1}], "layers": [{"type":
            "tilelayer", "name": "Walls", "width": %1$d, "height": %2$d, "data": [%3$s]}]})",
        rows[0].size(), rows.size(), absl::StrJoin(absl::StrJoin(rows, ""), ",", tile));
    std::vector<std::string> documents = {
        R"({"kind": "world", "id": "t:town", "flags": ["shut"], "walk_mm_per_minute": 6000})",
        R"({"kind": "level", "id": "yard", "file": "yard.tmj", "blocked_layers": ["Walls"],
            "agent_radius_mm": 0})",
        Marker("home", MiddleOf('H')), Marker("well", MiddleOf('W'))};
    documents.insert(documents.end(), others.begin(), others.end());
    return sim::Load(documents, nullptr, {{"yard.tmj", map}});
  }
};

}  // namespace belfry::sim::days
