#pragma once

#include <absl/strings/str_cat.h>

#include <string>

// A world for forecasts and explanations of wandering, company, chance and absence. It starts at
// d1 06:00, and every place is ten minutes' walk from `home`.
namespace belfry::test {

// An NPC "f:ID" that sleeps at `home` from 23:00, and has these other entries.
inline std::string Fairgoer(const std::string& id, const std::string& entries,
                            const std::string& home = "home") {
  return absl::StrCat(R"(, {"kind": "npc", "id": "f:)", id, R"(", "routine": "f:)", id, R"(_day"},
    {"kind": "routine", "id": "f:)",
                      id, R"(_day", "home": ")", home, R"(", "entries": [)", entries,
                      R"(, {"at": "23:00", "plans": [{"mode": "sleep"}]}]})");
}

inline std::string EntryAt(const std::string& at, const std::string& plans,
                           const std::string& more = "") {
  return absl::StrCat(R"({"at": ")", at, R"(", "plans": [)", plans, "]", more, "}");
}

inline std::string Follower(const std::string& id, const std::string& leader) {
  return Fairgoer(id, EntryAt("08:00", R"({"mode": "follow", "leader": "f:)" + leader + R"("})"));
}

// It works at the green from 09:00, and leaves at the gate at 17:00.
inline std::string Pedlar() {
  return Fairgoer("pedlar", EntryAt("09:00", R"({"mode": "work", "place": "green"})") + ", " +
                                EntryAt("17:00", R"({"mode": "away", "place": "gate"})"));
}

inline std::string Fair(const std::string& fairgoers) {
  return R"([{"kind": "world", "id": "f:fair", "walk_mm_per_minute": 6000, "flags": ["rain"]},
    {"kind": "flag", "id": "noon", "from": "12:00", "until": "13:00"},
    {"kind": "marker", "id": "home", "at_mm": [0, 0]},
    {"kind": "marker", "id": "hut", "at_mm": [0, 9000], "seats": [
      {"offset_mm": [0, 1000], "for": ["sleep"]}, {"offset_mm": [0, 2000]}]},
    {"kind": "marker", "id": "green", "at_mm": [60000, 0]},
    {"kind": "marker", "id": "gate", "at_mm": [-60000, 0]},
    {"kind": "marker", "id": "crown", "at_mm": [0, 60000], "seats": [{"offset_mm": [1000, 0]}]},
    {"kind": "marker", "id": "swan", "at_mm": [0, -60000], "seats": [{"offset_mm": [1000, 0]}]},
    {"kind": "marker", "id": "counter", "at_mm": [36000, 48000], "queue": true, "seats": [
      {"offset_mm": [0, 0], "for": ["visit"]}, {"offset_mm": [0, 1000], "for": ["visit"]}]})" +
         fairgoers + "]";
}

}  // namespace belfry::test
