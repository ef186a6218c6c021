#include "nav/router.h"

#include <gmock/gmock.h>

#include <cmath>

#include "ground/build.h"
#include "unit/nav/tile_world.h"

namespace belfry::base {

void PrintTo(const Point& point, std::ostream* out) {
  *out << point.x << "," << point.y << "," << point.z;
}

}  // namespace belfry::base

namespace belfry::nav {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;

constexpr content::ClosableIndex kRoadWay = kTileGates;

Spot Anywhere(const Point& point) { return {kNoMarker, point}; }

Closure Closing(Router& router, const std::vector<content::ClosableIndex>& ways) {
  return router.ClosureOf(ways);
}

int64_t LengthOfRoute(Router& router, const Origin& from, const Spot& to, Closure closure = {}) {
  return router.Find(from, to, closure).value_or(Way{-1}).length;
}

TEST(RouteOnALevel, TurnsOnlyAtTheCornersOfWalls) {
  Router router(WorldOn(MeshOf({"..#..", "..#..", "....."})));
  EXPECT_THAT(PointsOfRoute(router, {Centre(0, 0)}, Anywhere(Centre(4, 0))),
              ElementsAre(Centre(0, 0), Point{2000, 2000}, Point{3000, 2000}, Centre(4, 0)));
}

TEST(RouteOnALevel, DoesNotSlipBetweenDiagonalBlocks) {
  Router router(WorldOn(MeshOf({".#", "#."})));
  EXPECT_FALSE(router.HasWay({Centre(0, 0)}, Anywhere(Centre(1, 1))));
  EXPECT_EQ(router.Find({Centre(0, 0)}, Anywhere(Centre(1, 1))), std::nullopt);
}

TEST(RouteOnALevel, IsAsShortAsAnyThatASearchOfEveryCornerFindsWhateverGatesAreShut) {
  int compared = 0;
  for (uint64_t seed = 0; seed < 150; ++seed) {
    SCOPED_TRACE(seed);
    test::SeededRandom rng(seed);
    const Tiles tiles = RandomTiles(rng, "####012");
    Router router(WorldOn(MeshOf(tiles)));
    for (const content::ClosableIndex shut : {0, 1, 2, 3}) {
      const std::string blocked = "#" + std::to_string(shut);
      const Closure closure = Closing(router, {shut});
      const Point from = RandomOpenCentre(rng, tiles);
      const Spot to = Anywhere(RandomOpenCentre(rng, tiles));
      const std::optional<double> best = ShortestByBruteForce(tiles, blocked, from, to.point);
      ASSERT_EQ(router.HasWay({from}, to, closure), best.has_value());
      ASSERT_NEAR(LengthOfRoute(router, {from}, to, closure), best.value_or(-1), shut < 3 ? 60 : 8);
      ASSERT_FALSE(EntersAWall(tiles, blocked, PointsOfRoute(router, {from}, to, closure)));
      compared += best ? 1 : 0;
    }
  }
  EXPECT_GT(compared, 400);
}

// A restart keeps only a walker's position, and relies on this.
TEST(RouteOnALevel, IsTheSameFromAnyPointOnIt) {
  int compared = 0;
  for (uint64_t seed = 0; seed < 150; ++seed) {
    SCOPED_TRACE(seed);
    test::SeededRandom rng(seed);
    const Tiles tiles = RandomTiles(rng, "###~~01");
    Router router(WorldOn(MeshOf(tiles, rng.Pick({0, 250}))));
    const Closure closure = Closing(router, {0});
    const Spot to = Anywhere(RandomOpenCentre(rng, tiles));
    const std::vector<Point> route =
        PointsOfRoute(router, {RandomOpenCentre(rng, tiles)}, to, closure);
    int64_t left = 0;
    for (size_t end = route.size(); end-- > 1; ++compared) {
      const Point here = Between(route[end - 1], route[end], GameDuration(rng.Between(0, 999)),
                                 GameDuration(1000));
      ASSERT_NEAR(LengthOfRoute(router, {here}, to, closure), left + Distance(here, route[end]),
                  10);
      left += Distance(route[end - 1], route[end]);
    }
  }
  EXPECT_GT(compared, 200);
}

TEST(RouteOnALevel, DoesNotDependOnWhatWasAskedBefore) {
  for (uint64_t seed = 0; seed < 20; ++seed) {
    test::SeededRandom rng(seed);
    const Tiles tiles = RandomTiles(rng, "###~0");
    const std::shared_ptr<const World> world = WorldOn(MeshOf(tiles));
    Router used(world);
    for (int i = 0; i < 100; ++i) {
      const Origin from{RandomOpenCentre(rng, tiles)};
      const Spot to = Anywhere(RandomOpenCentre(rng, tiles));
      Router fresh(world);
      ASSERT_EQ(PointsOfRoute(used, from, to, Closing(used, {0})),
                PointsOfRoute(fresh, from, to, Closing(fresh, {0})))
          << "seed " << seed;
    }
  }
}

TEST(RouteOnALevel, KeepsToCheapGroundAndIsTimedByItsLength) {
  Router router(WorldOn(MeshOf({".~~~~~.", ".~~~~~.", "......."})));
  EXPECT_THAT(PointsOfRoute(router, {Centre(0, 0)}, Anywhere(Centre(6, 0))),
              ElementsAre(Centre(0, 0), Point{1000, 2000}, Point{6000, 2000}, Centre(6, 0)));
  EXPECT_EQ(LengthOfRoute(router, {Centre(0, 0)}, Anywhere(Centre(6, 0))), 2 * 1581 + 5000);
}

TEST(RouteOnALevel, CrossesCostlyGroundWhereGoingRoundCostsMore) {
  Tiles tiles(20, ".~.");
  tiles.emplace_back("...");
  Router router(WorldOn(MeshOf(tiles)));
  EXPECT_NEAR(LengthOfRoute(router, {Centre(0, 3)}, Anywhere(Centre(2, 3))), 2000, 200);
}

TEST(RouteOnALevel, StepsOutOfAWallToGroundThatLeadsToItsGoal) {
  Router router(WorldOn(MeshOf({".##.."})));
  EXPECT_THAT(PointsOfRoute(router, {{1200, 500}}, Anywhere(Centre(4, 0))),
              ElementsAre(Point{1200, 500}, Point{3000, 500}, Centre(4, 0)));
}

TEST(RouteOnALevel, LeavesAClosedGateThatItStartsInButEntersNone) {
  Router router(WorldOn(MeshOf({".0."}), {Centre(0, 0), Centre(1, 0), Centre(2, 0)}));
  const Closure shut = Closing(router, {0});
  EXPECT_EQ(LengthOfRoute(router, {Centre(1, 0), 1}, {2, Centre(2, 0)}, shut), 1000);
  EXPECT_TRUE(router.HasWay(1, 0, shut));
  EXPECT_FALSE(router.HasWay(0, 1, shut));
  EXPECT_EQ(router.Find({Centre(0, 0), 0}, {2, Centre(2, 0)}, shut), std::nullopt);
  EXPECT_THAT(router.ClosedOnBestRoute({Centre(0, 0), 0}, {2, Centre(2, 0)}, shut), ElementsAre(0));
}

TEST(RouteOnALevel, IsUnchangedByAGateThatItDoesNotPassAndOtherwiseItsOwn) {
  Router router(WorldOn(MeshOf({".0.", ".#.", ".1."}), {Centre(0, 0), Centre(2, 0)}));
  const Origin from{Centre(0, 0), 0};
  const Spot to{1, Centre(2, 0)};
  const auto course = [&](content::ClosableIndex shut) {
    return router.Find(from, to, Closing(router, {shut}))
        .value_or(Way{.course = Course::kShortest})
        .course;
  };
  EXPECT_EQ(course(1), Course::kStraight);
  EXPECT_EQ(course(0), Course::kOwn);
}

// A bridge from marker 0 to marker 1 crosses the river, and a road leads off the map to marker 2.
std::shared_ptr<const World> RiverWithABridge() {
  return WorldOn(MeshOf({"..###..", "..###.."}), {Centre(1, 1), Centre(5, 1), Centre(5, 9)},
                 {{.from = 0, .to = 1, .closable = kRoadWay}, {.from = 1, .to = 2}});
}

TEST(RoadsBesideALevel, JoinItsIslandsAndLeadOffIt) {
  Router router(RiverWithABridge());
  EXPECT_THAT(PointsOfRoute(router, {Centre(0, 0)}, {2, Centre(6, 9)}),
              ElementsAre(Centre(0, 0), Centre(1, 1), Centre(5, 1), Centre(5, 9), Centre(6, 9)));
  EXPECT_THAT(router.MarkersOn({Centre(0, 0)}, {2, Centre(6, 9)}), ElementsAre(0, 1, 2));
}

TEST(RoadsBesideALevel, ThatAreClosedAreFinishedOnlyByThoseOnThem) {
  Router router(RiverWithABridge());
  const Closure down = Closing(router, {kRoadWay});
  EXPECT_THAT(PointsOfRoute(router, {Centre(3, 1)}, Anywhere(Centre(6, 0)), down),
              ElementsAre(Centre(3, 1), Centre(5, 1), Centre(6, 0)));
  EXPECT_THAT(PointsOfRoute(router, {Centre(1, 1)}, Anywhere(Centre(6, 0)), down), IsEmpty());
}

TEST(RoadsBesideALevel, AreFollowedBetweenTwoPointsOnOneOfThem) {
  Router router(RiverWithABridge());
  EXPECT_EQ(LengthOfRoute(router, {Centre(5, 6)}, Anywhere(Centre(5, 4))), 2000);
}

// A ramp rises from the floor to a landing, from which a gallery leads back over the floor.
TEST(RouteOnAMesh, ClimbsToTheStoreyAboveAlongTheGround) {
  const auto face = [](int32_t x0, int32_t z0, int32_t x1, int32_t z1, int32_t y0, int32_t y1) {
    return ground::Face{{{x0, y0, z0}, {x1, y0, z1}, {x1, y1, z1}, {x0, y1, z0}}};
  };
  const std::vector<ground::Face> faces = {
      face(0, 0, 4000, 0, 0, 4000), face(4000, 0, 8000, 3000, 0, 2000),
      face(8000, 3000, 10'000, 3000, 0, 4000), face(0, 3000, 8000, 3000, 2000, 4000)};
  Router router(
      WorldOn(std::make_shared<const ground::Mesh>(ground::BuildMesh(faces, {}).value())));
  const std::vector<Point> route = PointsOfRoute(router, {{0, 0, 0}}, Anywhere({1000, 3000, 3000}));
  EXPECT_THAT(route, Contains(Point{4000, 1000, 0}));
  EXPECT_THAT(route, Contains(Point{8000, 2000, 3000}));
  EXPECT_EQ(route.size(), 4);
}

// A face for each open tile, with hills of up to `height_mm`.
std::shared_ptr<const ground::Mesh> RollingGround(const Tiles& tiles, int32_t height_mm) {
  std::vector<ground::Face> faces;
  const auto corner = [&](int x, int y) {
    return ground::Vertex{x * 1000, y * 1000, (x * x + 3 * y * y + x * y) % 7 * height_mm / 6};
  };
  for (int y = 0; y < std::ssize(tiles); ++y) {
    for (int x = 0; x < std::ssize(tiles[y]); ++x) {
      if (tiles[y][x] == '#') continue;
      faces.push_back({{corner(x, y), corner(x + 1, y), corner(x + 1, y + 1), corner(x, y + 1)}});
    }
  }
  return std::make_shared<const ground::Mesh>(ground::BuildMesh(faces, {}).value());
}

double LengthFromAbove(const std::vector<Point>& route) {
  double length = 0;
  for (size_t i = 1; i < route.size(); ++i) {
    length += std::hypot(route[i].x - route[i - 1].x, route[i].y - route[i - 1].y);
  }
  return length;
}

TEST(RouteOnAMesh, OverRollingGroundIsTheRouteOverTheSameGroundWhenFlat) {
  int compared = 0;
  for (uint64_t seed = 0; seed < 100; ++seed) {
    SCOPED_TRACE(seed);
    test::SeededRandom rng(seed);
    const Tiles tiles = RandomTiles(rng, "#..");
    Router rolling(WorldOn(RollingGround(tiles, 300)));
    Router flat(WorldOn(RollingGround(tiles, 0)));
    for (int i = 0; i < 4; ++i) {
      const Point from = RandomOpenCentre(rng, tiles);
      const Spot to = Anywhere(RandomOpenCentre(rng, tiles));
      const std::vector<Point> route = PointsOfRoute(rolling, {from}, to);
      ASSERT_NEAR(LengthFromAbove(route), LengthFromAbove(PointsOfRoute(flat, {from}, to)), 10);
      compared += route.size() > 2 ? 1 : 0;
    }
  }
  EXPECT_GT(compared, 200);
}

}  // namespace
}  // namespace belfry::nav
