#include <absl/strings/str_cat.h>
#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "levels/grid.h"
#include "unit/levels/tile_map_support.h"

namespace belfry::levels {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// `members` starts on line 2.
std::string Project(const std::string& members, int default_grid = 16) {
  return absl::StrCat(R"({"defaultGridSize": )", default_grid, ",\n", members, R"(, "defs": {
    "layers": [
      {"uid": 1, "__type": "Entities", "gridSize": 16},
      {"uid": 2, "__type": "IntGrid", "gridSize": 8,
       "intGridValuesGroups": [{"uid": 1, "identifier": "solid"}],
       "intGridValues": [{"value": 3, "identifier": "wall", "color": "#102030", "groupUid": 1}]}],
    "tilesets": [{"uid": 9, "identifier": "Art", "relPath": "art.png", "tileGridSize": 8,
      "__cWid": 4, "enumTags": [{"enumValueId": "Solid", "tileIds": [5]}],
      "customData": [{"tileId": 5, "data": "moss"}]}]}})");
}

std::string LevelWith(const std::string& layers) {
  return R"({"identifier": "Yard", "pxWid": 32, "pxHei": 20, "layerInstances": [)" + layers + "]}";
}

std::string ProjectWith(const std::string& layers) {
  return Project(R"("levels": [)" + LevelWith(layers) + "]");
}

constexpr char kWallsLayer[] = R"({"__identifier": "Walls", "__type": "IntGrid", "layerDefUid": 2,
  "__gridSize": 8, "__cWid": 2, "__cHei": 2, "__pxTotalOffsetX": 16, "intGridCsv": [0, 0, 0, 3],
  "__tilesetDefUid": 9, "autoLayerTiles": [{"px": [8, 8], "t": 5, "f": 1, "a": 0.2},
                                           {"px": [0, 0], "t": 1}, {"px": [9, 7], "t": 2}]})";

TEST(LdtkLayers, HaveTheirIntGridValuesOnAGridOfTheirOwn) {
  const TileMap map = MapOf(ProjectWith(kWallsLayer));
  EXPECT_EQ(map.bounds, (CellBox{0, 0, 2, 2}));
  const Layer& walls = map.layers.at(0);
  EXPECT_THAT(walls.values, ElementsAre(ValueCell{1, 1, 3}));
  EXPECT_EQ(walls.value_definitions.at(3).name, "wall");
  EXPECT_EQ(walls.value_definitions.at(3).group, "solid");
  EXPECT_EQ(Show(CellShape(map.grid, walls, 1, 1)), "1.5,0.5 2,0.5 2,1 1.5,1");
}

TEST(LdtkLayers, StackTilesThatHaveTheirTagsAsProperties) {
  const TileMap map = MapOf(ProjectWith(kWallsLayer));
  const Layer& walls = map.layers.at(0);
  ASSERT_EQ(Show(walls.cells), "0,0=1 1,1=5 1,1=2");
  EXPECT_EQ(walls.cells[1].tile, (TileRef{5, 0, TileRef::kFlipX, 51}));
  EXPECT_EQ(Show(FindTile(map, walls.cells[1].tile)->properties), "Solid=true data=moss");
  EXPECT_EQ(PictureOf(*map.tilesets[0], 5), (Picture{"maps/art.png", 8, 8, 8, 8}));
  EXPECT_EQ(PlaceTile(map, walls, walls.cells[1])({0, 0}), (Vec{2, 0.5}));
}

TEST(LdtkEntities, HaveTheirBoxAboutTheirPivotAndTheirFields) {
  const TileMap map = MapOf(ProjectWith(R"({"__type": "Entities", "__gridSize": 16,
"entityInstances": [{"__identifier": "Door", "iid": "a-1", "__tags": ["way"], "px": [24, 32],
    "width": 16, "height": 32, "__pivot": [0.5, 1], "fieldInstances": [
      {"__identifier": "to", "__value": {"entityIid": "b-2", "levelIid": "c"}},
      {"__identifier": "unset", "__value": null},
      {"__identifier": "hours", "__value": [8, null, 17.5]},
      {"__identifier": "stop", "__value": {"cx": 1, "cy": 0}}]}]},)" +
                                        std::string(kWallsLayer)));
  const Object& door = map.layers.at(1).objects.at(0);  // The file lists the top layer first.
  EXPECT_EQ(door.class_name + " " + door.id, "Door a-1");
  EXPECT_THAT(door.tags, ElementsAre("way"));
  EXPECT_EQ(Show(door.shape), "1,0 2,0 2,2 1,2");
  ASSERT_EQ(Show(door.properties), "to=b-2 hours=[=8 =17.5] stop=");
  EXPECT_EQ(door.properties[0].kind, Property::Kind::kObject);
  EXPECT_EQ(door.properties[2].point, (Vec{1.5, 0.5}));
  EXPECT_EQ(Show(door.where), "maps/m:3:21");
}

TEST(LdtkProjects, GiveEachLevelOfEachWorldWithItsPlace) {
  const std::vector<TileMap> maps = MapsOf(Project(R"("levels": [], "worlds": [
    {"identifier": "Over", "worldLayout": "Free", "levels": [{"worldX": -32, "worldY": 8,
      "worldDepth": 1, "layerInstances": null, "externalRelPath": "m/0.ldtkl"}]},
    {"identifier": "Under", "worldLayout": "LinearVertical", "levels": [)" +
                                                   LevelWith("") + "]}]"),
                                           {{"maps/m/0.ldtkl", LevelWith(kWallsLayer)}});
  ASSERT_EQ(maps.size(), 2);
  const WorldPlace over = maps[0].place.value_or(WorldPlace{});
  const WorldPlace under = maps[1].place.value_or(WorldPlace{});
  EXPECT_EQ(over.world + " " + under.world, "Over Under");
  EXPECT_EQ(over.corner, (Vec{-2, 0.5}));
  EXPECT_EQ(over.depth, 1);
  EXPECT_FALSE(under.corner);
  EXPECT_EQ(maps[0].layers.at(0).where.file, "maps/m/0.ldtkl");
}

TEST(LdtkProjects, TakeTheIntGridsSizeForATileIfNoLayerHasTheDefault) {
  EXPECT_EQ(MapOf(Project(R"("levels": [)" + LevelWith("") + "]", 64)).grid.tile_width, 8);
}

TEST(LdtkProjects, AreRefusedIfALevelsFileIsMissingOrLoops) {
  const std::string entry = R"({"externalRelPath": "a.ldtkl"})";
  const std::string project = Project(R"("levels": [)" + entry + "]");
  EXPECT_EQ(MapRefusal(project), R"(maps/m:2:12: the level "maps/a.ldtkl" does not exist)");
  EXPECT_THAT(MapRefusal(project, {{"maps/a.ldtkl", entry}}), HasSubstr("no layers of its own"));
}

TEST(LdtkProjects, AreRefusedIfAnIntGridDoesNotFitItsSize) {
  const std::string layer = R"({"__type": "IntGrid", "__gridSize": 8, "intGridCsv": [1], )";
  EXPECT_THAT(MapRefusal(ProjectWith(layer + R"("__cWid": 2, "__cHei": 2})")),
              HasSubstr("has 1 values, but the layer has 4 cells"));
  EXPECT_THAT(MapRefusal(ProjectWith(layer + R"("__cWid": 65536, "__cHei": 65536})")),
              HasSubstr("over the limit of 16777216 cells"));
}

}  // namespace
}  // namespace belfry::levels
