#pragma once

#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>

#include <string>

namespace belfry::test {

// A small world with something for each of the director's calls, as the text of its one file.
// Everyone lives at the cottage, and walks 6 m a minute. Lengths are metres:
//
//   pen (0, 30)   gate (60, 60)
//    |             |
//   cottage ----- square (60, 0) ----- porch (120, 0) == door == inn, a space with one seat
//
//   h:ann, h:bo  chat in the square from 08:00; in the rain she sits at the inn, and he goes home
//   h:guard      stands at the gate, and defends
//   h:herd       pets the pen's goose, or else visits the gate
//
// `documents` are more documents, each after a comma.
inline std::string Hamlet(const std::string& documents = "") {
  return absl::StrCat(R"([
  {"kind": "world", "id": "h:hamlet", "start": "d1 11:00", "walk_mm_per_minute": 6000,
   "flags": ["feast", "rain"]},
  {"kind": "marker", "id": "cottage", "at_mm": [0, 0]},
  {"kind": "marker", "id": "square", "at_mm": [60000, 0]},
  {"kind": "marker", "id": "gate", "at_mm": [60000, 60000], "facing_deg": 90},
  {"kind": "marker", "id": "pen", "at_mm": [0, 30000], "animals": ["h:goose"]},
  {"kind": "marker", "id": "porch", "at_mm": [120000, 0]},
  {"kind": "marker", "id": "inn", "at_mm": [0, 0], "space": "inn",
   "seats": [{"offset_mm": [0, 6000], "facing_deg": 180}]},
  {"kind": "road", "from": "cottage", "to": "square"},
  {"kind": "road", "from": "cottage", "to": "pen"},
  {"kind": "road", "from": "square", "to": "gate", "via_mm": [[60000, 30000]], "data": "cobbles"},
  {"kind": "road", "from": "square", "to": "porch"},
  {"kind": "road", "from": "porch", "to": "inn", "door": true},
  {"kind": "npc", "id": "h:ann", "name": "Ann", "routine": "h:gossip"},
  {"kind": "npc", "id": "h:bo", "name": "Bo", "routine": "h:listen"},
  {"kind": "npc", "id": "h:guard", "name": "Guard", "routine": "h:watch"},
  {"kind": "npc", "id": "h:herd", "name": "Herd", "routine": "h:tend"},
  {"kind": "routine", "id": "h:gossip", "home": "cottage", "idle": ["yawn"], "topics": ["weather"],
   "entries": [
    {"at": "08:00", "plans": [
      {"mode": "chat", "place": "square", "with": ["h:bo"], "animations": ["wave", "nod"],
       "topics": ["bread"], "when": {"not_flags": ["rain"]}},
      {"mode": "sit", "place": "inn"}]},
    {"at": "22:00", "plans": [{"mode": "sleep"}]}]},
  {"kind": "routine", "id": "h:listen", "home": "cottage", "entries": [
    {"at": "08:00", "plans": [{"mode": "chat", "with": ["h:ann"],
                               "place": {"marker": "square", "offset_mm": [0, -1000]}}]},
    {"at": "22:00", "plans": [{"mode": "sleep"}]}]},
  {"kind": "routine", "id": "h:watch", "home": "cottage", "defends": true, "entries": [
    {"at": "00:00", "plans": [{"mode": "work", "place": "gate"}]}]},
  {"kind": "routine", "id": "h:tend", "home": "cottage", "entries": [
    {"at": "00:00", "plans": [{"mode": "pet", "place": "pen", "animals": ["h:goose"]},
                              {"mode": "visit", "place": "gate"}]}]})",
                      documents, "]");
}

// An edit of it: the guard has a new name and is posted to the porch, the herd has gone, and Cy has
// come.
inline std::string EditedHamlet() {
  return absl::StrReplaceAll(Hamlet(),
                             {{R"("work", "place": "gate")", R"("work", "place": "porch")"},
                              {R"("Guard")", R"("Captain")"},
                              {R"("h:herd", "name": "Herd")", R"("h:cy", "name": "Cy")"}});
}

// An edit that does not load.
inline std::string BrokenHamlet() {
  return absl::StrReplaceAll(Hamlet(),
                             {{R"("work", "place": "gate")", R"("work", "place": "gaet")"}});
}

}  // namespace belfry::test
