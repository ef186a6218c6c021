#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <vector>

#include "ground/build.h"
#include "ground/mesh.h"
#include "unit/ground/checks.h"

namespace belfry::ground {
namespace {

constexpr int32_t kTiles = 12;
constexpr int32_t kTileMm = 1000;
constexpr int32_t kSideMm = kTiles * kTileMm;

struct TileWorld {
  TileWorld(Dice& dice, int32_t percent) {
    map.floor = {Rectangle(0, 0, kSideMm, kSideMm)};
    for (int32_t i = 0; i < kTiles * kTiles; ++i) {
      blocked.push_back(dice.Between(0, 99) < percent);
      const int32_t x = i % kTiles * kTileMm;
      const int32_t y = i / kTiles * kTileMm;
      if (blocked.back()) map.walls.push_back(Rectangle(x, y, x + kTileMm, y + kTileMm));
    }
  }

  // A point that is inside a tile.
  bool IsBlocked(double x, double y) const {
    if (x < 0 || y < 0 || x >= kSideMm || y >= kSideMm) return true;
    return blocked[static_cast<int>(y / kTileMm) * kTiles + static_cast<int>(x / kTileMm)];
  }

  bool HasRoom(double x, double y, int32_t radius) const {
    return !IsBlocked(x - radius, y - radius) && !IsBlocked(x + radius, y - radius) &&
           !IsBlocked(x - radius, y + radius) && !IsBlocked(x + radius, y + radius);
  }

  // For a line between multiples of half a tile. It may touch walls, and not pass between two.
  bool IsClear(Corner a, Corner b) const {
    const int32_t dx = (b.x - a.x) / 500;
    const int32_t dy = (b.y - a.y) / 500;
    const int32_t steps = std::max(1, std::abs(dx)) * std::max(1, std::abs(dy));
    for (int32_t i = 0; i < steps; ++i) {
      const double x = a.x + (b.x - a.x) * (i + 0.5) / steps;
      const double y = a.y + (b.y - a.y) * (i + 0.5) / steps;
      if (IsBlocked(x + 0.01, y + 0.01) && IsBlocked(x - 0.01, y - 0.01)) return false;
      if (i > 0 &&
          IsPinch(a.x + 1.0 * (b.x - a.x) * i / steps, a.y + 1.0 * (b.y - a.y) * i / steps)) {
        return false;
      }
    }
    return true;
  }

  bool IsPinch(double x, double y) const {
    const bool rising = IsBlocked(x + 0.01, y + 0.01);
    return IsBlocked(x - 0.01, y - 0.01) == rising && IsBlocked(x + 0.01, y - 0.01) != rising &&
           IsBlocked(x - 0.01, y + 0.01) != rising;
  }

  std::vector<bool> blocked;
  FlatMap map;
};

Corner AnyCorner(Dice& dice, int32_t step = 1) {
  return {dice.Between(0, kSideMm / step) * step, dice.Between(0, kSideMm / step) * step};
}

// It may cross itself. A coarse step makes outlines touch and line up.
Outline AnyOutline(Dice& dice, int32_t step) {
  const Corner centre = AnyCorner(dice, step);
  Outline outline(dice.Between(3, 6));
  for (Corner& corner : outline) {
    corner = {centre.x + dice.Between(-2000 / step, 2000 / step) * step,
              centre.y + dice.Between(-2000 / step, 2000 / step) * step};
  }
  if (dice.Between(0, 2) > 0) return outline;
  return Rectangle(outline[0].x, outline[0].y, outline[1].x, outline[1].y);
}

double DistanceTo(const Outline& outline, Corner point) {
  return IsInside(outline, point) ? 0 : DistanceToRim(outline, point);
}

struct PolygonWorld {
  explicit PolygonWorld(uint32_t seed) : dice(seed) {
    const int32_t step = seed % 2 == 0 ? 1 : 500;
    markings.agent_radius_mm = seed % 3 == 0 ? 0 : 150;
    map.floor = {Rectangle(0, 0, kSideMm, kSideMm)};
    for (GateIndex i = 0; i < 12; ++i) map.walls.push_back(AnyOutline(dice, step));
    for (GateIndex i = 0; i < 4; ++i) {
      map.thin_walls.push_back({AnyCorner(dice, step), AnyCorner(dice, step)});
      markings.costs.push_back({{{AnyOutline(dice, step)}}, static_cast<Cost>(50 + i % 3 * 50)});
      markings.gates.push_back({{{AnyOutline(dice, step)}}, i});
    }
  }

