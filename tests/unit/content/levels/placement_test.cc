#include <gmock/gmock.h>

#include "unit/content/levels/sketch.h"

namespace belfry::content {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// A yard, a pocket at (6, 1), and a thick wall.
const Rows kYardAndPocket = {"....#########", ".#..##.######", "....#########"};

std::string MarkerOnTile(const std::string& id, double column, double row,
                         const std::string& more = "") {
  return absl::StrFormat(R"({"kind": "marker", "id": "%s", "tile": [%g, %g], %s},)", id, column,
                         row, more);
}

LoadResult ParseYard(const std::string& documents, const std::string& objects = "") {
  return ParseLevel(Tmx(kYardAndPocket, ObjectLayer(objects)), kWalls,
                    MarkerOnTile("yard", 0, 1) + documents);
}

TEST(MarkersOnGround, ShareARegionWithoutRoads) {
  const LoadResult result = ParseYard(MarkerOnTile("far", 3, 1));
  EXPECT_THAT(Warnings(result), IsEmpty());
  const World world = Loaded(result);
  EXPECT_NE(world.markers[0].triangle, ground::kNoTriangle);
  EXPECT_EQ(world.markers[0].region, world.markers[1].region);
}

TEST(MarkersOnGround, OneJustOffItIsMovedWithAWarningAndItsSeatFollows) {
  const LoadResult result = ParseYard(MarkerOnTile("anvil", 4, 1, R"("seats": [{}])"));
  EXPECT_THAT(
      Warnings(result),
      OneError(
          R"(marker "anvil", at tile (4, 1) of town.tmx, is off the walkable ground, and is moved 750 mm to (3750, -1500, 0) [off-ground])"));
  const World world = Loaded(result);
  EXPECT_EQ(MarkerOf(world, "anvil").seats[0].at, (Point{3750, -1500}));
}

TEST(MarkersOnGround, GroundInUseIsPreferredToANearerPocket) {
  const World world = Loaded(ParseYard(MarkerOnTile("anvil", 5, 1)));
  EXPECT_EQ(MarkerOf(world, "anvil").at, (Point{3750, -1500}));
}

TEST(MarkersOnGround, ASeatIsMovedToItsMarkersIslandOrRefused) {
  const LoadResult near =
      ParseYard(MarkerOnTile("bench", 3, 1, R"("seats": [{"offset_m": [2, 0]}])"));
  EXPECT_THAT(Warnings(near), OneError(R"(a seat of "bench", at tile (5, 1) of town.tmx, is off)"));
  EXPECT_EQ(Loaded(near).markers[0].seats[0].at, (Point{3750, -1500}));
  EXPECT_THAT(Errors(ParseYard(MarkerOnTile("bench", 3, 1, R"("seats": [{"offset_m": [3, 0]}])"))),
              OneError("from any ground that can be reached from its marker"));
}

// Where the seat of a marker on tile (1, 0) goes, with a thin wall 3 m from the map's west edge.
Point SeatByThinWall(const Rows& walls, const std::string& offset_mm) {
  const std::string fence =
      ObjectLayer("<object x='30' y='0'><polyline points='0,0 0,30'/></object>", "Fences");
  return Loaded(ParseLevel(
                    Tmx(walls, fence), R"("blocked_layers": ["Walls", "Fences"])",
                    MarkerOnTile("bench", 1, 0, R"("seats": [{"offset_mm": )" + offset_mm + "}]")))
      .markers[0]
      .seats[0]
      .at;
}

TEST(MarkersOnGround, ASeatInAWallGoesToItsMarkersSide) {
  const Rows open(5, "......");
  EXPECT_EQ(SeatByThinWall(open, "[1600, -1000]"), (Point{2750, -1500}));
  const Rows with_chest = {"......", "..#...", "......", "......", "......"};
  EXPECT_LT(SeatByThinWall(with_chest, "[1400, -1000]").x, 3000);
}

TEST(MarkersOnGround, ASeatAtTheFarEdgeOfATableStaysOnThatSide) {
  const Rows with_table = {"......", "###...", "......", "......", "......"};
  const World world =
      Loaded(ParseLevel(Tmx(with_table), kWalls,
                        MarkerOnTile("bench", 0, 0, R"("seats": [{"offset_m": [0, -1.6]}])")));
  EXPECT_EQ(world.markers[0].seats[0].at, (Point{500, -2250}));
}

TEST(MarkersOnGround, OneFarOffItNeedsARoad) {
  const std::string mine = MarkerOnTile("mine", 11, 1);
  EXPECT_THAT(
      Errors(ParseYard(mine)),
      OneError(
          "at tile (11, 1) of town.tmx, is more than 2250 mm from walkable ground, and no road"));
  const LoadResult result = ParseYard(mine + RoadWith(R"("from": "yard", "to": "mine")"));
  EXPECT_THAT(Warnings(result), IsEmpty());
  const World world = Loaded(result);
  EXPECT_EQ(MarkerOf(world, "mine").triangle, ground::kNoTriangle);
  EXPECT_EQ(MarkerOf(world, "mine").region, MarkerOf(world, "yard").region);
}

TEST(MarkersOnGround, TheTopOfALadderStaysWhereItIs) {
  const World world = Loaded(ParseYard(MarkerWith(R"("at_mm": [500, -500, 1500])") + "," +
                                       RoadWith(R"("from": "yard", "to": "well")")));
  EXPECT_EQ(MarkerOf(world, "well").at.z, 1500);
}

TEST(MarkersOnGround, OneThatIsWalledInIsAnErrorAtItsPlaceInTheMap) {
  EXPECT_THAT(
      Errors(ParseYard("", ObjectAt("marker", "cell", 6, 1))),
      OneError(
          R"(town.tmx:2:1: error: nobody can reach marker "cell", at tile (6, 1) of town.tmx: it is walled in)"));
}

TEST(MarkersOnGround, APrisonerMayLiveWalledInButNotBeSentOut) {
  const std::string cell = ObjectAt("marker", "cell", 6, 1);
  const std::string npc = R"({"kind": "npc", "id": "t:ann", "routine": "t:day", "home": "cell"},)";
  EXPECT_THAT(Errors(ParseYard(npc + RoutineDoing(R"({"mode": "home"})"), cell)), IsEmpty());
  EXPECT_THAT(
      Errors(ParseYard(npc + RoutineDoing(R"({"mode": "work", "place": "yard"})"), cell)),
      ElementsAre(AllOf(HasSubstr("no open ground, road or door joins them"),
                        HasSubstr(R"("cell" (town.tmx:2:1) is at tile (6, 1) of town.tmx)"))));
}

TEST(MarkersOnGround, ASpaceWithNoLevelHasStraightLinesOnlyIfTheWorldHasNoRoad) {
  const std::string cave = R"({"kind": "marker", "id": "a", "space": "cave", "at_m": [0, 0]},
                              {"kind": "marker", "id": "b", "space": "cave", "at_m": [9, 0]},)";
  const World plain = Loaded(ParseYard(cave));
  EXPECT_EQ(MarkerOf(plain, "a").region, MarkerOf(plain, "b").region);
  EXPECT_NE(MarkerOf(plain, "a").region, MarkerOf(plain, "yard").region);
  const World joined =
      Loaded(ParseYard(cave + RoadWith(R"("from": "yard", "to": "a", "door": true)")));
  EXPECT_NE(MarkerOf(joined, "a").region, MarkerOf(joined, "b").region);
  EXPECT_EQ(MarkerOf(joined, "a").region, MarkerOf(joined, "yard").region);
}

TEST(MarkersOnGround, ARoadThroughAWallGetsAWarningButNotOneThatGrazesIt) {
  const auto warnings = [](const std::string& more) {
    return Warnings(
        ParseYard(MarkerOnTile("far", 3, 1) + RoadWith(R"("from": "yard", "to": "far", )" + more)));
  };
  EXPECT_THAT(warnings(""), OneError("this road goes through a wall near tile ("));
  EXPECT_THAT(warnings(R"("via_m": [[1, -1], [2, -1]])"), IsEmpty());
  EXPECT_THAT(warnings(R"("door": true)"), IsEmpty());
}

TEST(MarkersOnGround, APointThatWasMeantInMetresGetsAWarning) {
  EXPECT_THAT(Warnings(ParseYard(MarkerWith(R"("at_mm": [2.5, -1.5])"))),
              testing::Contains(HasSubstr("as metres this would lie on the level's ground")));
}

}  // namespace
}  // namespace belfry::content
