#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "belfry/export.h"

namespace belfry {

// Game time, in whole milliseconds since d1 00:00: GameTime(6h + 40min) is the first morning.
using GameDuration = std::chrono::milliseconds;
using GameTime = std::chrono::local_time<GameDuration>;

// The hour of the day, from 0 up to 24, as a day-night cycle wants it.
BELFRY_API double HourOf(GameTime time);

// Millimetres, z up.
struct Point {
  int32_t x = 0;
  int32_t y = 0;
  int32_t z = 0;
  std::string space;  // A separate map, such as an interior. Empty for the unnamed one.

  bool operator==(const Point&) const = default;
};

inline namespace literals {
// Metres, as millimetres: 80_m.
consteval int32_t operator""_m(unsigned long long metres) {
  return static_cast<int32_t>(metres * 1000);
}
}  // namespace literals

// Some of the world's NPCs. Circles and boxes reach to any height. An NPC enters the view of one at
// its edge, and leaves 2 m beyond it.
struct Circle {
  Point center;
  int32_t radius_mm = 0;
  bool operator==(const Circle&) const = default;
};
struct Box {
  Point min;
  Point max;
  bool operator==(const Box&) const = default;
};
struct NamedNpcs {
  std::vector<std::string> ids;  // One that the shard does not have is simply not in view.
  bool operator==(const NamedNpcs&) const = default;
};
struct Everything {
  bool operator==(const Everything&) const = default;
};
using Area = std::variant<Circle, Box, NamedNpcs, Everything>;

// kUnknown stands for a value that is newer than this SDK.
enum class State { kUnknown, kAtPlace, kWalking, kHurrying, kTalking };
enum class Driver { kUnknown, kTimetable, kOrder, kRaid, kGame };  // Weakest first.
enum class Mode {
  kUnknown,
  kHome,
  kSleep,
  kWork,
  kVisit,
  kChat,
  kSit,
  kPet,
  kPatrol,
  kDefend,
  kWander,
  kFollow,
  kAway
};
// Only a plan says kNever, which refuses talks on the way too. Its NPC shows kNone.
enum class TalkPolicy { kUnknown, kHold, kNone, kServe, kNever };

// As content and scenario files spell them: "at_place".
BELFRY_API std::string_view NameOf(State state);
BELFRY_API std::string_view NameOf(Driver driver);
BELFRY_API std::string_view NameOf(Mode mode);
BELFRY_API std::string_view NameOf(TalkPolicy policy);

struct Waypoint {
  Point position;
  GameTime time;

  bool operator==(const Waypoint&) const = default;
};

// What an NPC's routine of the day says of it, whatever it is doing.
struct Habits {
  std::vector<std::string> idle;  // Clips to play between activities.
  std::vector<std::string> topics;
  bool defends = false;
  std::string data_json;  // The routine's `data`, or empty.

  bool operator==(const Habits&) const = default;
};

struct BELFRY_API Npc {
  std::string id;
  std::string name;
  std::string data_json;  // The content's `data`, or empty.
  Habits habits;

  State state = State::kUnknown;
  Driver driver = Driver::kUnknown;
  std::string driver_id;  // Of the order or the raid that drives it. Otherwise empty.
  std::string place;      // The last marker that it stood at.
  std::string to;         // The marker that it is going to, also during a talk. Otherwise empty.
  TalkPolicy talk = TalkPolicy::kUnknown;  // What a talk begun now would be like.
  std::string demeanour;                   // The one that everybody sees, such as "at ease".

  // Of the plan that it last set off for or took up.
  Mode mode = Mode::kUnknown;
  std::vector<std::string> animations;
  std::vector<std::string> topics;
  std::vector<std::string> animals;
  std::string plan_data_json;

  std::vector<std::string> partners;  // Those of its plan's `with` who are there with it.
  std::optional<uint32_t> seat;       // Which of the marker's it holds, also on its way there.

  // When the shard last told of it. For any other time, use PositionAt, FacingAt and RoomAt.
  Point last_position;
  std::string last_room;  // Empty outdoors.
  int32_t facing_deg = 0;

  // Empty unless it is walking or hurrying. The last is the arrival. Two with the same time are the
  // sides of a door.
  std::vector<Waypoint> walk;

  // The marker that it is due at, while no open way leads there and it waits. Otherwise empty.
  std::string cut_off_from;

  std::optional<GameTime> until;  // When it will leave, if its entry has an `until`.
  std::string leader_id;          // The NPC that it follows. Otherwise empty.
  bool away = false;              // It has left the world at `place`, so no view or scene has it.

  // Where it is at `time`, to the same millimetre as on the shard and on every other client.
  Point PositionAt(GameTime time) const;

  // Degrees anticlockwise from +x, 0 to 359. On a walk it turns at each waypoint.
  int32_t FacingAt(GameTime time) const;
};

// Something that a `when` can ask about, such as the weather or a step of a quest.
struct Flag {
  std::string name;
  bool on = false;

  bool operator==(const Flag&) const = default;
};

struct Clock {
  GameTime time;
  double rate = 0;  // Game seconds a real second, whenever it is not paused.
  bool paused = false;
  bool following = false;   // The game's own cycle was the last to tell it the time.
  uint64_t generation = 0;  // Grows with every jump.
};

}  // namespace belfry