  double DistanceToWalls(Corner at) const {
    double least = DistanceToRim(map.floor[0], at);
    for (const Outline& wall : map.walls) least = std::min(least, DistanceTo(wall, at));
    for (const Outline& wall : map.thin_walls) least = std::min(least, DistanceToRim(wall, at));
    return least;
  }

  // Growth reaches the radius everywhere, and twice as far at a corner.
  bool IsSurelyWithin(double distance) const {
    return distance < std::max(0.1, markings.agent_radius_mm - 2.0);
  }
  bool IsSurelyBeyond(double distance) const { return distance > 2 * markings.agent_radius_mm + 8; }

  void ExpectMarked(const Mesh& mesh, const Triangle& triangle, Corner at) const {
    for (const auto& [region, gate] : markings.gates) {
      const double distance = DistanceTo(region.outlines[0], at);
      const auto count = std::ranges::count(mesh.gate_sets()[triangle.gates], gate);
      EXPECT_TRUE(count == 1 ? !IsSurelyBeyond(distance) : !IsSurelyWithin(distance));
    }
    Cost expected = kUsualCost;
    for (const auto& [region, cost] : markings.costs) {
      if (DistanceToRim(region.outlines[0], at) < 3) return;
      if (IsInside(region.outlines[0], at)) expected = cost;
    }
    EXPECT_EQ(triangle.cost, expected);
  }

