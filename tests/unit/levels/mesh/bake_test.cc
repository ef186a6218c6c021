#include "levels/mesh/bake/bake.h"

#include <absl/strings/str_replace.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

#include "ground/build.h"
#include "levels/mesh/bake/bake_file.h"
#include "support/obj_writer.h"
#include "support/seeded_random.h"
#include "unit/levels/mesh/scenes.h"

namespace belfry::levels::mesh_test {
namespace {

using ground::Point;
using test::ObjWriter;
using ::testing::HasSubstr;

std::vector<Facet> FacetsIn(const ObjWriter& obj, Surface surface = kPlainSurface) {
  std::vector<Facet> facets = FacetsOf(Read("a.obj", obj.text()));
  for (Facet& facet : facets) facet.surface = surface;
  return facets;
}

std::vector<Facet> operator+(std::vector<Facet> a, const std::vector<Facet>& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

// The ground of a bake. A triangle's cost is its surface.
class Baked {
 public:
  explicit Baked(const std::vector<Facet>& facets, const BakeSettings& settings = {})
      : mesh_(Build(facets, settings)) {}
  explicit Baked(const ObjWriter& obj, const BakeSettings& settings = {})
      : Baked(FacetsIn(obj), settings) {}

  const ground::Mesh& mesh() const { return mesh_; }
  bool Has(const Point& at) const { return mesh_.Locate(at).has_value(); }
  int32_t HeightAt(const Point& at) const { return Locate(at).point.z; }
  int SurfaceAt(const Point& at) const { return TriangleAt(at).cost; }
  bool Joins(const Point& a, const Point& b) const {
    return TriangleAt(a).island == TriangleAt(b).island;
  }

 private:
  static ground::Mesh Build(const std::vector<Facet>& facets, const BakeSettings& settings) {
    const Result<std::vector<BakedFace>> baked = Bake(facets, settings);
    if (!baked.ok()) throw std::runtime_error(baked.error().message);
    std::vector<ground::Face> faces;
    for (const BakedFace& face : *baked) faces.push_back({face.corners, face.surface});
    return ground::BuildMesh(faces, {}).value();
  }

  ground::Position Locate(const Point& at) const {
    if (const auto found = mesh_.Locate(at)) return *found;
    throw std::runtime_error("no ground at " + std::to_string(at.x) + ", " + std::to_string(at.y));
  }
  const ground::Triangle& TriangleAt(const Point& at) const {
    return mesh_.triangles()[Locate(at).triangle];
  }

  ground::Mesh mesh_;
};

ObjWriter SmallYard() { return ObjWriter().Floor({0, 0, 0}, {10'000, 6000, 0}); }

TEST(Bake, StairsJoinTwoStoreysAndTheHeightFollowsThem) {
  const Baked baked(test::YardWithLoft());
  EXPECT_EQ(baked.HeightAt({14'000, 4000, 0}), 0);
  EXPECT_EQ(baked.HeightAt({14'000, 4000, 3000}), 3000);
  EXPECT_TRUE(baked.Joins({14'000, 4000, 0}, {14'000, 4000, 3000}));
  for (int32_t x = 2000; x < 7000; x += 70) {
    const int32_t tread = ((x - 2000) * 17 / 5000 + 1) * 3000 / 17;
    EXPECT_NEAR(baked.HeightAt({x, 700, tread}), tread, 180) << x;
  }
}

TEST(Bake, ABridgeAndThePathBelowItAreApart) {
  ObjWriter obj;
  obj.Floor({-2000, -15'000, 0}, {2000, 15'000, 0});
  obj.Floor({-9000, -1000, 0}, {-4000, 1000, 2500}).Floor({-4000, -1000, 2500}, {4000, 1000, 2500});
  const Baked baked(obj);
  EXPECT_TRUE(baked.Joins({0, -14'000, 0}, {0, 14'000, 0}));
  EXPECT_TRUE(baked.Joins({-8000, 0, 500}, {3000, 0, 2500}));
  EXPECT_FALSE(baked.Joins({0, 0, 0}, {0, 0, 2500}));
  EXPECT_NEAR(baked.HeightAt({-6000, 0, 1500}), 1500, 30);
}

TEST(Bake, ARampIsGroundUpToTheSlopeLimit) {
  const auto climbs = [](int32_t rise, const BakeSettings& settings) {
    ObjWriter obj = SmallYard().Floor({10'000, 0, 0}, {12'000, 6000, rise});
    obj.Floor({12'000, 0, rise}, {15'000, 6000, rise});
    return Baked(obj, settings).Joins({5000, 3000, 0}, {14'000, 3000, rise});
  };
  EXPECT_TRUE(climbs(2000, {}));
  EXPECT_FALSE(climbs(2200, {}));
  EXPECT_TRUE(climbs(2200, {.slope_degrees = 50}));
}

TEST(Bake, APersonTakesAStepButNotATableAndNeedsHeadroom) {
  const auto passes = [](int32_t low, int32_t high) {
    return Baked(SmallYard().Block({4000, -500, low}, {6000, 6500, high}))
        .Joins({1000, 3000, 0}, {9000, 3000, 0});
  };
  EXPECT_TRUE(passes(0, 400));
  EXPECT_FALSE(passes(0, 450));
  EXPECT_TRUE(passes(1850, 2500));
  EXPECT_FALSE(passes(1750, 2500));
}

TEST(Bake, ASteepBevelIsAStepIfItIsNoHigherThanOne) {
  const auto climbs = [](int32_t rise, int32_t skew) {
    const int32_t top = 5000 + rise * 3 / 4;
    ObjWriter obj;
    obj.Face({{0, 0, 0}, {5000, 0, 0}, {5000 + skew, 4000, 0}, {0, 4000, 0}});
    obj.Face({{5000, 0, 0}, {top, 0, rise}, {top + skew, 4000, rise}, {5000 + skew, 4000, 0}});
    obj.Face({{top, 0, rise}, {12'000, 0, rise}, {12'000, 4000, rise}, {top + skew, 4000, rise}});
    return Baked(obj).Joins({1000, 2000, 0}, {11'000, 2000, rise});
  };
  for (const int32_t skew : {0, 2000}) {
    EXPECT_TRUE(climbs(300, skew)) << skew;
    EXPECT_FALSE(climbs(600, skew)) << skew;
  }
}

TEST(Bake, ADoorOf800MillimetresIsOpenAtAnyAngle) {
  for (int degrees = 0; degrees < 90; degrees += 11) {
    const double angle = degrees * 0.0174533;
    const auto at = [&](int32_t along, int32_t across, int32_t z) {
      return ObjWriter::At{
          4013 + degrees + static_cast<int32_t>(along * std::cos(angle) - across * std::sin(angle)),
          4020 + static_cast<int32_t>(along * std::sin(angle) + across * std::cos(angle)), z};
    };
    ObjWriter obj = ObjWriter().Floor({1000, 1000, 0}, {7000, 7000, 0});
    for (const int32_t side : {-1, 1}) {
      obj.Wall(at(400 * side, 0, 0), at(5000 * side, 0, 2500));
      obj.Wall(at(400 * side, -200, 0), at(400 * side, 200, 2500));
    }
    const auto [a, b] = std::pair(at(0, -1500, 0), at(0, 1500, 0));
    EXPECT_TRUE(Baked(obj).Joins({a.x, a.y}, {b.x, b.y})) << degrees;
  }
}

TEST(Bake, NoGroundCrossesAWallAtAnyRadius) {
  test::SeededRandom random(1);
  for (const int32_t radius : {0, 50, 100, 250}) {
    ObjWriter obj = ObjWriter().Floor({-5000, -5000, 0}, {5000, 5000, 0});
    std::vector<std::pair<ObjWriter::At, ObjWriter::At>> walls;
    const auto anywhere = [&](int32_t z) {
      return ObjWriter::At{random.Between(-5000, 5000), random.Between(-5000, 5000), z};
    };
    walls.reserve(8);
    for (int i = 0; i < 8; ++i) walls.emplace_back(anywhere(0), anywhere(2000));
    for (const auto& [foot, top] : walls) obj.Wall(foot, top);
    const Baked baked(obj, {.radius = radius});
    for (const auto& [a, b] : walls) {
      for (int32_t i = 0; i <= 200; ++i) {
        const Point at = {a.x + (b.x - a.x) * i / 200, a.y + (b.y - a.y) * i / 200};
        const auto near = baked.mesh().Nearest(at, std::max(radius - 50, 0) * 2 / 3,
                                               [](const auto&) { return true; });
        // With so small a radius, ground may touch a wall that is on the side of a cell.
        ASSERT_TRUE(!near || (radius <= 50 && (near->point.x % 50 == 0 || near->point.y % 50 == 0)))
            << radius << ": " << at.x << ", " << at.y;
      }
    }
  }
}

TEST(Bake, FollowsRollingGroundAcrossTilesFarFromTheOrigin) {
  static constexpr int32_t kFar = 499'000'000;
  const auto hill = [](int32_t x, int32_t y) {
    const double z = 700 * std::sin(x / 2100.0) * std::cos(y / 2900.0);
    return ObjWriter::At{kFar + x, y - kFar, 80'000 + static_cast<int32_t>(z)};
  };
  ObjWriter obj;
  for (int32_t x = 0; x < 20'000; x += 500) {
    for (int32_t y = 0; y < 15'000; y += 500) {
      obj.Face({hill(x, y), hill(x + 500, y), hill(x + 500, y + 500), hill(x, y + 500)});
    }
  }
  const Baked baked(obj);
  EXPECT_EQ(baked.mesh().island_count(), 1);
  for (int32_t x = 500; x < 19'500; x += 333) {
    for (int32_t y = 500; y < 14'500; y += 777) {
      const ObjWriter::At at = hill(x, y);
      ASSERT_NEAR(baked.HeightAt({at.x, at.y, at.z}), at.z, 110) << x << ", " << y;
    }
  }
}

TEST(Bake, TheSeamsBetweenTilesAreNoWallsEvenForAGiant) {
  const auto hill = [](int32_t x, int32_t y) {
    const double z = 20'000 * std::sin(x / 63'000.0) * std::cos(y / 87'000.0);
    return ObjWriter::At{x, y, static_cast<int32_t>(z)};
  };
  constexpr int32_t kSide = 20'000;
  ObjWriter obj;
  for (int32_t x = -300'000; x < 300'000; x += kSide) {
    for (int32_t y = -300'000; y < 300'000; y += kSide) {
      obj.Face({hill(x, y), hill(x + kSide, y), hill(x + kSide, y + kSide), hill(x, y + kSide)});
    }
  }
  const Baked baked(obj, {.radius = 7500, .height = 54'000, .step = 12'000, .cell = 1500});
  for (const ground::Triangle& triangle : baked.mesh().triangles()) {
    for (size_t side = 0; side < 3; ++side) {
      if (triangle.neighbours[side] != ground::kNoTriangle) continue;
      const ground::Vertex at = baked.mesh().vertices()[triangle.vertices[side]];
      ASSERT_GT(std::max(std::abs(at.x), std::abs(at.y)), 280'000) << at.x << ", " << at.y;
    }
  }
}

TEST(Bake, AnOpenPlainIsOnePieceThatEndsAtTheBounds) {
  const Baked baked(ObjWriter().Floor({-9'000'000, -1'000'000, 70}, {1'000'000, 9'000'000, 70}),
                    {.low = {-20'000, -20'000}, .high = {20'000, 20'000}});
  EXPECT_EQ(baked.mesh().island_count(), 1);
  EXPECT_TRUE(baked.mesh().is_flat());
  EXPECT_EQ(baked.HeightAt({19'700, -19'700, 0}), 70);
  EXPECT_FALSE(baked.Has({19'800, 0, 0}));
}

TEST(Bake, APathThatLiesOnTheGrassHasItsOwnSurface) {
  const Baked baked(FacetsIn(SmallYard(), 2) +
                    FacetsIn(ObjWriter().Floor({4000, 0, 5}, {6000, 6000, 5}), 3));
  EXPECT_EQ(baked.SurfaceAt({3900, 3000}), 2);
  EXPECT_EQ(baked.SurfaceAt({4100, 3000}), 3);
  EXPECT_EQ(baked.mesh().island_count(), 1);
}

TEST(Bake, WhatIsBlockedIsAWallHoweverLowButCanBeBridged) {
  const std::vector<Facet> fence =
      FacetsIn(ObjWriter().Wall({5000, 0, 0}, {5000, 6000, 100}), kBlockedSurface);
  const std::vector<Facet> stream =
      FacetsIn(ObjWriter().Floor({4000, 0, 0}, {6000, 6000, 0}), kBlockedSurface);
  const std::vector<Facet> plank = FacetsIn(ObjWriter().Block({3500, 0, 0}, {6500, 2000, 150}));
  const auto crosses = [](const std::vector<Facet>& more) {
    return Baked(FacetsIn(SmallYard()) + more).Joins({1000, 3000}, {9000, 3000});
  };
  EXPECT_FALSE(crosses(fence));
  EXPECT_FALSE(crosses(stream));
  EXPECT_TRUE(crosses(stream + plank));
}

TEST(Bake, LeavesOutTheTopOfATable) {
  EXPECT_EQ(Baked(SmallYard().Block({4000, 2000, 0}, {5400, 3000, 750})).mesh().island_count(), 1);
}

TEST(Bake, RefusesWhatIsTooLargeOrHasNoGround) {
  const auto fault = [](const ObjWriter& obj) { return FaultOf(Bake(FacetsIn(obj), {})); };
  EXPECT_THAT(fault(ObjWriter().Floor({0, 0, 0}, {400'000'000, 400'000'000, 0})),
              HasSubstr("too wide to bake: the limit is 100000 tiles of 12800 mm square"));
  EXPECT_THAT(fault(SmallYard().Floor({0, 0, 300'000}, {5000, 5000, 300'000})),
              HasSubstr("has floors over 202 m apart in height"));
  EXPECT_THAT(fault(ObjWriter().Floor({0, 0, 0}, {100, 60, 0})), HasSubstr(R"(check "unit_mm")"));
}

TEST(BakeFile, IsTheSameForAnyOrderOfFacetsAndChangesOnlyNearAnEdit) {
  const auto text_of = [](const std::vector<Facet>& facets) {
    return FormatBake(*Bake(facets, {}), SourceHash(facets, {}));
  };
  std::vector<Facet> facets = FacetsIn(test::YardWithLoft());
  const std::string text = text_of(facets);
  std::ranges::reverse(facets);
  EXPECT_EQ(text_of(facets), text);

  const auto edited =
      *Bake(facets + FacetsIn(ObjWriter().Block({14'500, 3000, 0}, {15'000, 4000, 900})), {});
  const auto before = *Bake(facets, {});
  EXPECT_NE(edited, before);
  for (const BakedFace& face : before) {
    if (std::ranges::max(face.corners, {}, &ground::Vertex::x).x >= 12'800) continue;
    ASSERT_EQ(std::ranges::count(edited, face), 1);
  }
}

TEST(BakeFile, IsStaleAfterAnyChangeThatMatters) {
  std::vector<Facet> facets = FacetsIn(SmallYard());
  const uint64_t hash = SourceHash(facets, {});
  for (const BakeSettings& settings : std::vector<BakeSettings>{{.radius = 1},
                                                                {.height = 1},
                                                                {.step = 1},
                                                                {.slope_degrees = 1},
                                                                {.cell = 1},
                                                                {.low = {}}}) {
    EXPECT_NE(SourceHash(facets, settings), hash);
  }
  EXPECT_NE(SourceHash(FacetsIn(SmallYard(), 2), {}), hash);
  ++facets[1].corners[2].z;
  EXPECT_NE(SourceHash(facets, {}), hash);
}

TEST(BakeFile, SurvivesCrlfButNoDamage) {
  const std::vector<BakedFace> faces = {{1, {{0, 0, -1}, {50, 0, 0}, {0, 50, 0}}},
                                        {2, {{50, 0, 0}, {90, 0, 0}, {90, 70, 0}, {0, 50, 0}}}};
  using Parsed = std::variant<std::vector<BakedFace>, BakeFault>;
  const std::string text = FormatBake(faces, 7);
  const auto parse_with = [&](const char* from, const char* to) {
    return ParseBake(absl::StrReplaceAll(text, {{from, to}}), 7);
  };
  EXPECT_EQ(parse_with("\n", "\r\n"), Parsed(faces));
  EXPECT_EQ(ParseBake(text, 8), Parsed(BakeFault::kStale));
  EXPECT_EQ(parse_with("bake 1", "bake 2"), Parsed(BakeFault::kOtherVersion));
  EXPECT_EQ(parse_with("90,70", "90,71"), Parsed(BakeFault::kDamaged));
  EXPECT_EQ(parse_with("\n2 ", "\n=======\n2 "), Parsed(BakeFault::kDamaged));
  for (size_t size = 0; size + 1 < text.size(); ++size) {
    ASSERT_TRUE(std::holds_alternative<BakeFault>(ParseBake(text.substr(0, size), 7))) << size;
  }
}

}  // namespace
}  // namespace belfry::levels::mesh_test
