#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "content/model/calendar.h"
#include "content/model/diagnostic.h"
#include "content/model/feelings.h"
#include "content/model/rooms.h"
#include "content/model/routine.h"
#include "content/model/types.h"
#include "ground/mesh.h"

namespace belfry::levels {
struct TileMap;
}

namespace belfry::pathfinding {
class Network;
}

namespace belfry::content {

inline constexpr ClosableIndex kNeverCloses = std::numeric_limits<ClosableIndex>::max();

enum class State : uint8_t { kAtPlace, kWalking, kHurrying, kTalking };

// What decides where an NPC goes, weakest first.
enum class Driver : uint8_t { kTimetable, kOrder, kRaid, kGame };

// As content spells them, in order.
inline constexpr std::string_view kStateNames[] = {"at_place", "walking", "hurrying", "talking"};
inline constexpr std::string_view kDriverNames[] = {"timetable", "order", "raid", "game"};

struct Seat {
  Point at;
  Facing facing = 0;
  Choices modes = 1 << static_cast<int>(Mode::kSit);  // Its `for`: some of those before kPatrol.

  bool operator==(const Seat&) const = default;

  bool IsFor(Mode mode) const { return (modes >> static_cast<int>(mode) & 1) != 0; }
};

struct Marker {
  std::string id;
  Point at;
  Facing facing = 0;
  std::string data;  // The game's own, as JSON. Empty if there is none.
  std::string zone;  // May be empty.
  std::vector<Seat> seats;
  std::vector<std::string> animals;  // Until the game sets others.
  Condition when;
  bool generated = false;  // A level made it, as the end of a door, and nobody named it.
  bool queue = false;      // Its seats are a line, front first. They are all for the same modes.

  // The triangle of its space's level that contains `at`. If it has one, its seats are on the same
  // island of that level. If it has none, only roads and doors lead to it, or straight lines.
  ground::TriangleIndex triangle = ground::kNoTriangle;

  // Markers have the same region if there is a way from each to the other when every way is open.
  uint32_t region = 0;
  Source source;

  // Unset if it has no seat for plans of that mode, which then need none.
  std::optional<uint32_t> FirstSeatFor(Mode mode) const;
};

struct Road {
  MarkerIndex from = 0;
  MarkerIndex to = 0;      // Another marker, in the same space unless this is a door.
  std::vector<Point> via;  // None for a door.
  bool one_way = false;
  bool door = false;
  ClosableIndex closable = kNeverCloses;
  std::string data;

  bool operator==(const Road&) const = default;
};

// A gate, or a road or a door with a `when`.
struct Closable {
  Condition when;    // When it is open.
  std::string name;  // For messages: `the gate "north"`, `the road from "west" to "east"`.
  Source source;
};

// An area of a level that is walkable only while it is open.
struct Gate {
  std::string id;  // A gate in several pieces has a record for each.
  SpaceIndex space = 0;
  std::vector<Corner> outline;
  std::optional<Storey> height;  // Unset: any height.
  std::string data;

  bool operator==(const Gate&) const = default;
};

// A tile map as it lies in its level's space, for drawing.
struct PlacedMap {
  std::shared_ptr<const levels::TileMap> map;
  Point origin;  // Of the top left corner of the tile in column 0 and row 0.
  int32_t tile_width_mm = 0;
  int32_t tile_height_mm = 0;
};

// The walkable ground of one space.
struct Level {
  std::string id;
  SpaceIndex space = 0;
  std::string file;                          // Safe to print.
  std::shared_ptr<const ground::Mesh> mesh;  // Never null. Its gates index World::gates.
  std::vector<PlacedMap> maps;               // None for a level that is a mesh.
  std::string data;
  Source source;
};

struct Variant {
  Condition when;
  RoutineIndex routine = 0;

  auto operator<=>(const Variant&) const = default;
};

// The settings that an NPC may have of its own. NPCs with equal settings share one record.
struct Traits {
  GameDuration travel = std::chrono::minutes(15);
  std::optional<int64_t> walk_mm_per_minute;  // Where set, it decides walking times.
  std::chrono::milliseconds max_talk = std::chrono::seconds(120);  // Real time.
  uint32_t max_talkers = 1;
  Feelings relationship;  // With a player who has had no turn yet.
  std::vector<Variant> variants;
  std::string data;

