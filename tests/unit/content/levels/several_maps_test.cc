#include <gmock/gmock.h>

#include "unit/content/levels/sketch.h"

namespace belfry::content {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

const Rows kHut = {"####", "#..#", "#..#", "####"};

// A folder of three maps, of which the first two have the given additions.
LoadResult ParseVillage(const std::string& fields, const std::string& in_village = "",
                        const std::string& in_mill = "", const std::string& documents = "") {
  return ParseWorld(
      {{"a.json", R"([{"kind": "level", "id": "all", "folder": "maps", "blocked": "Walls", )" +
                      fields + "}," + documents + "]"},
       {"maps/Village.tmx", Tmx({"..#...", "......"}, in_village)},
       {"maps/inside/Old Mill.tmx", Tmx(kHut, in_mill)},
       {"maps/009-1.tmx", Tmx(kHut)},
       {"world.json", WorldWith(R"("flags": ["curfew"])")}});
}

std::vector<std::string> SpacesWithLevels(const LoadResult& result) {
  const World world = Loaded(result);
  std::vector<std::string> spaces;
  spaces.reserve(world.levels.size());
  for (const Level& level : world.levels) spaces.push_back(world.spaces[level.space]);
  return spaces;
}

TEST(FolderOfMaps, GivesASpaceForEachMap) {
  EXPECT_THAT(SpacesWithLevels(ParseVillage("")),
              UnorderedElementsAre("village", "old-mill", "map-009-1"));
  EXPECT_THAT(
      SpacesWithLevels(ParseVillage(R"("main_map": "Village", "maps": ["V*", "Old Mill"])")),
      ElementsAre("", "old-mill"));
}

TEST(FolderOfMaps, LeavesOutAMapThatAnotherLevelNames) {
  EXPECT_THAT(SpacesWithLevels(ParseVillage(
                  "", "", "", R"({"kind": "level", "id": "v", "file": "maps/Village.tmx"})")),
              UnorderedElementsAre("", "old-mill", "map-009-1"));
}

TEST(FolderOfMaps, MistakesInTheChoiceOfMapsAreErrors) {
  EXPECT_THAT(Errors(ParseVillage(R"("main_map": "Vilage")")),
              OneError(R"(no map "Vilage" (did you mean "Village"?))"));
  EXPECT_THAT(Errors(ParseVillage(R"("maps": ["Village", "House*"])")),
              OneError(R"(no map "House*")"));
  EXPECT_THAT(Errors(ParseVillage(R"("space": "town")")), OneError(R"("main_map")"));
  EXPECT_THAT(
      Errors(ParseVillage(
          "", "", "",
          R"({"kind": "level", "id": "v", "file": "maps/Village.tmx", "space": "old-mill"})")),
      OneError(R"(are both the ground of space "old-mill")"));
}

TEST(FolderOfMaps, QualifiedIdsLetEachMapHaveABed) {
  const std::string bed = ObjectAt("marker", "Bed", 1, 1);
  const World world =
      Loaded(ParseVillage(R"("main_map": "Village", "qualify_ids": true)", ObjectLayer(bed),
                          ObjectLayer(bed + ObjectAt("door", "exit", 2, 2, {{"to", ":bed"}}))));
  EXPECT_TRUE(world.FindMarker("old-mill:bed"));
  EXPECT_THAT(RoadsOf(world), ElementsAre("old-mill:exit = bed"));
}

TEST(FolderOfMaps, AMapThatSpellsItsWallLayerDifferentlyGetsAWarning) {
  EXPECT_THAT(
      Warnings(ParseVillage(R"("blocked_layers": ["Water"])",
                            TileLayer("Water", {"#.....", "......"}), TileLayer("Watre", kHut))),
      OneError(
          R"(Old Mill.tmx:1:1: warning: this map has no layer "Water", which its level names, but has "Watre")"));
}

TEST(FolderOfMaps, ASelectorMayPickNothingInSomeOfThem) {
  EXPECT_THAT(Warnings(ParseVillage(R"("blocked_layers": ["Water"])",
                                    TileLayer("Water", {"#.....", "......"}))),
              IsEmpty());
}

TEST(Warps, AreCapturedFromOnePropertyOrSeveralAndRunOneWay) {
  const LoadResult result = ParseVillage(
      R"("main_map": "Village", "warps": [
         {"class": "event", "properties": {"act*": "teleport {map},{x},{y}*"}, "when": {"not_flags": ["curfew"]}},
         {"class": "warp", "properties": {"dest_map": "{map}", "dest_x": "{x}", "dest_y": "{y}"}}])",
      ObjectLayer(ObjectAt("event", "", 2, 0,
                           {{"act1", "sing"}, {"act2", "teleport Old Mill.tmx, 1,2,0.3"}}) +
                  ObjectAt("event", "", 4, 0, {{"act1", "sing"}})),
      ObjectLayer(
          ObjectAt("warp", "", 1, 3, {{"dest_map", "Village"}, {"dest_x", "2"}, {"dest_y", "1"}})));
  EXPECT_THAT(Warnings(result), IsEmpty());
  const World world = Loaded(result);
  EXPECT_THAT(RoadsOf(world),
              ElementsAre("door:2_0 > door:old-mill:1_2", "door:old-mill:1_3 > door:2_1"));
  EXPECT_EQ(world.closables.size(), 1);
  for (const Marker& marker : world.markers) {
    EXPECT_TRUE(marker.generated);
    EXPECT_EQ(marker.region, world.markers[0].region) << marker.id;
  }
}

