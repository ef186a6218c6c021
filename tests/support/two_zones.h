#pragma once

#include <string>

namespace belfry::test {

// A world of two zones, as the text of its one file, with `documents` added after a comma each. It
// starts at d1 06:00, and walks take a quarter of an hour.
//
//   north   z:nan                     at the fold from 08:00 unless it rains, then in her hut
//   south   z:sam, z:folk_1 to _3     at the mill from 08:00, then in their row from 20:00
inline std::string TwoZones(const std::string& documents = "") {
  return R"([{"kind": "world", "id": "z:land", "flags": ["rain", "fair"]},
  {"kind": "marker", "id": "hut", "zone": "north", "at_mm": [0, 90000]},
  {"kind": "marker", "id": "fold", "zone": "north", "at_mm": [9000, 90000], "when": {"not_flags": ["rain"]}},
  {"kind": "marker", "id": "row", "zone": "south", "at_mm": [0, 0]},
  {"kind": "marker", "id": "mill", "zone": "south", "at_mm": [9000, 0]},
  {"kind": "marker", "id": "moor", "at_mm": [0, 40000]},
  {"kind": "npc", "id": "z:nan", "routine": "z:herding"},
  {"kind": "npc", "id": "z:sam", "routine": "z:milling"},
  {"kind": "crowd", "id": "z:folk", "count": 3, "routines": ["z:milling"]},
  {"kind": "routine", "id": "z:herding", "home": "hut", "entries": [
    {"at": "08:00", "plans": [{"mode": "work", "place": "fold"}]}, {"at": "20:00", "plans": [{"mode": "home"}]}]},
  {"kind": "routine", "id": "z:milling", "home": "row", "entries": [
    {"at": "08:00", "plans": [{"mode": "work", "place": "mill"}]}, {"at": "20:00", "plans": [{"mode": "home"}]}]})" +
         documents + "]";
}

}  // namespace belfry::test
