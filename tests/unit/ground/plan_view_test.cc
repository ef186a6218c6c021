#include "ground/plan_view.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <memory>
#include <vector>

#include "ground/build.h"
#include "ground/mesh.h"
#include "unit/ground/checks.h"

namespace belfry::ground {
namespace {

// Two storeys of bumpy squares with some missing, and a marsh on the lower.
std::shared_ptr<const Mesh> BumpyStoreys(Dice& dice, int32_t missing_percent) {
  std::vector<Face> faces;
  for (int32_t i = 0; i < 200; ++i) {
    if (dice.Between(0, 99) < missing_percent) continue;
    const int32_t x = i % 10 * 1000;
    const int32_t y = i / 10 % 10 * 1000;
    Face& face = faces.emplace_back();
    for (const Corner& at : Rectangle(x, y, x + 1000, y + 1000)) {
      face.corners.push_back(
          {at.x, at.y, i / 100 * 5000 + (at.x * at.x + at.y * at.y) / 9000 % 400});
    }
  }
  const Outline marsh = {{2100, 1300}, {dice.Between(5000, 9000), 3000}, {4000, 8200}};
  return std::make_shared<const Mesh>(Built(faces, {.costs = {{{{marsh}, 0, 1000}, 300}}}));
}

void ExpectMatches(const Mesh& mesh, const Position& position, const Triangle& triangle) {
  EXPECT_EQ(triangle.cost, mesh.triangles()[position.triangle].cost);
  for (size_t i = 0; i < 3; ++i) {
    const Vertex& from = mesh.vertices()[triangle.vertices[i]];
    EXPECT_GE(Turn(from, mesh.vertices()[triangle.vertices[(i + 1) % 3]], position.point), 0);
    EXPECT_NEAR(from.z, position.point.z, 400);
  }
}

TEST(PlanView, KeepsOnlyTheVerticesOfWallsAndBorders) {
  Dice dice(1);
  const auto mesh = BumpyStoreys(dice, 0);
  const PlanView plan(mesh);
  const auto upstairs = [&](const Triangle& t) { return mesh->vertices()[t.vertices[0]].z > 1000; };
  EXPECT_GT(std::ranges::count_if(mesh->triangles(), upstairs), 150);
  EXPECT_LE(std::ranges::count_if(plan.triangles(), upstairs), 38);
}

TEST(PlanView, HasATriangleOnTheSameStoreyForEveryPosition) {
  for (uint32_t seed = 0; seed < 20; ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    const auto mesh = BumpyStoreys(dice, dice.Between(0, 20));
    const PlanView plan(mesh);
    for (TriangleIndex t = 0; t < mesh->triangles().size(); ++t) {
      const Vertex& corner = mesh->vertices()[mesh->triangles()[t].vertices[t % 3]];
      const Point near = {corner.x + dice.Between(-500, 500), corner.y, corner.z};
      const Position at_corner = {{corner.x, corner.y, corner.z}, t};
      for (const Position& position : {at_corner, mesh->Locate(near).value_or(at_corner)}) {
        ExpectMatches(*mesh, position, plan.triangles()[plan.TriangleAt(position)]);
      }
    }
  }
}

TEST(PlanView, HasNeighboursOnBothSidesOfEveryBorder) {
  Dice dice(2);
  const auto mesh = BumpyStoreys(dice, 5);
  const PlanView plan(mesh);
  int borders = 0;
  for (TriangleIndex t = 0; t < mesh->triangles().size(); ++t) {
    for (const TriangleIndex other : mesh->triangles()[t].neighbours) {
      if (other == kNoTriangle || mesh->triangles()[other].cost <= mesh->triangles()[t].cost)
        continue;
      const Triangle& dry = plan.triangles()[plan.TriangleAtBorder(t, other)];
      EXPECT_EQ(dry.cost, kUsualCost);
      EXPECT_EQ(std::ranges::count(dry.neighbours, plan.TriangleAtBorder(other, t)), 1);
      ++borders;
    }
  }
  EXPECT_GT(borders, 10);
}

}  // namespace
}  // namespace belfry::ground