TEST(Warps, ComeFromTilesAndFromAPropertyOfTheMap) {
  const LoadResult result = ParseVillage(
      R"("tile_data": {"name": "TileData"}, "warps": [
         {"layer": "Walls", "properties": {"Action": "*Warp {x} {y} {map}*"}},
         {"map_property": "Warp", "pattern": "{from_x} {from_y} {map} {x} {y}"}])",
      ObjectLayer(ObjectAt("", "TileData", 2, 0, {{"Action", "LockedWarp 1 1 009-1 800 2000"}}),
                  "Walls") +
          XmlProperties({{"Warp", "6 1 Village 0 0  -1 0 009-1 2 2"}}));
  EXPECT_THAT(Warnings(result), IsEmpty());
  EXPECT_THAT(RoadsOf(Loaded(result)),
              UnorderedElementsAre("door:village:2_0 > door:map-009-1:1_1",
                                   "door:village:6_1 > door:village:0_0",
                                   "door:village:-1_0 > door:map-009-1:2_2"));
}

TEST(Warps, CanLeadToAnObjectAndThoseToAbsentMapsAreLeftOutWithOneWarning) {
  const auto exit = [](int column, const std::string& url) {
    return ObjectAt("", "", column, 1, {{"exitUrl", url}});
  };
  const LoadResult result =
      ParseVillage(R"("warps": {"properties": {"exitUrl": "{map}#{object}"}})",
                   ObjectLayer(exit(0, "../inside/Old Mill.tmx#entry") + exit(1, "cave.tmx#a") +
                               exit(2, "sea.tmx#a")),
                   ObjectLayer(ObjectAt("", "entry", 2, 1)));
  EXPECT_THAT(Warnings(result), OneError(R"(left out: "cave.tmx", "sea.tmx" [missing-map])"));
  EXPECT_THAT(RoadsOf(Loaded(result)), ElementsAre("door:village:0_1 > door:old-mill:2_1"));
}

TEST(Warps, MustSayWhereTheyLeadAndShouldMatchSomething) {
  const std::string warp = ObjectLayer(ObjectAt("warp", "", 0, 0, {{"to", "1;1"}}));
  EXPECT_THAT(Errors(ParseVillage(R"("warps": {"class": "warp"})", warp)),
              OneError("does not say where it leads"));
  EXPECT_THAT(Errors(ParseVillage(R"("warps": {"properties": {"to": "{mapp} {x} {y}"}})", warp)),
              OneError(R"(unknown placeholder "mapp" (did you mean "map"?))"));
  EXPECT_THAT(Warnings(ParseVillage(R"("warps": {"properties": {"to": "{x},{y}"}})", warp)),
              OneError("nothing in this level matches this warp"));
}

