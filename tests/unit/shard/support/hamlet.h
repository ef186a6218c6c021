#pragma once

#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>

#include <stdexcept>
#include <string>

namespace belfry::test {

// A world with streets, as the text of its one file. Everyone walks 6 m a minute, so ten minutes
// between neighbours on this map, and five to the pen or the gate.
//
//             gate
//           square - porch = inn (two seats, in a space of its own)
//   home  - corner
//   pen
//
//   h:ann    pen at 08:00, square at 12:00 (inn if it rains), inn at 19:00, bed at 23:00
//   h:bo     square at 13:00 to chat with ann, home at 15:00
//   h:guard  always at the gate, and defends
//
// `documents` are more of those, and start with a comma.
inline std::string Hamlet(const std::string& documents = "") {
  return absl::StrCat(R"([
  {"kind": "world", "id": "h:hamlet", "start": "d1 11:00", "walk_mm_per_minute": 6000,
   "flags": ["rain", "quest"]},
  {"kind": "marker", "id": "home", "at_mm": [0, 0]},
  {"kind": "marker", "id": "pen", "at_mm": [0, -30000], "animals": ["h:goose"]},
  {"kind": "marker", "id": "corner", "at_mm": [60000, 0]},
  {"kind": "marker", "id": "square", "at_mm": [60000, 60000]},
  {"kind": "marker", "id": "gate", "at_mm": [60000, 90000]},
  {"kind": "marker", "id": "porch", "at_mm": [120000, 60000]},
  {"kind": "marker", "id": "island", "at_mm": [900000, 0]},
  {"kind": "marker", "id": "inn", "at_mm": [0, 0], "space": "inn",
   "seats": [{"offset_mm": [3000, 0], "facing_deg": 180}, {"offset_mm": [0, 3000]}]},
  {"kind": "road", "from": "home", "to": "pen"},
  {"kind": "road", "from": "home", "to": "corner"},
  {"kind": "road", "from": "corner", "to": "square"},
  {"kind": "road", "from": "square", "to": "gate"},
  {"kind": "road", "from": "square", "to": "porch"},
  {"kind": "road", "from": "porch", "to": "inn", "door": true},
  {"kind": "npc", "id": "h:ann", "name": "Ann", "routine": "h:ann_day"},
  {"kind": "npc", "id": "h:bo", "name": "Bo", "routine": "h:bo_day"},
  {"kind": "npc", "id": "h:guard", "routine": "h:guarding"},
  {"kind": "routine", "id": "h:ann_day", "home": "home", "idle": ["yawn"], "topics": ["geese"], "entries": [
    {"at": "08:00", "plans": [
      {"mode": "pet", "place": "pen", "animals": ["h:goose"], "animations": ["feed"], "topics": ["eggs"]}]},
    {"at": "12:00", "plans": [
      {"mode": "visit", "place": "inn", "when": {"flags": ["rain"]}}, {"mode": "visit", "place": "square"}]},
    {"at": "19:00", "plans": [{"mode": "sit", "place": "inn"}, {"mode": "visit", "place": "porch"}]},
    {"at": "23:00", "plans": [{"mode": "sleep"}]}]},
  {"kind": "routine", "id": "h:bo_day", "home": "home", "entries": [
    {"at": "13:00", "plans": [
      {"mode": "chat", "place": {"marker": "square", "offset_mm": [0, -2000]}, "with": ["h:ann"]}]},
    {"at": "15:00", "plans": [{"mode": "home"}]}]},
  {"kind": "routine", "id": "h:guarding", "home": "home", "defends": true, "entries": [
    {"at": "06:00", "plans": [{"mode": "work", "place": "gate"}]}]},
  {"kind": "routine", "id": "h:drinking", "home": "home", "entries": [
    {"at": "18:00", "plans": [{"mode": "sit", "place": "inn"}, {"mode": "visit", "place": "porch"}]},
    {"at": "22:00", "plans": [{"mode": "sleep"}]}]})",
                      documents, "]");
}

// Documents for NPCs from h:d1 on, who want a seat in the inn from 18:00, or else stand on the
// porch.
inline std::string Drinkers(int count) {
  std::string documents;
  for (int i = 1; i <= count; ++i) {
    absl::StrAppend(&documents, R"(, {"kind": "npc", "routine": "h:drinking", "id": "h:d)", i,
                    R"("})");
  }
  return documents;
}

// `content` with some of its text, which must be there, replaced everywhere.
inline std::string Edited(std::string content, const std::string& from, const std::string& to) {
  if (absl::StrReplaceAll({{from, to}}, &content) == 0) throw std::invalid_argument("no " + from);
  return content;
}

}  // namespace belfry::test
