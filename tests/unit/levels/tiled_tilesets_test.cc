#include <absl/strings/str_cat.h>
#include <gmock/gmock.h>

#include <cstdint>
#include <string>

#include "levels/grid.h"
#include "unit/levels/tile_map_support.h"

namespace belfry::levels {
namespace {

using testing::HasSubstr;

constexpr uint32_t kGidFlipX = 0x8000'0000;
constexpr uint32_t kGidFlipY = 0x4000'0000;
constexpr uint32_t kGidDiagonal = 0x2000'0000;
constexpr char kSquareGrid[] = R"(tilewidth="16" tileheight="16")";

// A layer with `gid` in column 1 of row 1.
std::string OneTile(uint32_t gid) {
  return absl::StrCat(R"(<layer><data encoding="csv">0,0,0,0,)", gid, ",0</data></layer>");
}

// Where a collision line from (0, 0) to (8, 4) lands. `tileset` ends the tag that it is in.
std::string PlacedLine(const std::string& tileset, uint32_t flips,
                       const std::string& grid = kSquareGrid) {
  const TileMap map = MapOf(Tmx(R"(<tileset firstgid="1" )" + tileset + R"(<tile id="0">
    <objectgroup><object><polyline points="0,0 8,4"/></object></objectgroup></tile></tileset>)" +
                                    OneTile(1 | flips),
                                grid));
  const Cell& cell = map.layers.at(0).cells.at(0);
  return Show(Transformed(FindTile(map, cell.tile)->collisions.at(0).shape,
                          PlaceTile(map, map.layers[0], cell)));
}

TEST(TileCollisions, FlipAndTurnWithTheirTile) {
  const std::string tileset = R"(tilewidth="16" tileheight="16">)";
  EXPECT_EQ(PlacedLine(tileset, 0), "1,1 1.5,1.25");
  EXPECT_EQ(PlacedLine(tileset, kGidFlipX), "2,1 1.5,1.25");
  EXPECT_EQ(PlacedLine(tileset, kGidFlipY), "1,2 1.5,1.75");
  EXPECT_EQ(PlacedLine(tileset, kGidDiagonal), "1,1 1.25,1.5");
  EXPECT_EQ(PlacedLine(tileset, kGidDiagonal | kGidFlipX), "2,1 1.75,1.5");  // A right turn.
}

TEST(TileCollisions, OfATallTileRiseFromItsCell) {
  const std::string tall = R"(tilewidth="16" tileheight="48")";
  EXPECT_EQ(PlacedLine(tall + ">", 0), "1,-1 1.5,-0.75");
  EXPECT_EQ(PlacedLine(tall + ">", kGidDiagonal | kGidFlipX), "4,1 3.75,1.5");
  EXPECT_EQ(PlacedLine(tall + R"(><tileoffset x="-8" y="16"/>)", 0), "0.5,0 1,0.25");
}

TEST(TileCollisions, ShrinkWithATileThatIsDrawnAtTheGridsSize) {
  EXPECT_EQ(PlacedLine(R"(tilewidth="32" tileheight="32" tilerendersize="grid">)", 0),
            "1,1 1.25,1.125");
}

TEST(TileCollisions, DrawnOnAnIsometricGridLieOnTheGround) {
  EXPECT_EQ(PlacedLine(R"(tilewidth="32" tileheight="64">
                          <grid orientation="isometric" width="32" height="16"/>)",
                       0, R"(orientation="isometric" tilewidth="32" tileheight="16")"),
            "1,1 1.5,1.25");
}

TEST(StaggeredCells, AreDiamondsOrHexagonsThatShareTheirEdges) {
  const Grid diamonds = {Orientation::kStaggered, 64, 32};
  EXPECT_EQ(Show(CellShape(diamonds, 0, 0)), "0.5,0 1,0.5 0.5,1 0,0.5");
  EXPECT_EQ(Show(CellShape(diamonds, 0, -1)), "1,-0.5 1.5,0 1,0.5 0.5,0");
  const Grid hexagons = MapOf(Tmx("", R"(orientation="hexagonal" tilewidth="32" tileheight="32"
    hexsidelength="16" staggeraxis="x" staggerindex="even")"))
                            .grid;
  EXPECT_EQ(Show(CellShape(hexagons, 0, 0)), "0,1 0.25,1.5 0.75,1.5 1,1 0.75,0.5 0.25,0.5");
  EXPECT_EQ(Show(CellShape(hexagons, 1, 0)), "0.75,0.5 1,1 1.5,1 1.75,0.5 1.5,0 1,0");
}

TEST(Tilesets, GiveEachTileItsPartOfTheirPicture) {
  const TileMap map = MapOf(Tmx(R"(
    <tileset firstgid="20"><tile id="3" x="4" width="8"><image source="b.png" width="40" height="24"/>
    </tile></tileset>
    <tileset firstgid="1" tilewidth="16" tileheight="16" margin="1" spacing="2">
      <image source="a.png" width="54" height="54" trans="ff00ff"/></tileset>
    <layer><data encoding="csv">5,23,0,0,0,0</data></layer>)"));
  const auto picture = [&](size_t cell) {
    const TileRef tile = map.layers.at(0).cells.at(cell).tile;
    return PictureOf(*map.tilesets[tile.tileset], tile.id);
  };
  EXPECT_EQ(picture(0), (Picture{"maps/a.png", 19, 19, 16, 16}));
  EXPECT_EQ(picture(1), (Picture{"maps/b.png", 4, 0, 8, 24}));
  EXPECT_EQ(map.tilesets[1]->transparent_rgb, 0xFF00FF);
}

TEST(Tilesets, ThatAreMissingLeaveTheirCellsInPlace) {
  const TileMap map = MapOf(Tmx(R"(<tileset firstgid="1" source="gone.tsx"/>)" + OneTile(4)));
  EXPECT_EQ(Show(map.layers.at(0).cells), "1,1=3");
  EXPECT_EQ(Show(map.tilesets.at(0)->missing.value_or(Error{})),
            R"(maps/m:2:1: the tileset "maps/gone.tsx" does not exist)");
  EXPECT_TRUE(MapOf(Tmx(OneTile(4))).tilesets.at(0)->missing);
}

TEST(Tilesets, ThatAreDamagedOrLoopAreRefused) {
  const std::string map = Tmx(R"(<tileset firstgid="1" source="a.tsx"/>)");
  EXPECT_THAT(MapRefusal(map, {{"maps/a.tsx", "<tileset>\n<tile"}}), HasSubstr("maps/a.tsx:2:"));
  EXPECT_THAT(MapRefusal(map, {{"maps/a.tsx", R"(<tileset source="a.tsx"/>)"}}),
              HasSubstr("cannot itself name another"));
  EXPECT_THAT(MapRefusal(map, {{"maps/a.tsx", map}}), HasSubstr("is no tileset"));
}

TEST(Tilesets, AreSharedByTheMapsOfOneCache) {
  MemoryFiles files({{"a.tmx", Tmx(R"(<tileset firstgid="1" source="t.tsj"/>)")},
                     {"in/b.tmx", Tmx(R"(<tileset firstgid="9" source="../t.tsj"/>)")},
                     {"t.tsj", R"({"name": "t", "tilewidth": 16})"}});
  TilesetCache cache;
  const auto first = ReadTileMaps("a.tmx", files, &cache)->at(0).tilesets.at(0);
  EXPECT_EQ(first->name, "t");
  EXPECT_EQ(ReadTileMaps("in/b.tmx", files, &cache)->at(0).tilesets.at(0), first);
}

}  // namespace
}  // namespace belfry::levels