TEST(DoorsInTheDocument, JoinTilesOfAnyMaps) {
  const LoadResult result = ParseVillage(
      R"("main_map": "Village", "doors": [{"tile": [2, 0], "to_map": "Old Mill", "to_tile": [1, 3]}])");
  EXPECT_THAT(Warnings(result), IsEmpty());
  const World world = Loaded(result);
  EXPECT_THAT(RoadsOf(world), ElementsAre("door:2_0 = door:old-mill:1_3"));
  EXPECT_EQ(MarkerOf(world, "door:old-mill:1_3").at.y, -2750);
  EXPECT_THAT(Errors(ParseVillage(R"("doors": [{"tile": [2, 0], "to_tile": [1, 3]}])")),
              OneError(R"(this door needs "map")"));
  EXPECT_THAT(
      Errors(ParseVillage(R"("doors": [{"map": "Vilage", "tile": [2, 0], "to_tile": [1, 3]}])")),
      OneError(R"((did you mean "Village"?))"));
}

// Two levels of 3 by 1 cells, side by side, each with a wall in its first or last cell.
LoadResult ParseProject(const std::string& layout, const std::string& fields) {
  const auto level = [](const char* name, int x, const char* cells, int entity_x) {
    return absl::StrFormat(
        R"({"identifier": "%s", "worldX": %d, "worldY": 0, "pxWid": 48, "pxHei": 16, "layerInstances": [
            {"__identifier": "Things", "__type": "Entities", "__cWid": 3, "__cHei": 1, "__gridSize": 16, "layerDefUid": 2,
             "entityInstances": [{"__identifier": "Marker", "iid": "%s", "px": [%d, 0], "__pivot": [0, 0], "width": 16, "height": 16,
               "fieldInstances": [{"__identifier": "name", "__type": "String", "__value": "%s end"}]}]},
            {"__identifier": "Ground", "__type": "IntGrid", "__cWid": 3, "__cHei": 1, "__gridSize": 16, "layerDefUid": 1, "intGridCsv": [%s]}]})",
        name, x, name, entity_x, name, cells);
  };
  const std::string project = absl::StrFormat(
      R"({"jsonVersion": "1.5.3", "defaultGridSize": 16, "worldLayout": "%s", "levels": [%s, %s], "defs": {"tilesets": [], "entities": [], "layers": [
          {"uid": 1, "identifier": "Ground", "__type": "IntGrid", "gridSize": 16, "intGridValues": [{"value": 1, "identifier": "rock"}, {"value": 2, "identifier": "grass"}]},
          {"uid": 2, "identifier": "Things", "__type": "Entities", "gridSize": 16}]}})",
      layout, level("West", 0, "1, 2, 0", 16), level("East", 48, "0, 2, 1", 16));
  return ParseWorld(
      {{"a.json", R"({"kind": "level", "id": "all", "file": "game.json", )" + fields + "}"},
       {"game.json", project},
       {"world.json", kWorld}});
}

TEST(LdtkProject, LevelsThatLieSideBySideAreOneSpace) {
  const World world = Loaded(ParseProject("GridVania", R"("blocked": {"int_grid": "rock"})"));
  ASSERT_EQ(world.levels.size(), 1);
  EXPECT_EQ(world.levels[0].maps.size(), 2);
  EXPECT_EQ(MarkerOf(world, "east-end").at, TileCentre(4, 0));
  EXPECT_EQ(MarkerOf(world, "east-end").region, MarkerOf(world, "west-end").region);
  EXPECT_FALSE(GroundAt(world, TileCentre(5, 0)));
}

TEST(LdtkProject, ALevelKeepsItsPlaceWhicheverOthersAreRead) {
  const World world =
      Loaded(ParseProject("GridVania", R"("blocked": {"int_grid": "rock"}, "maps": "East")"));
  EXPECT_EQ(MarkerOf(world, "east-end").at, TileCentre(4, 0));
}

TEST(LdtkProject, EachLevelOfALinearLayoutIsASpace) {
  EXPECT_THAT(SpacesWithLevels(ParseProject("LinearHorizontal", R"("blocked": {"int_grid": 1})")),
              UnorderedElementsAre("west", "east"));
  EXPECT_THAT(SpacesWithLevels(ParseProject("LinearHorizontal",
                                            R"("blocked": {"int_grid": 1}, "maps": "East")")),
              ElementsAre(""));
  EXPECT_THAT(Errors(ParseProject("Free", R"("blocked": {"int_grid": "rocks"})")),
              OneError(R"(no IntGrid value "rocks" (did you mean "rock"?))"));
}

}  // namespace
}  // namespace belfry::content
