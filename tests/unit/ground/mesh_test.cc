#include "ground/mesh.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <vector>

#include "ground/build.h"
#include "unit/ground/checks.h"

namespace belfry::ground {
namespace {

// Dear ground in the east, and a gate in the north west.
Mesh MarkedField() {
  return Built(FlatMap{.floor = {Rectangle(0, 0, 8000, 8000)}},
               {.costs = {{{{Rectangle(4000, 0, 8000, 8000)}}, 300}},
                .gates = {{{{Rectangle(1100, 5100, 1900, 5900)}}, 0}},
                .agent_radius_mm = 100});
}

TEST(Mesh, GivesEachFanAtAVertexAVertexOfItsOwn) {
  const Mesh mesh({{0, 0}, {9, 0}, {0, 9}, {-9, 0}, {0, -9}}, {{{0, 1, 2}}, {{0, 3, 4}}}, {{}});
  EXPECT_EQ(mesh.vertices().size(), 6);
  EXPECT_EQ(mesh.island_count(), 2);
  ExpectSound(mesh);
}

TEST(Mesh, LocatesAPointThatIsJustOffTheGround) {
  const Mesh mesh = MarkedField();
  EXPECT_EQ(Found(mesh.Locate({98, 500, 2000, 5})).point, (Point{100, 500, 0, 5}));
  EXPECT_FALSE(mesh.Locate({97, 500}));
  EXPECT_FALSE(mesh.Locate({500, 500, -2001}));
}

TEST(Mesh, LocatesAPointAtABorderOnTheBetterGround) {
  const Mesh mesh = MarkedField();
  EXPECT_EQ(Found(mesh.Locate({4002, 500})).point.x, 4000);
  EXPECT_EQ(Found(mesh.Locate({4003, 500})).point.x, 4003);
  EXPECT_EQ(mesh.triangles()[Found(mesh.Locate({1002, 5500})).triangle].gates, 0);
  EXPECT_EQ(mesh.triangles()[Found(mesh.Locate({1003, 5500})).triangle].gates, 1);
}

TEST(Mesh, TracesPastAGateButNotThroughIt) {
  const Mesh mesh = MarkedField();
  EXPECT_TRUE(WalkStraight(mesh, {1000, 4000}, {1000, 7000}));
  EXPECT_TRUE(WalkStraight(mesh, {1000, 7000}, {1000, 4000}));
  EXPECT_TRUE(WalkStraight(mesh, {1000, 4000}, {3000, 6000}));
  EXPECT_TRUE(WalkStraight(mesh, {3000, 6000}, {1000, 4000}));
  EXPECT_FALSE(WalkStraight(mesh, {1001, 4000}, {1001, 7000}));
}

TEST(Mesh, TracesNoLineBetweenGatesThatMeetAtACorner) {
  const Mesh mesh =
      Built(FlatMap{.floor = {Rectangle(0, 0, 8000, 8000)}},
            {.gates = {{{{Rectangle(0, 0, 3900, 3900), Rectangle(4100, 4100, 8000, 8000)}}, 0}},
             .agent_radius_mm = 100});
  EXPECT_FALSE(WalkStraight(mesh, {3000, 5000}, {5000, 3000}));
}

TEST(Mesh, ReportsWhereALineEntersGroundOfAnotherCost) {
  const Mesh mesh = MarkedField();
  std::vector<Point> dear;
  mesh.Trace(Found(mesh.Locate({1000, 1000})), {7000, 2000},
             [&](const Triangle& triangle, const Point& at) {
               if (triangle.cost == 300) dear.push_back(at);
               return true;
             });
  EXPECT_EQ(dear.at(0), (Point{4000, 1500}));
}

}  // namespace
}  // namespace belfry::ground