  auto operator<=>(const Traits&) const = default;
};

// Many NPCs in one document. Person says who gets which routine, home and delay.
struct Crowd {
  uint32_t count = 0;
  std::vector<RoutineIndex> routines;  // At least one.
  std::vector<MarkerIndex> homes;      // If there are none, each routine has one.
};

// An NPC as written. Its home on a day is its own, else that of the day's routine, else that of
// `routine`, which then has one. Those homes and all that its routines name are in one region.
struct Character {
  std::string id;
  std::string name;  // If it is empty, the id is used.
  RoutineIndex routine = 0;
  std::optional<MarkerIndex> home;
  std::shared_ptr<const Traits> traits;  // Never null.
  GameDuration spread{};                 // Of a crowd.
  std::shared_ptr<const Crowd> crowd;    // Set for a crowd; gives the routines and homes.
  Source source;
  SharedList<Source> variant_sources;  // Kept outside Traits, which NPCs may share.
};

// The settings that hold for every NPC.
struct Tuning {
  int64_t hurry_permille = 2000;  // `hurry_factor`, in thousandths.
  GameDuration skip = std::chrono::hours(2);
  GameDuration late_after = std::chrono::minutes(5);
  int32_t earshot_mm = 15'000;
  GameDuration mood = std::chrono::hours(12);  // How long a turn affects a demeanour.

  bool operator==(const Tuning&) const = default;
};

// An NPC or a crowd that another shard runs.
struct RemoteNpc {
  std::string id;
  uint32_t members = 0;  // Of a crowd.
  uint32_t zone = 0;     // An index into World::zones.
};

// Validated content: every index in it is in range. Never changed once loaded, so any thread may
// read it.
struct World {
  std::string id;
  uint64_t digest = 0;  // A hash of the files' bytes: it differs after any edit.
  GameTime start{std::chrono::hours(6)};
  double rate = 60;
  Tuning tuning;
  Traits default_traits;  // Of an NPC with no settings of its own.
  Calendar calendar;
  uint64_t seed = 0;
  std::vector<std::string> flags;            // Sorted.
  std::vector<FlagSchedule> flag_schedules;  // In order of flag. A flag has at most one.
  std::vector<FlagIndex> public_flags;       // Sorted.
  std::string data;

  std::vector<std::string> spaces = {""};  // The first is the unnamed one.
  std::vector<Marker> markers;             // In order of id.
  std::vector<Road> roads;                 // In order of `from`.
  std::vector<Level> levels;               // In order of space. A space has at most one.
  std::vector<Gate> gates;                 // In order of id.
  std::vector<Closable> closables;         // One for each gate, in order, and then those of roads.
  std::vector<Routine> routines;           // In order of id.
  std::vector<Character> npcs;             // In order of id, without the members of crowds.
  std::vector<Character> crowds;           // In order of id.
  Rooms rooms;
  std::vector<Interaction> interactions;  // In order of id.
  std::vector<DemeanourRule> demeanours;  // In the order in which they are tried.

  // The roads and levels as one graph. Its first nodes are the markers.
  std::shared_ptr<const pathfinding::Network> network;

  // These are empty unless it is one zone of a world. It then has all the markers and routines, but
  // only that zone's NPCs and crowds.
  std::string zone;
  std::vector<std::string> zones;        // Sorted: this one, and those in which anyone lives.
  std::vector<RemoteNpc> remote_npcs;    // In order of id.
  std::vector<RemoteNpc> remote_crowds;  // In order of id.

  std::vector<std::string> files;  // Safe to print.
  std::vector<Source> flag_sources;
  std::vector<Diagnostic> warnings;  // The loader's.

  const Level* LevelOf(SpaceIndex space) const;  // Null if it has none.
  std::optional<SpaceIndex> FindSpace(std::string_view name) const;
  std::optional<FlagIndex> FindFlag(std::string_view name) const;
  const FlagSchedule* ScheduleOf(FlagIndex flag) const;  // Null if only the game sets it.
  std::optional<MarkerIndex> FindMarker(std::string_view marker_id) const;
  std::optional<RoutineIndex> FindRoutine(std::string_view routine_id) const;
  std::optional<uint32_t> FindInteraction(std::string_view interaction_id) const;
};

// Null if none of `sorted` has the id.
template <typename Item>
const Item* FindById(const std::vector<Item>& sorted, std::string_view id) {
  const auto found = std::ranges::lower_bound(sorted, id, std::less<>(), &Item::id);
  return found == sorted.end() || found->id != id ? nullptr : &*found;
}

// How far from the origin, along any axis, a spot of `place` at `marker` can be.
int64_t MaxCoordinateOf(const Point& marker, const Place& place);

}  // namespace belfry::content
