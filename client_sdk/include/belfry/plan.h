#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "belfry/relationship.h"
#include "belfry/types.h"

// Content that the game makes at run time. It means what it does in a file, within the same limits.
namespace belfry {

// A `when`. It holds if all its parts do, and an empty part always does.
struct Condition {
  std::vector<std::string> seasons;
  std::vector<std::string> weekdays;
  std::vector<int32_t> days;  // Of the season, from 1.
  std::vector<std::string> flags;
  std::vector<std::string> not_flags;
  std::optional<double> chance;  // From 0 to 1, drawn for each NPC and day.

  bool operator==(const Condition&) const = default;
};

// Millimetres from a point, z up.
struct Offset {
  int32_t x = 0;
  int32_t y = 0;
  int32_t z = 0;

  bool operator==(const Offset&) const = default;
};

struct Place {
  std::string marker;
  Offset offset;
  int32_t radius_mm = 0;              // Each NPC gets a spot of its own within this distance.
  std::optional<int32_t> facing_deg;  // Unset: the marker's.
  std::optional<GameDuration> wait;   // At this stop of a patrol. Unset: the plan's.

  bool operator==(const Place&) const = default;
};

// What to do, and where.
struct Plan {
  Mode mode = Mode::kVisit;
  // One, or the stops of a patrol. None with `any_of` or `room`, to follow, or to use its home.
  std::vector<Place> places;
  GameDuration wait{};  // At each stop of a patrol, or a wanderer's shortest.
  TalkPolicy talk = TalkPolicy::kHold;
  std::vector<std::string> animations;
  std::vector<std::string> topics;
  std::vector<std::string> animals;
  std::vector<std::string> with;
  Condition when;
  std::string data_json;
  std::vector<Place> any_of;  // In place of `places`: one is drawn for each NPC and day.

  // For kWander.
  std::optional<GameDuration> longest_wait;  // Unset: `wait`, or 1 to 3 minutes if that is 0.
  std::string room;                          // It keeps to this room.

  // For kFollow.
  std::string leader_id;         // An NPC or a crowd.
  std::optional<Offset> offset;  // x is ahead of the leader, y to its left. Unset: a metre behind.
  int32_t radius_mm = 0;         // Each NPC gets a place of its own this near to the offset.

  bool operator==(const Plan&) const = default;
};

// An NPC to spawn. With nothing but an id, it is one of the content that was removed.
struct Newcomer {
  struct Variant {
    Condition when;
    std::string routine;
  };

  std::string id;
  std::string name;
  std::string routine;
  std::vector<Variant> variants;
  std::string home;
  uint32_t max_talkers = 0;            // 0 is the default, of one.
  std::optional<GameDuration> travel;  // Between markers, as `travel_hours`.
  std::optional<int64_t> walk_mm_per_minute;
  std::optional<std::chrono::milliseconds> max_talk;  // Real time.
  std::string data_json;
  Feelings relationship;  // With a player who has had no turn yet.
};

}  // namespace belfry
