#pragma once

#include <absl/strings/str_cat.h>

#include <string>

namespace belfry::chaos {

inline constexpr char kSmith[] = "c:smith";  // Takes one talker.
inline constexpr char kCrier[] = "c:crier";  // Takes two.
inline constexpr char kGuest[] = "guest";    // The player of every turn and scene.
inline constexpr char kWalkersRoutine[] = "c:round";
inline constexpr int kWalkers = 12;
inline constexpr int kRate = 60;
inline constexpr int kTownWidthMm = 60'000;

inline std::string Walker(int number) { return absl::StrCat("c:walker", number); }

// The text of a world in which somebody is always walking. The smith and the crier stay within
// earshot of the origin and always talk; the walkers go round the town's corners, each at a speed
// of their own.
inline std::string Town() {
  std::string text = absl::StrCat(R"([
  {"kind": "world", "id": "c:town", "walk_mm_per_minute": 2000, "max_talk_seconds": 3600,
   "rate": )",
                                  kRate, R"(},
  {"kind": "marker", "id": "square", "at_mm": [0, 0]},
  {"kind": "marker", "id": "well", "at_mm": [8000, 0]},
  {"kind": "marker", "id": "mill", "at_mm": [60000, 0]},
  {"kind": "marker", "id": "gate", "at_mm": [60000, 60000]},
  {"kind": "marker", "id": "farm", "at_mm": [0, 60000]},
  {"kind": "routine", "id": "c:pace", "home": "square", "entries": [{"at": "00:00", "plans": [
    {"mode": "patrol", "places": ["square", "well"], "wait_minutes": 30}]}]},
  {"kind": "routine", "id": "c:round", "home": "farm", "entries": [{"at": "00:00", "plans": [
    {"mode": "patrol", "places": ["square", "mill", "gate", "farm"], "wait_minutes": 20}]}]},
  {"kind": "npc", "id": "c:smith", "routine": "c:pace"},
  {"kind": "npc", "id": "c:crier", "routine": "c:pace", "max_talkers": 2})");
  for (int i = 0; i < kWalkers; ++i) {
    absl::StrAppend(&text, R"(, {"kind": "npc", "routine": "c:round", "id": ")", Walker(i),
                    R"(", "walk_mm_per_minute": )", 1000 + 170 * i, "}");
  }
  return text + "]";
}

}  // namespace belfry::chaos