  Dice dice;
  FlatMap map;
  Markings markings;
};

double DistanceToGround(const Mesh& mesh, Corner point) {
  double least = INFINITY;
  for (const Triangle& triangle : mesh.triangles()) {
    if (triangle.gates != 0) continue;
    Outline outline;
    for (const VertexIndex v : triangle.vertices) {
      outline.push_back({mesh.vertices()[v].x, mesh.vertices()[v].y});
    }
    least = std::min(least, DistanceTo(outline, point));
  }
  return least;
}

bool IsInItsTriangle(const Mesh& mesh, const Position& position) {
  return std::ranges::count(TrianglesAt(mesh, {position.point.x, position.point.y}),
                            mesh.triangles()[position.triangle].vertices, &Triangle::vertices) == 1;
}

TEST(RandomTiles, GiveExactlyTheGroundThatHasRoomForTheAgent) {
  for (uint32_t seed = 0; seed < 30; ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    const TileWorld world(dice, dice.Between(5, 60));
    const auto radius = static_cast<int32_t>(seed % 2 * 250);
    const Mesh mesh = Built(world.map, {.agent_radius_mm = radius});
    double area = 0;
    for (int32_t i = 0; i < 48 * 48; ++i) {
      const Point at = {i % 48 * 250 + 125, i / 48 * 250 + 125};
      const bool has_room = world.HasRoom(at.x, at.y, radius);
      ASSERT_EQ(mesh.Locate(at).has_value(), has_room);
      area += has_room ? 250 * 250 : 0;
    }
    EXPECT_EQ(AreaOf(mesh), area);
  }
}

TEST(RandomTiles, LetALineThroughWhereTheGridDoes) {
  std::multiset<bool> outcomes;
  for (uint32_t seed = 0; seed < 30; ++seed) {
    Dice dice(seed);
    const TileWorld world(dice, 15);
    const Mesh mesh = Built(world.map);
    for (int i = 0; i < 300; ++i) {
      const Corner a = AnyCorner(dice, 500);
      const Corner b = AnyCorner(dice, 500);
      if (!mesh.Locate({a.x, a.y}) || world.IsPinch(a.x, a.y)) continue;
      const auto end = WalkStraight(mesh, {a.x, a.y}, {b.x, b.y});
      ASSERT_EQ(end.has_value(), world.IsClear(a, b)) << "seed " << seed << ", line " << i;
      ASSERT_TRUE(!end || (end->point == Point{b.x, b.y} && IsInItsTriangle(mesh, *end)));
      outcomes.insert(end.has_value());
    }
  }
  EXPECT_GT(outcomes.count(true), 1000);
  EXPECT_GT(outcomes.count(false), 1000);
}

TEST(RandomPolygons, GiveGroundWithTheRightWallsCostsAndGates) {
  for (uint32_t seed = 0; seed < 40; ++seed) {
    SCOPED_TRACE(seed);
    PolygonWorld world(seed);
    const Mesh mesh = Built(world.map, world.markings);
    for (int i = 0; i < 200; ++i) {
      const Corner at = {world.dice.Between(1, kSideMm - 1), world.dice.Between(1, kSideMm - 1)};
      const std::vector<Triangle> found = TrianglesAt(mesh, at);
      const double distance = world.DistanceToWalls(at);
      ASSERT_FALSE(found.empty() ? world.IsSurelyBeyond(distance) : world.IsSurelyWithin(distance))
          << at.x << ", " << at.y << " is " << distance << " from a wall";
      if (found.size() == 1) world.ExpectMarked(mesh, found[0], at);
    }
  }
}

TEST(RandomPolygons, HaveTheNearestGroundThatBruteForceFinds) {
  const auto has_no_gate = [](const Triangle& triangle) { return triangle.gates == 0; };
  for (uint32_t seed = 0; seed < 12; ++seed) {
    SCOPED_TRACE(seed);
    PolygonWorld world(seed);
    const Mesh mesh = Built(world.map, world.markings);
    for (int i = 0; i < 60; ++i) {
      const Point at = {world.dice.Between(-3000, 15000), world.dice.Between(-3000, 15000)};
      const double distance = DistanceToGround(mesh, {at.x, at.y});
      const Position nearest = Found(mesh.Nearest(at, INT64_MAX, has_no_gate));
      EXPECT_NEAR(std::hypot(nearest.point.x - at.x, nearest.point.y - at.y), distance, 3);
      EXPECT_TRUE(IsInItsTriangle(mesh, nearest));
      EXPECT_EQ(mesh.Nearest(at, 500, has_no_gate).has_value(), distance <= 500);
    }
  }
}

TEST(RandomPolygons, AreLocatedAtEveryRoundedPointOfATracedLine) {
  int entered = 0;
  for (uint32_t seed = 0; seed < 20; ++seed) {
    SCOPED_TRACE(seed);
    PolygonWorld world(seed);
    const Mesh mesh = Built(world.map, world.markings);
    for (int i = 0; i < 100; ++i) {
      const Corner a = AnyCorner(world.dice);
      const Corner b = AnyCorner(world.dice);
      const auto from = mesh.Locate({a.x, a.y});
      if (!from) continue;
      mesh.Trace(*from, {b.x, b.y}, [&](const Triangle&, const Point& at) {
        ++entered;
        EXPECT_LT(DistanceToSegment({at.x, at.y}, {from->point.x, from->point.y}, b), 1);
        return IsInItsTriangle(mesh, Found(mesh.Locate(at)));
      });
    }
  }
  EXPECT_GT(entered, 1000);
}

TEST(RandomPolygons, OfAFewMillimetresGiveASoundMesh) {
  for (uint32_t seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    Markings markings;
    for (Cost cost = 1; cost <= 8; ++cost) {
      Outline outline(4);
      for (Corner& corner : outline) corner = {dice.Between(-5, 25), dice.Between(-5, 25)};
      markings.costs.push_back({{{outline}}, cost});
    }
    const Mesh mesh = Built(FlatMap{.floor = {Rectangle(0, 0, 20, 20)}}, markings);
    EXPECT_NEAR(AreaOf(mesh), 400, 0);
    EXPECT_EQ(mesh.island_count(), 1);
  }
}

}  // namespace
}  // namespace belfry::ground
