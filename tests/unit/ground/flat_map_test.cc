#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "base/point.h"
#include "ground/build.h"
#include "ground/mesh.h"
#include "unit/ground/checks.h"

namespace belfry::ground {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

FlatMap Yard(std::vector<Outline> walls = {}) {
  return {.floor = {Rectangle(0, 0, 9000, 9000)}, .walls = std::move(walls)};
}

// A wall from west to east, with a door of one tile in the middle.
FlatMap YardWithDoor() {
  return Yard({Rectangle(0, 4000, 4000, 5000), Rectangle(5000, 4000, 9000, 5000)});
}

std::string RefusalOf(const FlatMap& map, const Markings& markings = {}) {
  return std::string(BuildMesh(map, markings).status().message());
}

TEST(FlatMap, OfAbuttingTilesIsTwoTriangles) {
  FlatMap map = {.cost = 70, .z = 300};
  for (int32_t i = 0; i < 25; ++i) {
    map.floor.push_back(Rectangle(i % 5 * 100, i / 5 * 100, i % 5 * 100 + 100, i / 5 * 100 + 100));
  }
  const Mesh mesh = Built(map, {.agent_radius_mm = 50});
  ASSERT_EQ(mesh.triangles().size(), 2);
  EXPECT_EQ(AreaOf(mesh), 400 * 400);
  EXPECT_EQ(mesh.triangles()[0].cost, 70);
  EXPECT_EQ(mesh.vertices()[0].z, 300);
}

TEST(FlatMap, WithNoRoomIsAnEmptyMesh) {
  for (const FlatMap& map : {FlatMap(), Yard({Rectangle(0, 0, 9000, 9000)}),
                             FlatMap{.floor = {{}, {{1, 1}}, Rectangle(0, 0, 500, 9000)}}}) {
    const Mesh mesh = Built(map, {.agent_radius_mm = 250});
    EXPECT_EQ(mesh.island_count(), 0);
    EXPECT_FALSE(mesh.Locate({250, 1000}));
    EXPECT_FALSE(mesh.Nearest({}, 1'000'000, [](const Triangle&) { return true; }));
  }
}

TEST(FlatMap, LetsNobodyBetweenDiagonalBlocks) {
  const Mesh mesh = Built(Yard({Rectangle(0, 0, 4000, 4000), Rectangle(4000, 4000, 9000, 9000)}));
  EXPECT_EQ(mesh.island_count(), 2);
  EXPECT_FALSE(WalkStraight(mesh, {3000, 5000}, {5000, 3000}));
  EXPECT_FALSE(WalkStraight(mesh, {3000, 4000}, {5000, 4000}));
}

TEST(FlatMap, KeepsADoorOfOneTileOpenUntilTheRadiusIsHalfATile) {
  EXPECT_EQ(Built(YardWithDoor(), {.agent_radius_mm = 499}).island_count(), 1);
  EXPECT_EQ(Built(YardWithDoor(), {.agent_radius_mm = 500}).island_count(), 2);
}

TEST(FlatMap, IsCutByAWallWithNoThicknessAtRadiusZero) {
  const Outline line = {{0, 3000}, {9000, 6000}};
  for (const FlatMap& map : {Yard({line}), Yard({Rectangle(0, 4000, 9000, 4000)}),
                             FlatMap{.floor = Yard().floor, .thin_walls = {line}}}) {
    EXPECT_EQ(Built(map).island_count(), 2);
  }
  EXPECT_FALSE(Built(Yard({line})).Locate({4500, 4500}));
}

TEST(FlatMap, IsCutByAPartOfAnOutlineThatHasNoThickness) {
  const Outline flagpole = {{0, 3000}, {9000, 3000}, {2000, 3000}, {1000, 4000}};
  EXPECT_EQ(Built(Yard({flagpole})).island_count(), 2);
}

TEST(FlatMap, HasNoCrackBetweenSlantedWallsWhoseCornersWereRounded) {
  const Mesh mesh = Built(Yard({{{0, 4000}, {4000, 4000}, {4333, 5000}, {0, 5000}},
                                {{4101, 4300}, {9000, 4300}, {9000, 4700}, {4234, 4700}}}));
  EXPECT_EQ(mesh.island_count(), 2);
}

TEST(FlatMap, HasNoCrackBetweenSlantedFloorsWhoseCornersWereRounded) {
  const FlatMap map = {.floor = {{{0, 0}, {4000, 0}, {7001, 9000}, {0, 9000}},
                                 {{5001, 3000}, {9000, 3000}, {9000, 6000}, {6001, 6000}}}};
  EXPECT_TRUE(WalkStraight(Built(map, {.agent_radius_mm = 300}), {1000, 4500}, {8000, 4500}));
}

TEST(FlatMap, PartsDiamondsOfFloorThatMeetAtACorner) {
  const FlatMap map = {.floor = {{{0, 0}, {500, -500}, {1000, 0}, {500, 500}},
                                 {{1000, 0}, {1500, -500}, {2000, 0}, {1500, 500}}}};
  EXPECT_EQ(Built(map).island_count(), 2);
}

TEST(FlatMap, GrowsASlopeOfSquareAndTriangularTilesIntoOneStraightWall) {
  FlatMap map = Yard();
  for (int32_t y = 0; y < 9000; y += 1000) {
    map.walls.push_back({{y, y}, {y + 1000, y}, {y + 1000, y + 1000}});
    map.walls.push_back(Rectangle(y + 1000, y, 10'000, y + 1000));
  }
  EXPECT_EQ(Built(map, {.agent_radius_mm = 250}).triangles().size(), 1);
}

TEST(FlatMap, GrowsNoSpikeFromASharpCorner) {
  const Mesh mesh = Built(Yard({{{0, 4450}, {5000, 4500}, {0, 4550}}}), {.agent_radius_mm = 300});
  EXPECT_FALSE(mesh.Locate({5290, 4500}));
  EXPECT_TRUE(mesh.Locate({5310, 4500}));
}

TEST(FlatMap, IsSealedByAGateThatOnlyTouchesTheWalls) {
  for (const int32_t radius : {0, 250}) {
    for (const Outline& gate :
         {Rectangle(4000, 4000, 5000, 5000), Rectangle(4000, 5000, 5000, 6000),
          Outline{{4000, 4000}, {5000, 5000}}}) {
      const Mesh mesh =
          Built(YardWithDoor(), {.gates = {{{{gate}}, 7}}, .agent_radius_mm = radius});
      EXPECT_EQ(mesh.island_count(), 1);
      EXPECT_THAT(mesh.gate_sets(), ElementsAre(ElementsAre(), ElementsAre(7)));
      EXPECT_FALSE(AreJoined(mesh, {1000, 1000}, {1000, 8000}));
    }
  }
}

TEST(FlatMap, IgnoresRegionsAtOtherHeightsAndCostsThatChangeNothing) {
  const std::vector<Outline> square = {Rectangle(1000, 1000, 2000, 2000)};
  const Markings markings = {.costs = {{{square}, kUsualCost}, {{square, -500, 0}, 30}},
                             .gates = {{{square, 1, 500}, 0}}};
  EXPECT_EQ(Built(Yard(), markings).triangles().size(), 2);
}

TEST(FlatMap, IsExactAtTheLargestCoordinates) {
  constexpr int32_t kFar = base::kMaxCoordinate;
  const FlatMap map = {.floor = {Rectangle(-kFar, -kFar, kFar, kFar)},
                       .thin_walls = {{{-kFar, -kFar + 7}, {kFar, kFar - 11}}}};
  const Mesh mesh = Built(map);
  EXPECT_EQ(mesh.island_count(), 2);
  EXPECT_TRUE(WalkStraight(mesh, {-kFar + 100, -kFar}, {kFar, kFar - 100}));
  EXPECT_FALSE(WalkStraight(mesh, {kFar, -kFar}, {-kFar, kFar}));
}

TEST(FlatMap, IsRefusedPastALimitThatTheErrorNames) {
  EXPECT_THAT(RefusalOf(Yard({Rectangle(0, 0, 500'000'001, 1)})), HasSubstr("500000000 mm"));
  EXPECT_THAT(RefusalOf(Yard({Outline(5'001)})), HasSubstr("the limit is 5000"));
  EXPECT_THAT(RefusalOf(Yard(std::vector(801, Outline(5'000)))), HasSubstr("4000000 corners"));
  EXPECT_THAT(RefusalOf(Yard(), {.agent_radius_mm = 10'001}), HasSubstr("from 0 to 10000 mm"));
  EXPECT_THAT(RefusalOf(Yard(), {.costs = {{{}, 0}}}), HasSubstr("above 0"));
  const std::vector<CostRegion> pile(300, {{{Rectangle(10, 10, 20, 20)}}, 50});
  EXPECT_THAT(RefusalOf(Yard(), {.costs = pile}), HasSubstr("more than 256"));
}

TEST(FlatMap, IsRefusedIfItsOutlinesAreATangle) {
  Dice dice(1);
  Outline scribble(5'000);
  for (Corner& corner : scribble) corner = {dice.Between(0, 9000), dice.Between(0, 9000)};
  EXPECT_THAT(RefusalOf(Yard({scribble})), HasSubstr("too many shapes cross"));
}

}  // namespace
}  // namespace belfry::ground
