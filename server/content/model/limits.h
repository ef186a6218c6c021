#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>
#include <variant>

// What content may hold. NPCs and plans that the game makes at run time are held to the same.
namespace belfry::content {

inline constexpr size_t kMaxPlans = 64;    // Of an entry or an order.
inline constexpr size_t kMaxStops = 64;    // Of a patrol, and places in `any_of`.
inline constexpr size_t kMaxNames = 16;    // In `animations`, `topics`, `idle` and `with`.
inline constexpr size_t kMaxAnimals = 64;  // Of a marker or a plan.
inline constexpr size_t kMaxSeats = 1000;  // Of a marker.
inline constexpr size_t kMaxVariants = 1000;
inline constexpr uint32_t kMaxTalkers = 1000;
inline constexpr uint32_t kMaxPopulation = 20'000'000;  // Of all crowds together.
inline constexpr size_t kMaxCorners = 1000;             // Of a room.
inline constexpr int32_t kMaxAmount = 1000;  // That an interaction adds to a scale, or takes away.
inline constexpr int32_t kMaxEarshotMm = 1'000'000'000;
inline constexpr size_t kMaxFlags = 100'000;
inline constexpr size_t kMaxFlagSchedules = 1000;
inline constexpr size_t kMaxLeaderChain = 32;           // Leaders ahead of one follower.
inline constexpr int32_t kMaxFollowOffsetMm = 100'000;  // Along each axis, and of its radius.
inline constexpr size_t kMaxDataBytes = 16'384;         // As compact JSON.

inline constexpr std::chrono::minutes kMaxWait{1440};
inline constexpr std::chrono::minutes kMaxSpread{720};
inline constexpr std::chrono::minutes kMaxVary{720};
inline constexpr std::chrono::hours kMaxTravel{24};
inline constexpr std::chrono::seconds kMaxTalk{86'400};
inline constexpr int64_t kMinWalkMmPerMinute = 10;
inline constexpr int64_t kMaxWalkMmPerMinute = 1'000'000'000;

// These five give what is wrong with the text, as "must be …", or nothing if it is right.

// The id of an NPC, a season or an animal, such as "core:baker".
std::string ContentIdProblem(std::string_view text);
// The id of a marker or a space, such as "farm-gate".
std::string PlaceIdProblem(std::string_view text);
// The name of a clip, a topic, a flag or a weekday, such as "idle_look".
std::string NameProblem(std::string_view text);
// An NPC's `name`.
std::string DisplayNameProblem(std::string_view text);
// The words of a demeanour, such as "trembling, defiant".
std::string DemeanourProblem(std::string_view text);

// JSON text as a `data` field holds it, or what is wrong with it, as "must be …". No text and
// `null` both give the empty string.
struct DataProblem {
  std::string text;
};
std::variant<std::string, DataProblem> ToData(std::string_view json);

}  // namespace belfry::content
