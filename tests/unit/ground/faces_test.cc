#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <vector>

#include "ground/build.h"
#include "ground/mesh.h"
#include "unit/ground/checks.h"

namespace belfry::ground {
namespace {

// A rectangle that slopes from west to east.
Face Ramp(int32_t left, int32_t bottom, int32_t right, int32_t top, int32_t west, int32_t east) {
  return {{{left, bottom, west}, {right, bottom, east}, {right, top, east}, {left, top, west}}};
}

Face Slab(int32_t left, int32_t bottom, int32_t right, int32_t top, int32_t z = 0) {
  return Ramp(left, bottom, right, top, z, z);
}

// A hall, a ramp up along its south side, and a landing that leads to a floor above the hall.
std::vector<Face> House() {
  return {Slab(0, 0, 2000, 8000), Slab(2000, 2000, 8000, 8000), Ramp(2000, 0, 8000, 1500, 0, 3000),
          Slab(8000, 0, 9000, 8000, 3000), Slab(0, 2000, 8000, 8000, 3000)};
}

int32_t HillHeight(int32_t x, int32_t y) { return (x * x + y * y) / 200'000; }

// Cuts a square of hillside into rectangles that meet at T-junctions, each a little out of place.
void CutUp(Dice& dice, Corner low, Corner high, int depth, std::vector<Face>& faces) {
  const bool wide = high.x - low.x > high.y - low.y;
  if (depth > 0) {
    const int32_t percent = dice.Between(30, 70);
    const int32_t x = low.x + (high.x - low.x) * percent / 10'000 * 100;
    const int32_t y = low.y + (high.y - low.y) * percent / 10'000 * 100;
    CutUp(dice, low, wide ? Corner{x, high.y} : Corner{high.x, y}, depth - 1, faces);
    CutUp(dice, wide ? Corner{x, low.y} : Corner{low.x, y}, high, depth - 1, faces);
    return;
  }
  Face& face = faces.emplace_back();
  for (const auto [x, y] : Rectangle(low.x, low.y, high.x, high.y)) {
    face.corners.push_back({x + dice.Between(-2, 2), y + dice.Between(-2, 2), HillHeight(x, y)});
  }
  if (dice.Between(0, 1) == 0) std::ranges::reverse(face.corners);
}

TEST(Faces, ThatLieInOnePlaneAreMerged) {
  std::vector<Face> faces;
  for (int32_t i = 0; i < 100; ++i) {
    const int32_t x = i % 10 * 500;
    faces.push_back(Ramp(x, i / 10 * 500, x + 500, i / 10 * 500 + 500, x / 2, x / 2 + 250));
  }
  const Mesh mesh = Built(faces);
  EXPECT_EQ(mesh.triangles().size(), 2);
  EXPECT_EQ(Found(mesh.Locate({1234, 777, 0})).point.z, 617);
}

TEST(Faces, KeepStoreysApartAndJoinThemByARamp) {
  const Mesh mesh = Built(House());
  EXPECT_EQ(mesh.island_count(), 1);
  EXPECT_FALSE(mesh.is_flat());
  EXPECT_EQ(Found(mesh.Locate({5000, 5000, 1400})).point.z, 0);
  EXPECT_EQ(Found(mesh.Locate({5000, 5000, 1600})).point.z, 3000);
  EXPECT_EQ(Found(WalkStraight(mesh, {500, 500}, {8500, 500})).point.z, 3000);
  EXPECT_FALSE(WalkStraight(mesh, {5000, 5000, 0}, {8500, 5000}));
  const auto nearest = mesh.Nearest({8500, 5000, -100}, 5000, [](const Triangle&) { return true; });
  EXPECT_EQ(Found(nearest).point, (Point{8000, 5000, 0}));
}

TEST(Faces, AreJoinedAcrossASmallGapOrStepOnly) {
  const auto islands = [](int32_t gap, int32_t step) {
    return Built({Slab(0, 0, 1000, 1000), Slab(1000 + gap, 300, 2000, 1300, step)}).island_count();
  };
  EXPECT_EQ(islands(kMaxGapMm, kMaxStepMm), 1);
  EXPECT_EQ(islands(-kMaxGapMm, -kMaxStepMm), 1);
  EXPECT_EQ(islands(kMaxGapMm + 1, 0), 2);
  EXPECT_EQ(islands(0, kMaxStepMm + 1), 2);
}

TEST(Faces, ThatMeetAtACornerAreNotJoined) {
  EXPECT_EQ(Built({Slab(0, 0, 1000, 1000), Slab(1000, 1000, 2000, 2000)}).island_count(), 2);
}

TEST(Faces, OfAStaircaseWithUprightRisersAreWalked) {
  std::vector<Face> faces;
  for (int32_t x = 0; x < 3000; x += 300) {
    faces.push_back(Slab(x, 0, x + 300, 1000, x * 6 / 10));
    faces.push_back(Ramp(x, 0, x, 1000, x * 6 / 10 - 180, x * 6 / 10));
  }
  EXPECT_NEAR(Found(WalkStraight(Built(faces), {0, 500}, {3000, 500})).point.z, 1620, 180);
}

TEST(Faces, MayBeRepeatedFlippedOrDegenerate) {
  Face flipped = Slab(0, 0, 1000, 1000);
  std::ranges::reverse(flipped.corners);
  const Mesh mesh = Built({Slab(0, 0, 1000, 1000), flipped, Slab(0, 0, 1000, 1000), Face(),
                           Face{{{5, 5}}}, Face{{{0, 0}, {500, 0}, {1000, 0}}}});
  EXPECT_EQ(mesh.triangles().size(), 2);
  EXPECT_EQ(AreaOf(mesh), 1'000'000);
}

TEST(Faces, MayBeConcave) {
  const Face corner = {{{2000, 0}, {2000, 1000}, {1000, 1000}, {1000, 2000}, {0, 2000}, {0, 0}}};
  EXPECT_EQ(AreaOf(Built({corner})), 3'000'000);
}

TEST(Faces, LeadUpARampThatStartsInTheMiddleOfAFloor) {
  const Mesh mesh = Built({Slab(0, 0, 1000, 1000), Slab(1000, 0, 5000, 1000),
                           Ramp(1000, 0, 5000, 1000, 0, 3000), Slab(0, 1000, 5000, 2000)});
  EXPECT_EQ(Found(WalkStraight(mesh, {500, 500}, {5000, 500})).point.z, 3000);
  EXPECT_TRUE(AreJoined(mesh, {500, 500}, {4500, 500, 0}));
}

TEST(Faces, AreMarkedOnlyWithinARegionsHeights) {
  const std::vector<Outline> strip = {Rectangle(4000, 1800, 5000, 9000)};
  const Mesh mesh =
      Built(House(), {.costs = {{{strip, -500, 500}, 40}}, .gates = {{{strip, 2500, 5000}, 3}}});
  const Triangle& below = mesh.triangles()[Found(mesh.Locate({4500, 5000, 0})).triangle];
  const Triangle& above = mesh.triangles()[Found(mesh.Locate({4500, 5000, 3000})).triangle];
  EXPECT_EQ(std::pair(below.cost, below.gates), (std::pair<Cost, uint16_t>(40, 0)));
  EXPECT_EQ(std::pair(above.cost, above.gates), (std::pair<Cost, uint16_t>(kUsualCost, 1)));
  EXPECT_TRUE(AreJoined(mesh, {1000, 5000, 0}, {7000, 5000, 3000}));
  EXPECT_FALSE(AreJoined(mesh, {1000, 5000, 0}, {1000, 5000, 3000}));
}

TEST(Faces, OnARampAreCutAtARegionsHeights) {
  const std::vector<Outline> all = {Rectangle(-100, -100, 9000, 2000)};
  const Mesh mesh = Built({Ramp(0, 0, 8000, 1500, 0, 4000)},
                          {.costs = {{{all, 3000, 3500}, 40}}, .gates = {{{all, 500, 1000}, 3}}});
  for (int32_t x = 10; x < 8000; x += 20) {
    const Triangle triangle = TrianglesAt(mesh, {x, 700}).at(0);
    EXPECT_EQ(triangle.gates != 0, x > 1000 && x < 2000) << x;
    EXPECT_EQ(triangle.cost == 40, x > 6000 && x < 7000) << x;
  }
}

TEST(Faces, OnAHillAreSealedByAGateOfAnyHeightWithNoCrack) {
  const std::vector<Outline> all = {Rectangle(-100, -100, 20'100, 20'100)};
  for (uint32_t seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    std::vector<Face> faces;
    CutUp(dice, {0, 0}, {20'000, 20'000}, 6, faces);
    const int32_t low = dice.Between(500, 2000);
    const int32_t high = low + (seed % 2 == 0 ? 1 : dice.Between(2, 1000));
    const Mesh mesh = Built(faces, {.costs = {{{all, high, high + dice.Between(1, 500)}, 250}},
                                    .gates = {{{all, low, high}, 0}}});
    EXPECT_EQ(mesh.island_count(), 1);
    EXPECT_NEAR(WallLengthOf(mesh), 80'000, 40);
    EXPECT_FALSE(AreJoined(mesh, {500, 500, 0}, {19'500, 19'500, 3800}));
    EXPECT_TRUE(AreJoined(mesh, {500, 500, 0}, {7000, 500, 250}));
  }
}

TEST(Faces, OnAHillHaveNoCrackWhereARegionsOutlineMeetsItsHeights) {
  for (uint32_t seed = 1; seed < 60; seed += 2) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    std::vector<Face> faces;
    CutUp(dice, {0, 0}, {20'000, 20'000}, 6, faces);
    const int32_t low = dice.Between(500, 2000);
    const int32_t high = low + dice.Between(2, 1000);
    const int32_t top = high + dice.Between(1, 500);
    const Outline area = {{dice.Between(0, 5000), dice.Between(0, 5000)},
                          {dice.Between(15'000, 20'000), dice.Between(0, 9000)},
                          {dice.Between(0, 20'000), dice.Between(15'000, 20'000)}};
    const Mesh mesh = Built(faces, {.costs = {{{{area}, high, top}, 250}},
                                    .gates = {{{{area}, low, high}, 0}},
                                    .agent_radius_mm = 250});
    EXPECT_NEAR(WallLengthOf(mesh), 80'000, 40);
  }
}

TEST(Faces, CutAtRandomAreJoinedWithNoCrackAndSealedByAThinGate) {
  for (uint32_t seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    std::vector<Face> faces;
    CutUp(dice, {0, 0}, {20'000, 20'000}, 6, faces);
    const Outline gate = {{dice.Between(2000, 18'000), -100}, {dice.Between(2000, 18'000), 20'100}};
    const Outline marsh = {{-50, dice.Between(0, 20'000)}, {15'000, 3000}, {9000, 19'000}};
    const Mesh mesh = Built(faces, {.costs = {{{{marsh}}, 250}}, .gates = {{{{gate}}, 0}}});
    EXPECT_EQ(mesh.island_count(), 1);
    EXPECT_NEAR(WallLengthOf(mesh), 80'000, 40);
    EXPECT_FALSE(AreJoined(mesh, {500, 500, 0}, {19'500, 500, 1900}));
    const Point at = {dice.Between(100, 19'900), dice.Between(100, 19'900), 2000};
    const Position found = Found(mesh.Locate(at));
    EXPECT_NEAR(found.point.z, HillHeight(at.x, at.y), 150);
    EXPECT_EQ(mesh.triangles()[found.triangle].cost == 250, IsInside(marsh, {at.x, at.y}));
  }
}

TEST(Faces, ThrownTogetherAtRandomGiveASoundMesh) {
  for (uint32_t seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    const int32_t step = seed % 2 == 0 ? 5 : 1000;
    std::vector<Face> faces(40, {std::vector<Vertex>(3)});
    for (Face& face : faces) {
      for (Vertex& corner : face.corners) {
        corner = {dice.Between(0, 5) * step, dice.Between(0, 5) * step, dice.Between(0, 1) * 600};
      }
    }
    EXPECT_GT(AreaOf(Built(faces, {.gates = {{{{{{0, 0}, {4 * step, 5 * step}}}}, 0}}})), 0);
  }
}

TEST(Faces, AreRefusedPastTheLargestCoordinate) {
  EXPECT_THAT(std::string(BuildMesh({Slab(0, 0, 9, 9, -500'000'001)}, {}).status().message()),
              testing::HasSubstr("-500000001 mm"));
}

}  // namespace
}  // namespace belfry::ground
