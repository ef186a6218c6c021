#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "content/time.h"

namespace belfry::content {

// Positions in the lists of a World. They hold for that World alone; what is saved uses ids.
using SpaceIndex = uint32_t;
using MarkerIndex = uint32_t;
using RoutineIndex = uint32_t;
using TraitsIndex = uint32_t;
using NpcIndex = uint32_t;

// Every coordinate, a spot's too, is within this many millimetres of the origin.
inline constexpr int32_t kMaxCoordinate = 500'000'000;

// Millimetres, z up.
struct Point {
  int32_t x = 0;
  int32_t y = 0;
  int32_t z = 0;
  SpaceIndex space = 0;

  bool operator==(const Point&) const = default;
};

// Whole degrees anticlockwise from +x, 0 to 359.
using Facing = int16_t;

enum class Mode : uint8_t { kHome, kSleep, kWork, kVisit, kChat, kSit };
enum class TalkPolicy : uint8_t { kHold, kNone, kServe };

struct Marker {
  std::string id;
  Point at;
  Facing facing = 0;
  std::string data;  // The game's own, as JSON. Empty if there is none.
};

// What to do, and where.
struct Plan {
  Mode mode = Mode::kHome;
  TalkPolicy talk = TalkPolicy::kHold;
  std::optional<MarkerIndex> marker;  // Unset: the NPC's home.
  int32_t offset_x = 0;
  int32_t offset_y = 0;
  int32_t offset_z = 0;
  int32_t radius = 0;
  std::optional<Facing> facing;  // Unset: the marker's.
  std::string data;

  bool operator==(const Plan&) const = default;
};

struct Entry {
  GameDuration start{};  // After midnight, and less than a day.
  Plan plan;
};

struct Routine {
  std::string id;
  std::vector<Entry> entries;  // At least one, in order of start, no two starting together.
};

// The settings that an NPC may have of its own. NPCs with equal settings share one record.
struct Traits {
  GameDuration travel = std::chrono::minutes(15);
  std::optional<int64_t> walk_mm_per_minute;  // Where set, it decides walking times.
  std::chrono::milliseconds max_talk = std::chrono::seconds(120);  // Real time.
  uint32_t max_talkers = 1;
  std::string data;

  auto operator<=>(const Traits&) const = default;
};

// An NPC as written. All the markers that it goes to are in one space.
struct Character {
  std::string id;
  std::string name;
  RoutineIndex routine = 0;
  MarkerIndex home = 0;
  TraitsIndex traits = 0;
};

// The settings that hold for every NPC.
struct Tuning {
  int64_t hurry_permille = 2000;  // `hurry_factor`, in thousandths.
  GameDuration skip = std::chrono::hours(2);
  GameDuration late_after = std::chrono::minutes(5);
};

// Validated content: every index in it is in range. Never changed once loaded, so any thread may
// read it.
struct World {
  std::string id;
  uint64_t digest = 0;  // Of the files' bytes: it differs after any edit.
  GameTime start{std::chrono::hours(6)};
  double rate = 60;
  Tuning tuning;
  std::string data;

  std::vector<std::string> spaces = {""};  // The first is the unnamed one.
  std::vector<Marker> markers;             // In order of id.
  std::vector<Routine> routines;
  std::vector<Traits> traits;
  std::vector<Character> npcs;  // In order of id.

  std::optional<SpaceIndex> FindSpace(std::string_view name) const;
  std::optional<MarkerIndex> FindMarker(std::string_view marker_id) const;
  std::optional<NpcIndex> FindNpc(std::string_view npc_id) const;

  const Traits& TraitsOf(NpcIndex npc) const { return traits[npcs[npc].traits]; }
};

}  // namespace belfry::content
