#include <gmock/gmock.h>

#include "unit/content/levels/sketch.h"

namespace belfry::content {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

std::string TileWith(int id, const EditorValues& values) {
  return absl::StrFormat("<tile id='%d'>%s</tile>", id, XmlProperties(values));
}

TEST(LevelWalls, TheDefaultRadiusLeavesAOneTileDoorOpenAndHalfATileSealsIt) {
  const std::string map = Tmx({"..#..", "..#..", ".....", "..#..", "..#.."});
  EXPECT_EQ(SketchOf(ParseLevel(map))[1], "aa#aa");
  EXPECT_FALSE(GroundAt(Loaded(ParseLevel(map)), {1900, -500}));
  EXPECT_EQ(SketchOf(ParseLevel(map, R"("blocked": "Walls", "agent_radius_m": 0.5)"))[1], "aa#bb");
}

TEST(LevelWalls, NobodySlipsBetweenDiagonalBlocksEvenWithNoRadius) {
  EXPECT_THAT(
      SketchOf(ParseLevel(Tmx({".#", "#."}), R"("blocked": "Walls", "agent_radius_mm": 0)")),
      ElementsAre("a#", "#b"));
}

TEST(LevelWalls, TheTileSizeAndTheOriginPlaceTheMap) {
  const World world = Loaded(
      ParseLevel(Tmx({"..#"}), R"("blocked": "Walls", "tile_mm": 2000, "origin_m": [10, 20, 5])",
                 R"({"kind": "marker", "id": "a", "tile": [1, 0]},
                    {"kind": "marker", "id": "b", "at_mm": [11000, 19000]})"));
  EXPECT_EQ(MarkerOf(world, "a").at, (Point{13000, 19000, 5000}));
  EXPECT_EQ(MarkerOf(world, "b").at, (Point{11000, 19000, 5000}));
  EXPECT_FALSE(GroundAt(world, {15000, 19000, 5000}));
  EXPECT_FALSE(GroundAt(world, {9000, 19000, 5000}));
}

TEST(LevelWalls, ComeFromTilesByPropertyClassOrId) {
  const std::string map = Tmx({"1234"}, "",
                              TileWith(1, {{"collides", "true"}}) +
                                  TileWith(2, {{"collides", "false"}, {"Type", "Lava"}}) +
                                  "<tile id='3' type='rock'/>");
  const auto sketch = [&](const std::string& selector) {
    return SketchOf(ParseLevel(map, R"("blocked": )" + selector))[0];
  };
  EXPECT_EQ(sketch(R"({"property": "collides"})"), "#aaa");
  EXPECT_EQ(sketch(R"({"properties": {"collides": false}})"), "a#bb");
  EXPECT_EQ(sketch(R"({"properties": {"Type": ["Ice", "L*"]}})"), "a#bb");
  EXPECT_EQ(sketch(R"({"class": "rock"})"), "aa#b");
  EXPECT_EQ(sketch(R"({"tileset": "stone", "tile_id": [1, 4]})"), "#aa#");
}

TEST(LevelWalls, ALayerIsNamedAloneByItsPathOrByItsGroup) {
  const std::string map = Tmx({"..."}, "<group name='up'>" + TileLayer("one", {"#.."}) +
                                           TileLayer("two", {"..#"}) + "</group>");
  EXPECT_EQ(SketchOf(ParseLevel(map, R"("blocked_layers": ["one"])"))[0], "#aa");
  EXPECT_EQ(SketchOf(ParseLevel(map, R"("blocked_layers": ["up/two"])"))[0], "aa#");
  EXPECT_EQ(SketchOf(ParseLevel(map, R"("blocked_layers": ["up"])"))[0], "#a#");
}

TEST(LevelWalls, ACollisionShapeIsFlippedWithItsTile) {
  const std::string left_third =
      "<tile id='1'><objectgroup><object x='0' y='0' width='3' height='10'/></objectgroup></tile>";
  const World world =
      Loaded(ParseLevel(Tmx({"1.."}, TileLayer("Flipped", {"..1"}, 1U << 31), left_third),
                        R"("blocked": {"collision_shapes": true}, "agent_radius_mm": 0)"));
  EXPECT_FALSE(GroundAt(world, {200, -500}));
  EXPECT_TRUE(GroundAt(world, {400, -500}));
  EXPECT_TRUE(GroundAt(world, {2200, -500}));
  EXPECT_FALSE(GroundAt(world, {2800, -500}));
}

TEST(LevelWalls, PolygonsBlockAndPolylinesAreThinWalls) {
  const std::string map = Tmx(
      {"....", "...."},
      ObjectLayer("<object type='wall' x='0' y='0'><polygon points='0,0 15,0 0,15'/></object>"
                  "<object type='wall-line' x='30' y='0'><polyline points='0,0 0,20'/></object>" +
                  ObjectAt("rug", "", 1, 1)));
  EXPECT_THAT(SketchOf(ParseLevel(map, R"("blocked": {"class": "wall*"}, "agent_radius_mm": 0)")),
              ElementsAre("#aab", "aaab"));
}

TEST(LevelWalls, ATileClosesTheSidesThatItsPropertyDoesNotList) {
  const std::string tiles = TileWith(1, {{"enter", "left, up"}});
  const std::string fields = R"("blocked": {"open_sides": "enter"})";
  EXPECT_EQ(SketchOf(ParseLevel(Tmx({".1."}, "", tiles), fields))[0], "aab");
  EXPECT_EQ(SketchOf(ParseLevel(Tmx({"..."}, TileLayer("F", {".1."}, 1U << 31), tiles), fields))[0],
            "abb");
}

TEST(LevelWalls, ExceptLeavesOutTilesAndTileDataGivesOneCellProperties) {
  const std::string map =
      Tmx({"#1#2#"},
          ObjectLayer(ObjectAt("", "TileData", 2, 0, {{"Passable", "T"}}) +
                          ObjectAt("", "TileData", 3, 0, {{"Passable", "false"}}),
                      "Walls"),
          TileWith(1, {{"Passable", "T"}}) + TileWith(2, {{"Passable", "T"}}));
  EXPECT_EQ(SketchOf(ParseLevel(map, R"("tile_data": {"name": "TileData"},
      "blocked": {"layer": "Walls", "except": {"property": "Passable"}})"))[0],
            "#aa##");
}

TEST(LevelWalls, OnlyExceptUnderLetsAnotherLayerClearAWall) {
  const std::string map = Tmx({".##.#"}, TileLayer("Bridge", {"###.."}));
  EXPECT_EQ(
      SketchOf(ParseLevel(map, R"("blocked": {"layer": "Walls", "except_under": "Bridge"})"))[0],
      "aaaa#");
  EXPECT_EQ(SketchOf(ParseLevel(map, R"("blocked": {"layer": "Walls", "except": "Bridge"})"))[0],
            "a##b#");
}

TEST(LevelWalls, OnlyTheFloorIsWalkableAndItEndsAtTheEdgeOfTheMap) {
  const LoadResult result =
      ParseLevel(Tmx({"....."}, TileLayer("Floor", {"##..."}) +
                                    ObjectLayer(ObjectAt("", "", 3, 0, {}, 5), "Floor")),
                 R"("floor": "Floor")");
  EXPECT_THAT(Warnings(result), IsEmpty());
  EXPECT_EQ(SketchOf(result)[0], "aa#bb");
  EXPECT_FALSE(GroundAt(Loaded(result), {5000, -500}));
}

TEST(LevelWalls, TheLastCostThatCoversAPointApplies) {
  const World world = Loaded(ParseLevel(
      Tmx({"...#"}, TileLayer("Path", {".##."}) + TileLayer("Mud", {"..#."})),
      R"("blocked": "Walls", "default_cost": 2, "costs": [{"layer": "Path", "cost": 0.5}, {"layer": "Mud", "cost": 9}])"));
  const auto cost = [&](int column) {
    return GroundAt(world, TileCentre(column, 0)).value_or(ground::Triangle()).cost;
  };
  EXPECT_THAT((std::vector{cost(0), cost(1), cost(2)}), ElementsAre(200, 50, 900));
}

TEST(LevelWalls, ANameThatTheMapLacksIsAnErrorWithASuggestion) {
  const std::string map =
      Tmx({"1."}, ObjectLayer(ObjectAt("fence", "", 0, 0)), TileWith(1, {{"collides", "true"}}));
  const std::vector<std::pair<std::string, std::string>> cases = {
      {R"("blocked_layers": ["Wals"])",
       R"(a.json:1:73: error: this level has no layer "Wals" (did you mean "Walls"?))"},
      {R"("blocked_layers": ["Collision"])",
       R"(no layer "Collision" (there are "Things", "Walls"))"},
      {R"("blocked": {"class": "fense"})", R"(no class "fense" (did you mean "fence"?))"},
      {R"("blocked": {"property": "colides"})",
       R"(no property "colides" (did you mean "collides"?))"},
      {R"("blocked": {"layr": "Walls"})",
       R"(unknown field "layr" in this selector (did you mean "layer"?))"},
      {R"("blocked": {"layer": "Walls", "except": {"except_under": "Things"}})",
       R"(a selector in "except" cannot have "except_under")"},
      {R"("blocked": {})", "this does not say what it picks"},
      {R"("blocked": {"layer": []})", R"("layer" must be a name or a list of names)"},
      {R"("blocked": "Walls", "costs": [{"layer": "Pth", "cost": 1}])", R"(no layer "Pth")"},
      {R"("blocked": "Walls", "tile_mm": 1)", "must be a number of millimetres from 10"},
  };
  for (const auto& [fields, error] : cases) {
    EXPECT_THAT(Errors(ParseLevel(map, fields)), OneError(error)) << fields;
  }
}

TEST(LevelWalls, ALevelInWhichNothingIsAWallGetsAWarningUnlessItSaysSo) {
  EXPECT_THAT(Warnings(ParseLevel(Tmx({".#"}), R"("tile_mm": 1000)")),
              OneError("nothing in this level is a wall"));
  EXPECT_THAT(Warnings(ParseLevel(Tmx({".."}))),
              OneError("town.tmx:1:1: warning: nothing in this map is a wall"));
  EXPECT_THAT(Warnings(ParseLevel(Tmx({".."}), R"("blocked": [])")), IsEmpty());
}

TEST(LevelWalls, ASelectorThatCanPickNothingIsAnError) {
  const std::string map =
      Tmx({"12."}, "<imagelayer name='Sketch'/>", TileWith(1, {{"Type", "Stone"}}));
  const std::vector<std::pair<std::string, std::string>> cases = {
      {R"({"properties": {"Type": "Stnoe"}})",
       R"(no "Type" with the value "Stnoe" (did you mean "Stone"?))"},
      {R"({"collision_shapes": true})", "no tile of this level has a collision shape"},
      {R"({"tile_id": 3})", "no tile with the id 3 is placed in this level (the ids are 1, 2)"},
      {R"("Sketch")", R"("Sketch" is an image layer)"},
  };
  for (const auto& [selector, error] : cases) {
    EXPECT_THAT(Errors(ParseLevel(map, R"("blocked": ["Walls", )" + selector + "]")),
                OneError(error));
  }
}

TEST(LevelWalls, ASelectorThatHappensToPickNothingGetsAWarning) {
  const std::string map =
      Tmx({"#.."}, TileLayer("Water", {"..."}), TileWith(1, {{"solid", "true"}}));
  for (const std::string selector : {R"("Water")", R"({"property": "solid"})"}) {
    EXPECT_THAT(Warnings(ParseLevel(map, R"("blocked": ["Walls", )" + selector + "]")),
                OneError("so it makes no wall"));
  }
  EXPECT_THAT(
      Warnings(ParseLevel(map, R"("blocked": "Walls", "costs": {"layer": "Water", "cost": 2})")),
      OneError("so nothing has its cost"));
}

TEST(LevelWalls, APolylineGivesItsCostToAStripOneTileWide) {
  const World world = Loaded(ParseLevel(
      Tmx({"....", "....", "...#"},
          ObjectLayer("<object x='5' y='5'><polyline points='0,0 20,0 20,10'/></object>", "Path")),
      R"("blocked": "Walls", "costs": {"layer": "Path", "cost": 0.5})"));
  const auto cost = [&](Point point) {
    return GroundAt(world, point).value_or(ground::Triangle()).cost;
  };
  EXPECT_THAT((std::vector{cost({1500, -950}), cost({1500, -1050}), cost(TileCentre(2, 1)),
                           cost(TileCentre(3, 0))}),
              ElementsAre(50, 100, 50, 100));
}

TEST(LevelWalls, TooManyCornersAreRefusedAtTheMapBeforeAnyGroundIsBuilt) {
  std::string corners;
  for (int i = 0; i < 1000; ++i) absl::StrAppend(&corners, i, ",", i % 2, " ");
  const std::string jagged = "<tile id='0'><objectgroup><object><polygon points='" + corners +
                             "'/></object></objectgroup></tile>";
  EXPECT_THAT(Errors(ParseLevel(Tmx(Rows(64, std::string(64, '#')), "", jagged),
                                R"("blocked": {"collision_shapes": true})")),
              OneError("town.tmx:1:1: error: the walls, floors and costs of this map's space have "
                       "more than 4000000 corners"));
}

TEST(LevelWalls, APropertyThatIsFalseOrTheNumberZeroIsNotHad) {
  const auto number = [](int id, int value) {
    return absl::StrFormat(
        "<tile id='%d'><properties><property name='solid' type='int' "
        "value='%d'/></properties></tile>",
        id, value);
  };
  const std::string map = Tmx({"1234"}, "",
                              number(1, 0) + TileWith(2, {{"solid", "False"}}) + number(3, 2) +
                                  TileWith(4, {{"solid", "0"}}));
  EXPECT_EQ(SketchOf(ParseLevel(map, R"("blocked": {"property": "solid"})"))[0], "aa##");
}

TEST(LevelWalls, ExceptUnderLeavesOutObjectsToo) {
  const std::string map =
      Tmx({"#....."}, TileLayer("Bridge", {"..#..."}) +
                          ObjectLayer(ObjectAt("pond", "a", 2, 0) + ObjectAt("pond", "b", 4, 0)));
  EXPECT_EQ(
      SketchOf(ParseLevel(map, R"("blocked": {"class": "pond", "except_under": "Bridge"})"))[0],
      "aaaa#b");
  const World world = Loaded(ParseLevel(
      map,
      R"("blocked": "Walls", "objects": {"marker": {"class": "pond", "except_under": "Bridge"}})"));
  ASSERT_EQ(world.markers.size(), 1);
  EXPECT_EQ(world.markers[0].id, "b");
}

TEST(LevelWalls, LetterCaseNeverMattersInTheNamesAndValuesOfAMap) {
  const std::string map =
      Tmx({"1.."},
          TileLayer("B\u00c4UME", {"#.."}) +
              ObjectLayer(ObjectAt("MARKER", "", 2, 0, {{"NAME", "Well"}})),
          "<tile id='1' type='Rock'>" + XmlProperties({{"Type", "Stone"}}) + "</tile>");
  for (const std::string selector :
       {R"("walls")", "\"b\u00e4ume\"", R"({"class": "ro*"})", R"({"tileset": "STONE"})",
        R"({"properties": {"type": "stone"}})"}) {
    const LoadResult result = ParseLevel(map, R"("blocked": )" + selector);
    EXPECT_EQ(SketchOf(result)[0], "#aa") << selector;
    EXPECT_TRUE(Loaded(result).FindMarker("well"));
  }
}

TEST(LevelWalls, AnObjectsPropertyOverridesItsTilesInAnyLetterCase) {
  const std::string map = Tmx({"1.."},
                              ObjectLayer("<object gid='2' x='20' y='10'>" +
                                          XmlProperties({{"Solid", "false"}}) + "</object>"),
                              TileWith(1, {{"solid", "true"}}));
  EXPECT_EQ(SketchOf(ParseLevel(map, R"("blocked": {"property": "solid"})"))[0], "#aa");
}

// The layer "Walls" has a tile of lost.tsx.
std::string MapWithLostTileset(const std::string& objects = "") {
  return R"(<map orientation="orthogonal" width="3" height="1" tilewidth="10" tileheight="10">)"
         R"(<tileset firstgid="1" source="lost.tsx"/>)" +
         TileLayer("Walls", {"#.."}) + ObjectLayer(ObjectAt("rock", "", 2, 0) + objects) + "</map>";
}

TEST(MissingFiles, ThatNothingDependsOnDoNoHarm) {
  const std::string map =
      MapWithLostTileset("<object type='tree' template='lost.tx'/><object type='tree' gid='1'/>");
  const LoadResult result =
      ParseLevel(map, R"("blocked": ["Walls", {"layer": "Things", "class": "rock"}])");
  EXPECT_THAT(Warnings(result), IsEmpty());
  EXPECT_EQ(SketchOf(result)[0], "#a#");
}

TEST(MissingFiles, ATilesetThatASelectorCouldDependOnIsAnError) {
  for (const char* fields :
       {R"("blocked": {"collision_shapes": true})", R"("blocked": {"class": "rock"})",
        R"("blocked": {"property": "solid"})",
        R"("floor": {"layer": "Walls", "except": {"class": "rock"}})",
        R"("floor": {"layer": "Walls", "except_under": {"class": "rock"}})",
        R"("blocked": [], "costs": {"property": "mud", "cost": 2})"}) {
    EXPECT_THAT(Errors(ParseLevel(MapWithLostTileset(), fields)),
                OneError(R"(since the tileset "lost.tsx" does not exist (town.tmx:1:)"))
        << fields;
  }
}

TEST(MissingFiles, ATemplateOrTilesetThatCouldMakeAnObjectAGateIsAnError) {
  EXPECT_THAT(
      Errors(ParseLevel(MapWithLostTileset("\n<object template='gate.tx'/>"))),
      OneError(
          R"(town.tmx:3:1: error: the template "gate.tx" does not exist, so it is not known)"));
  EXPECT_THAT(Errors(ParseLevel(MapWithLostTileset("<object gid='1'/>"))),
              OneError(R"(the tileset "lost.tsx" does not exist, so it is not known)"));
}

TEST(MissingFiles, AMapThatNamesNoTilesetLacksNone) {
  const std::string map =
      R"(<map orientation="orthogonal" width="3" height="1" tilewidth="10" tileheight="10">)" +
      TileLayer("Walls", {"#.."}) + ObjectLayer(ObjectAt("rock", "", 2, 0)) + "</map>";
  EXPECT_EQ(SketchOf(ParseLevel(map, R"("blocked": ["Walls", {"class": "rock"}])"))[0], "#a#");
}

}  // namespace
}  // namespace belfry::content
