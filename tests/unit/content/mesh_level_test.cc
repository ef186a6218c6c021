#include <absl/strings/str_format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "content/bake_world.h"
#include "content/load.h"
#include "support/obj_writer.h"
#include "support/scratch_folder.h"

namespace belfry::content {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

// A lawn of 10 by 6 m with a path across it, a pond, and a crate.
test::ObjWriter Garden() {
  test::ObjWriter obj;
  obj.Object("Lawn").Material("Grass").Floor({0, 0, 0}, {10'000, 6000, 0});
  obj.Object("Path").Material("Stone").Floor({4000, 0, 5}, {6000, 6000, 5});
  obj.Object("Pond").Material("Water").Floor({7000, 3000, 5}, {9000, 5000, 5});
  obj.Object("Crate.001").Material("Wood").Block({1000, 1000, 0}, {2000, 2000, 1000});
  return obj;
}

// A hall of 20 by 10 m with a table, a low bed, a tall crate and a cupboard that is sunk in a wall.
test::ObjWriter FurnishedHall() {
  test::ObjWriter obj;
  obj.Floor({0, 0, 0}, {20'000, 10'000, 0});
  obj.Block({3000, 3000, 900}, {5000, 5000, 1000}).Block({7000, 3000, 0}, {9000, 5000, 480});
  obj.Block({11'000, 3000, 0}, {14'000, 6000, 2500});
  obj.Block({16'000, 7000, 0}, {18'000, 9100, 2500}).Block({0, 9000, 0}, {20'000, 10'000, 3000});
  return obj;
}

std::string MarkerAt(const std::string& id, const Point& at) {
  return absl::StrFormat(R"(, {"kind": "marker", "id": "%s", "at_mm": [%d, %d, %d]})", id, at.x,
                         at.y, at.z);
}

class MeshLevel : public ::testing::Test {
 protected:
  MeshLevel() { folder.Write("art/a.obj", Garden().text()); }

  // `fields` are the level's, and `more` are other documents. Each starts with a comma.
  void Write(const std::string& fields, const std::string& more = "") {
    folder.Write("world/world.json",
                 R"([{"kind": "world", "id": "m:town", "flags": ["open"]},
        {"kind": "level", "id": "m:garden", "file": ")" +
                     file + "\"" + fields + "}" + more + "]");
  }

  static std::string Join(const std::vector<Diagnostic>& errors) {
    std::string text;
    for (const Diagnostic& error : errors) text += error.ToString() + "\n";
    return text;
  }

  std::filesystem::path path() const { return folder.path() / "world"; }
  std::string LoadErrors() const { return Join(LoadWorld(path()).errors); }

  std::string BakeErrors(const std::string& fields) {
    Write(fields);
    return Join(BakeWorld(path(), false).errors);
  }

  void BakeAndLoad(const std::string& fields, const std::string& more = "") {
    Write(fields, more);
    const std::string errors = Join(BakeWorld(path(), false).errors);
    const LoadResult result = LoadWorld(path());
    if (result.world == nullptr) throw std::runtime_error(errors + Join(result.errors));
    world = result.world;
    warnings = Join(result.warnings);
  }

  const Marker& MarkerOf(const std::string& id) const {
    return world->markers.at(world->FindMarker(id).value_or(world->markers.size()));
  }

  // Null where there is no ground.
  const ground::Triangle* GroundAt(const Point& point) const {
    const ground::Mesh& mesh = *world->levels.at(0).mesh;
    const auto at = mesh.Locate(point);
    return at ? &mesh.triangles()[at->triangle] : nullptr;
  }

  int CostAt(const Point& point) const { return GroundAt(point) ? GroundAt(point)->cost : 0; }

  test::ScratchFolder folder;
  std::string file = "../art/a.obj";
  std::shared_ptr<const World> world;
  std::string warnings;
};

TEST_F(MeshLevel, LoadsFromABakeBesideItsDocument) {
  Write("");
  EXPECT_THAT(LoadErrors(),
              HasSubstr("m+garden.bake\" is missing; run `belfry bake " + path().string() + "`"));
  BakeAndLoad("");
  EXPECT_TRUE(std::filesystem::exists(path() / "m+garden.bake"));
  EXPECT_TRUE(GroundAt({2400, 1500, 0}));
  EXPECT_FALSE(GroundAt({2200, 1500, 0}));
}

TEST_F(MeshLevel, TheCommandThatBakesItCanBePastedIntoAShell) {
  Write("");
  std::filesystem::rename(path(), folder.path() / "Ann's town");
  EXPECT_THAT(Join(LoadWorld(folder.path() / "Ann's town").errors),
              HasSubstr("run `belfry bake '" + folder.path().string() + R"(/Ann'\''s town'`)"));
}

TEST_F(MeshLevel, GivesCostsByMaterialObjectAndOutline) {
  BakeAndLoad(R"(, "default_cost": 2, "costs": [
      {"object": "P*", "cost": 9}, {"material": "Stone", "cost": 0.5},
      {"outline_m": [[0, 4], [5, 4], [5, 6], [0, 6]], "cost": 7},
      {"outline_m": [[0, 0], [9, 0], [9, 6]], "height_m": [3, 5], "cost": 8}])");
  EXPECT_EQ(CostAt({3000, 1000}), 200);
  EXPECT_EQ(CostAt({5000, 1000}), 50);
  EXPECT_EQ(CostAt({8000, 4000}), 900);
  EXPECT_EQ(CostAt({4500, 5000}), 700);
}

TEST_F(MeshLevel, LeavesOutAndBlocksWhatItIsToldTo) {
  BakeAndLoad(R"(, "ignored": "Crate*", "blocked": [{"material": "Water"}])");
  EXPECT_TRUE(GroundAt({2000, 1500}));
  EXPECT_FALSE(GroundAt({8000, 4000}));
  BakeAndLoad(R"(, "only": ["Path"])");
  EXPECT_TRUE(GroundAt({5000, 3000}));
  EXPECT_FALSE(GroundAt({3000, 3000}));
}

TEST_F(MeshLevel, TakesAUnitAnOriginAndBounds) {
  BakeAndLoad(R"(, "unit_m": 2, "origin_m": [100, 0, 7], "bounds_m": [[115, 50], [0, 0]])");
  EXPECT_EQ(
      world->levels[0].mesh->Locate({114'000, 1000, 7100}).value_or(ground::Position()).point.z,
      7000);
  EXPECT_FALSE(GroundAt({116'000, 1000, 7000}));
  EXPECT_THAT(BakeErrors(R"(, "up": "z", "only": "Lawn")"), HasSubstr("has no ground"));
}

TEST_F(MeshLevel, TheOtherSettingsFollowTheAgentsHeight) {
  BakeAndLoad(R"(, "agent_height_mm": 450)");
  EXPECT_TRUE(GroundAt({2120, 1500}));
  EXPECT_FALSE(GroundAt({2040, 1500}));
}

TEST_F(MeshLevel, ABakeIsStaleOnlyAfterAChangeThatMatters) {
  BakeAndLoad(R"(, "costs": {"material": "Stone", "cost": 0.5}, "ignored": "Crate*")");
  const std::string edited =
      R"(, "costs": {"object": "Path", "cost": 3}, "ignored": "Crate*", "origin_m": [5, 5])";
  Write(edited);
  folder.Write("art/a.obj", "# Saved again\n" + Garden().Block({0, 0, 0}, {9, 9, 9}).text());
  EXPECT_EQ(LoadErrors(), "");
  Write(edited + R"(, "agent_radius_mm": 300)");
  EXPECT_THAT(LoadErrors(), HasSubstr("is stale"));
  Write(edited);
  folder.Write("art/a.obj", Garden().Object("Shed").Block({0, 0, 0}, {9, 9, 9}).text());
  EXPECT_THAT(LoadErrors(), HasSubstr("is stale"));
}

TEST_F(MeshLevel, ANavmeshIsTakenAsItIsWithItsTJunctions) {
  test::ObjWriter obj = test::ObjWriter().Floor({0, 0, 0}, {4000, 4000, 0});
  folder.Write("art/a.obj", obj.Floor({4000, 1000, 0}, {8000, 1100, 900}).text());
  BakeAndLoad(R"(, "navmesh": true)");
  EXPECT_FALSE(std::filesystem::exists(path() / "m+garden.bake"));
  EXPECT_TRUE(GroundAt({0, 0, 0}));
  EXPECT_EQ(world->levels[0].mesh->island_count(), 1);
  EXPECT_THAT(BakeErrors(R"(, "navmesh": true, "cell_mm": 20)"),
              HasSubstr(R"(is taken as it is, so it has no "cell_mm")"));
}

TEST_F(MeshLevel, AGodotSceneGivesItsGroundAndItsMarkers) {
  file = "a.tscn";
  folder.Write("world/a.tscn", R"([gd_scene format=3]
[sub_resource type="NavigationMesh" id="n"]
vertices = PackedVector3Array(0, 0, 0, 9, 0, 0, 0, 0, -9)
polygons = [PackedInt32Array(2, 1, 0)]
[node name="Yard" type="NavigationRegion3D"]
navigation_mesh = SubResource("n")
[node name="Camera Target" type="Marker3D" parent="."]
[node name="Places" type="Node3D" parent="."]
[node name="Old Well" type="Marker3D" parent="Places"]
transform = Transform3D(0, 0, 1, 0, 1, 0, -1, 0, 0, 2, 0, -1)
)");
  BakeAndLoad(R"(, "markers": "Places", "origin_m": [1, 0])",
              R"(, {"kind": "marker", "id": "old-well", "animals": ["m:cat"]})");
  ASSERT_EQ(world->markers.size(), 1);
  EXPECT_EQ(world->markers[0].at, (Point{3000, 1000, 0}));
  EXPECT_EQ(world->markers[0].facing, 180);
  EXPECT_THAT(world->markers[0].animals, ::testing::ElementsAre("m:cat"));
}

TEST_F(MeshLevel, AGateWithAHeightIsOnOneStorey) {
  folder.Write("art/a.obj", test::YardWithLoft().text());
  BakeAndLoad("", R"(, {"kind": "gate", "id": "loft", "when": {"flags": ["open"]},
      "outline_m": [[10, 0], [11, 0], [11, 8], [10, 8]], "height_m": [2.5, 5]})");
  EXPECT_NE(GroundAt({9900, 4000, 3000})->gates, 0);
  EXPECT_EQ(GroundAt({9900, 4000, 0})->gates, 0);
}

TEST_F(MeshLevel, AGateAtTheFootOfARampClosesOnlyItsHeights) {
  test::ObjWriter obj = test::ObjWriter().Floor({0, 0, -30}, {4000, 3000, -30});
  folder.Write("art/a.obj", obj.Floor({4000, 0, -30}, {12'000, 3000, 3970}).text());
  BakeAndLoad("", R"(, {"kind": "gate", "id": "foot", "when": {"flags": ["open"]},
      "outline_m": [[3, 0], [12, 0], [12, 3], [3, 3]], "height_m": [0, 1]})");
  EXPECT_NE(GroundAt({3500, 1500, 0})->gates, 0);
  EXPECT_NE(GroundAt({5800, 1500, 900})->gates, 0);
  EXPECT_EQ(GroundAt({6300, 1500, 1100})->gates, 0);
}

TEST_F(MeshLevel, AGateOrACostThatMissesTheGroundGetsAWarning) {
  const std::string area = R"("outline_m": [[0, 0], [9, 0], [9, 6], [0, 6]], "height_m": )";
  const auto load = [&](const std::string& heights) {
    BakeAndLoad(R"(, "costs": {"cost": 3, )" + area + heights + "}",
                MarkerAt("lawn", {3000, 3000}) +
                    R"(, {"kind": "gate", "id": "g", "when": {"flags": ["open"]}, )" + area +
                    heights + "}");
    return warnings;
  };
  EXPECT_EQ(load("[0, 2]"), "");
  EXPECT_THAT(load("[0.9, 3]"), AllOf(HasSubstr("this cost applies to no walkable ground"),
                                      HasSubstr("covers no walkable ground within its heights")));
}

TEST_F(MeshLevel, HasNoGroundOnTablesOrInSolidsWhereNoMarkerIs) {
  folder.Write("art/a.obj", FurnishedHall().text());
  BakeAndLoad("", MarkerAt("hall", {19'000, 1000}));
  const ground::Mesh& mesh = *world->levels[0].mesh;
  EXPECT_EQ(mesh.island_count(), 1);
  EXPECT_FALSE(GroundAt({4000, 4000}));
  EXPECT_FALSE(GroundAt({12'500, 4500}));
  EXPECT_EQ(MarkerOf("hall").triangle,
            mesh.Locate({19'000, 1000}).value_or(ground::Position()).triangle);
}

TEST_F(MeshLevel, KeepsTheGroundOfAWalledYardWithNoMarker) {
  test::ObjWriter obj;
  obj.Floor({0, 0, 0}, {20'000, 10'000, 0}).Block({9000, 0, 0}, {9500, 10'000, 3000});
  folder.Write("art/a.obj", obj.text());
  BakeAndLoad("", MarkerAt("hall", {1000, 1000}));
  EXPECT_TRUE(GroundAt({15'000, 5000}));
}

TEST_F(MeshLevel, AMarkerUnderATableOrInASolidIsMovedToTheFloor) {
  folder.Write("art/a.obj", FurnishedHall().text());
  for (const Point& at : {Point{4000, 3500}, {8000, 3500}, {12'500, 3500}, {17'000, 7500}}) {
    for (const std::string& other : {std::string(), MarkerAt("hall", {1000, 1000})}) {
      SCOPED_TRACE(MarkerAt("spot", at) + other);
      BakeAndLoad("", MarkerAt("spot", at) + other);
      EXPECT_THAT(warnings, HasSubstr("is off the walkable ground, and is moved"));
      EXPECT_NEAR(MarkerOf("spot").at.y, at.y - 800, 100);
      EXPECT_EQ(MarkerOf("spot").at.z, 0);
      EXPECT_EQ(world->levels[0].mesh->island_count(), 1);
    }
  }
}

TEST_F(MeshLevel, AMarkerStaysOnATableOrInAClosedHutThatARoadLeadsTo) {
  folder.Write("art/a.obj", FurnishedHall().text());
  BakeAndLoad("", MarkerAt("hall", {1000, 1000}) + MarkerAt("stage", {4000, 4000, 1000}) +
                      MarkerAt("under", {4000, 3500}) + MarkerAt("porch", {12'500, 3500}) +
                      MarkerAt("bed", {12'500, 5000}) +
                      R"(, {"kind": "road", "from": "hall", "to": "stage"},
                           {"kind": "road", "from": "hall", "to": "porch", "door": true})");
  EXPECT_EQ(MarkerOf("stage").at, (Point{4000, 4000, 1000}));
  EXPECT_EQ(MarkerOf("under").at.z, 0);
  EXPECT_EQ(MarkerOf("bed").at, (Point{12'500, 5000}));
  EXPECT_EQ(world->levels[0].mesh->island_count(), 3);
}

TEST_F(MeshLevel, AMarkerInARoomWithNoDoorIsWalledInAndNotMovedOut) {
  test::ObjWriter obj = Garden();
  obj.Block({3000, 0, 0}, {3100, 6000, 2500}).Block({-100, 0, 0}, {0, 6000, 2500});
  obj.Block({0, -100, 0}, {3000, 0, 2500}).Block({0, 6000, 0}, {3000, 6100, 2500});
  folder.Write("art/a.obj", obj.Floor({0, 0, 2500}, {3000, 6000, 2500}).text());
  Write("", MarkerAt("lawn", {5000, 3000}) + MarkerAt("cell", {2500, 4000}));
  BakeWorld(path(), false);
  EXPECT_THAT(LoadErrors(), HasSubstr(R"(nobody can reach marker "cell")"));
}

TEST_F(MeshLevel, AMarkerWithNoHeightGoesUpToTheHillAboveIt) {
  folder.Write("art/a.obj", test::ObjWriter().Floor({0, 0, 0}, {4000, 4000, 3000}).text());
  BakeAndLoad("", MarkerAt("hill", {2000, 2000}) + MarkerAt("foot", {550, 2000}));
  EXPECT_EQ(warnings, "");
  EXPECT_EQ(MarkerOf("hill").at.x, 2000);
  EXPECT_NEAR(MarkerOf("hill").at.z, 1500, 100);
}

TEST_F(MeshLevel, AMarkerInAPlatformKeepsItsHeightButOneAboveTheFloorGoesDown) {
  test::ObjWriter obj = test::ObjWriter().Floor({0, 0, 0}, {12'000, 8000, 0});
  obj.Stairs({2000, 3000, 0}, {4000, 6000, 1200}, 6).Block({4000, 3000, 0}, {9000, 6000, 1200});
  folder.Write("art/a.obj", obj.text());
  BakeAndLoad("", MarkerAt("in", {7000, 3500}) + MarkerAt("above", {7000, 2500, 1200}));
  EXPECT_EQ(MarkerOf("in").at.z, 0);
  EXPECT_EQ(MarkerOf("above").at, (Point{7000, 2500, 0}));
}

TEST_F(MeshLevel, AMarkerFarFromTheGroundIsToldWhereThatIsAndTheLikelyCause) {
  folder.Write("art/a.obj", test::ObjWriter().Floor({0, 0, 5000}, {9000, 9000, 5000}).text());
  const auto errors = [&](const Point& at) {
    Write(R"(, "navmesh": true)", MarkerAt("well", at));
    return LoadErrors();
  };
  EXPECT_THAT(errors({1000, 2000}), HasSubstr("the nearest ground is 5000 mm away, at (1000, 2000, "
                                              "5000) mm; give it the z of its floor"));
  EXPECT_THAT(errors({1000, 5000, -2000}), HasSubstr("(x, -z, y), which is (1000, 2000, 5000) mm"));
  EXPECT_THAT(errors({100'000, 200'000}),
              AllOf(HasSubstr("the ground spans (0, 0) to (9000, 9000)"),
                    HasSubstr(R"("unit_mm", "up" and "origin_mm")")));
}

TEST_F(MeshLevel, ANavmeshPastItsLimitIsRefusedUnlessEnoughIsIgnored) {
  std::string text = test::ObjWriter().Floor({0, 0, 0}, {4000, 4000, 0}).Object("Rest").text();
  std::string face = "f";
  for (int corner = 0; corner < 1000; ++corner) face += " " + std::to_string(corner % 4 + 1);
  for (int i = 0; i < 1003; ++i) text += face + "\n";
  folder.Write("art/a.obj", text);
  EXPECT_THAT(BakeErrors(R"(, "navmesh": true)"),
              HasSubstr("make 1000996 triangles, and the limit is 1000000"));
  EXPECT_EQ(BakeErrors(R"(, "navmesh": true, "ignored": "Rest")"), "");
}

TEST_F(MeshLevel, SaysWhatIsWrongWithItsFields) {
  const std::pair<const char*, const char*> cases[] = {
      {R"(, "ignored": "Pnod")", R"(this mesh has no object "Pnod" (did you mean "Pond"?))"},
      {R"(, "blocked": {"material": "Pond"})", R"(this mesh has no material "Pond")"},
      {R"(, "costs": [{"cost": 2}])", "this picks nothing"},
      {R"(, "markers": "Pond")", "picks no empty node"},
      {R"(, "tile_mm": 500)", R"("tile_mm")"},
      {R"(, "cell_mm": 300)", "from 10 to 200"},
      {R"(, "agent_radius_m": 6)", "at most 100 cells"},
      {R"(, "bounds_m": [[0, 0], [0, 5]])", "two opposite corners"},
  };
  for (const auto& [fields, error] : cases) EXPECT_THAT(BakeErrors(fields), HasSubstr(error));
}

TEST_F(MeshLevel, AnErrorInTheMeshHasItsFileAndLine) {
  folder.Write("art/a.obj", "v 0 0 0\nf 1 2 3\n");
  EXPECT_THAT(BakeErrors(""), HasSubstr("art/a.obj:2: error: this face names vertex 3"));
  file = "gone.glb";
  EXPECT_THAT(BakeErrors(""), ::testing::ContainsRegex("world.json:2:.* no such file.*gone.glb"));
}

}  // namespace
}  // namespace belfry::content
