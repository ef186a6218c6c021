#include "content/model/zones.h"

#include "support/two_zones.h"
#include "unit/content/small_town.h"

namespace belfry::content {
namespace {

using testing::ElementsAre;

LoadResult Zone(const std::string& zone, const std::string& more = "[]") {
  return ParseWorld({{"a.json", more}, {"world.json", test::TwoZones()}}, nullptr, zone);
}

TEST(Zones, EachHasThoseWhoseHomeIsInItAndKnowsWhereTheRestAre) {
  const World north = Loaded(Zone("north"));
  const World south = Loaded(Zone("south"));
  EXPECT_THAT(IdsIn(north), ElementsAre("z:nan"));
  EXPECT_THAT(IdsIn(south), ElementsAre("z:folk_1", "z:folk_2", "z:folk_3", "z:sam"));
  EXPECT_THAT(north.zones, ElementsAre("north", "south"));
  EXPECT_EQ(north.markers.size(), 5);
  EXPECT_NE(north.digest, south.digest);
  for (const std::string& id : IdsIn(south)) {
    EXPECT_EQ(ZoneOfRemoteNpc(north, id), "south");
    EXPECT_EQ(ZoneOfRemoteNpc(south, id), std::nullopt);
  }
  for (const char* nobody : {"z:folk_4", "z:folk", "z:sam_1", ""})
    EXPECT_EQ(ZoneOfRemoteNpc(north, nobody), std::nullopt) << nobody;
}

TEST(Zones, WhatCrossesThemIsAnErrorOnlyInAWorldThatIsSplit) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {RoutineDoing(R"({"mode": "work", "place": "mill"}, {"mode": "visit", "place": "fold"})"),
       R"(a.json:1:27: error: routine "t:day" crosses zones: "mill" is in the zone "south", and "fold" in the zone "north")"},
      {RoutineDoing(R"({"mode": "patrol", "places": ["mill", "moor"]})"), R"("moor" in no zone)"},
      {R"({"kind": "npc", "id": "z:x", "routine": "z:milling", "home": "hut"})",
       R"(npc "z:x" crosses zones)"},
      {R"({"kind": "npc", "id": "z:x", "routine": "z:milling",
           "variants": [{"when": {"flags": ["fair"]}, "routine": "z:herding"}]})",
       R"(npc "z:x" crosses zones)"},
      {R"({"kind": "crowd", "id": "z:x", "count": 2, "routines": ["z:milling", "z:herding"]})",
       R"(crowd "z:x" crosses zones)"},
      {ListOf({RoutineDoing(R"({"mode": "follow", "leader": "z:folk"})"),
               R"({"kind": "npc", "id": "z:x", "routine": "t:day", "home": "hut"})"}),
       R"(npc "z:x" is in the zone "north", and cannot follow "z:folk", which is in the zone "south")"},
      {R"({"kind": "npc", "id": "z:x", "routine": "z:milling", "home": "moor"})",
       R"(no shard would run npc "z:x": its home "moor" has no "zone")"},
  };
  for (const auto& [text, error] : cases) {
    EXPECT_THAT(Errors(Zone("north", text)), OneError(error)) << text;
    EXPECT_THAT(AsLines(CheckZones(Loaded(Zone("", text)))), OneError(error)) << text;
  }
}

TEST(Zones, OneThatNoMarkerHasIsRefusedWithTheNearestName) {
  EXPECT_THAT(Errors(Zone("nort")), OneError(R"(the zone "nort" (did you mean "north"?))"));
}

}  // namespace
}  // namespace belfry::content
