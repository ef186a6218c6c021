#include <absl/strings/str_replace.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "unit/levels/mesh/scenes.h"

namespace belfry::levels::mesh_test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr char kNavmeshResource[] = R"([gd_resource type="NavigationMesh" format=3 uid="uid://a"]

[resource]
vertices = PackedVector3Array(0, 0, 0, 1, 0, 0, 0, 0, -1e+00)
polygons = [PackedInt32Array(0, 1, 2)]
)";

constexpr char kRoomScene[] = R"([gd_scene load_steps=2 format=3]
[ext_resource type="NavigationMesh" uid="uid://a" path="res://nav/floor.tres" id="1_a"]
[node name="Room" type="Node3D"]
transform = Transform3D(1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 7, 0)
[node name="Floor" type="NavigationRegion3D" parent="." groups=["a b", "]"]]
navigation_mesh = ExtResource("1_a")
)";

TEST(Godot, ReadsANavigationMeshResource) {
  for (const std::string& text :
       {std::string(kNavmeshResource),
        absl::StrReplaceAll(kNavmeshResource, {{"\n", "\r\n"}, {"[gd_", "\xEF\xBB\xBF[gd_"}}),
        absl::StrReplaceAll(kNavmeshResource,
                            {{"= [", "= Array[PackedInt32Array](["}, {"2)]", "2)])"}})}) {
    const Result<Scene> scene = Read("a.tres", text);
    EXPECT_THAT(TrianglesOf(scene), ElementsAre("0,0,0 1000,0,0 0,1000,0")) << text;
    EXPECT_TRUE(scene.ok() && scene->is_navmesh);
  }
}

TEST(Godot, PlacesARegionOfVersionThreeByItsTransformAndItsParents) {
  const Result<Scene> scene = Read("a.tscn", R"([gd_scene load_steps=2 format=2]
; A comment.
[sub_resource type="NavigationMesh" id=1]
vertices = PoolVector3Array( 0, 0, 0, 1, 0, 0, 0, 0, -1 )
polygons = [ PoolIntArray( 0, 1, 2 ) ]

[node name="Town" type="Navigation"]
transform = Transform( 0, 0, 1, 0, 1, 0, -1, 0, 0, 10, 0, 0 )
__meta__ = {
"note": "a \" and a
[node name=\"Fake\"]"
}

[node name="Street" type="NavigationMeshInstance" parent="."]
transform = Transform( 1, 0, 0, 0, 1, 0, 0, 0, 1, 2, 0.5, 0 )
navmesh = SubResource( 1 )

[node name="Off" type="NavigationMeshInstance" parent="."]
navmesh = SubResource( 1 )
enabled = false

[node name="Well" type="Position3D" parent="Street"]
)");
  ASSERT_THAT(TrianglesOf(scene), ElementsAre("10000,2000,500 10000,3000,500 9000,2000,500"));
  EXPECT_THAT(NamesOf(*scene), ElementsAre("Town/Street:"));
  ASSERT_EQ(scene->anchors.size(), 1);
  EXPECT_EQ(scene->anchors[0].at, (Vec3{10, 0.5, -2}));
  EXPECT_EQ(scene->anchors[0].forward, (Vec3{-1, 0, 0}));
}

TEST(Godot, FollowsInstancedScenesWithTheirOverrides) {
  const Result<Scene> scene =
      Read("game/levels/inn.tscn", R"([gd_scene format=3]
[ext_resource type="PackedScene" path="res://room.tscn" id="1"]
[ext_resource type="PackedScene" path="res://not-copied/player.glb" id="2"]
[node name="Inn" type="Node"]
[node name="Attic" parent="." instance=ExtResource("1")]
[node name="Cellar" parent="." instance=ExtResource("1")]
transform = Transform3D(1, 0, 0, 0, 1, 0, 0, 0, 1, 0, -3, 0)
[node name="Floor" parent="Cellar" index="0"]
transform = Transform3D(1, 0, 0, 0, 1, 0, 0, 0, 1, 5, 0, 0)
[node name="Player" parent="." instance=ExtResource("2")]
)",
           {{"game/room.tscn", kRoomScene}, {"game/nav/floor.tres", kNavmeshResource}});
  EXPECT_THAT(TrianglesOf(scene), ElementsAre("0,0,7000 1000,0,7000 0,1000,7000",
                                              "5000,0,-3000 6000,0,-3000 5000,1000,-3000"));
}

TEST(Godot, RefusesAnInstancedSceneThatItCannotRead) {
  const std::string inn = R"([gd_scene format=3]
[ext_resource type="PackedScene" path="res://wing.tscn" id="1"]
[node name="Inn" type="Node3D"]
[node name="Wing" parent="." instance=ExtResource("1")]
)";
  EXPECT_THAT(FaultOf(Read("inn.tscn", inn)),
              HasSubstr(R"(inn.tscn:4: this node instances "res://wing.tscn", which is missing)"));
  EXPECT_THAT(FaultOf(Read("inn.tscn", absl::StrReplaceAll(inn, {{".tscn", ".scn"}}),
                           {{"wing.scn", "RSCC"}})),
              HasSubstr("wing.scn:0: this is a binary Godot resource"));
}

TEST(Godot, RefusesABinaryResourceWithWhatToDoInstead) {
  EXPECT_THAT(FaultOf(Read("a.res", "RSRC")), HasSubstr("save the navigation mesh as .tres"));
  EXPECT_THAT(FaultOf(Read("a.scn", "RSCC")), HasSubstr("or the scene as .tscn"));
  EXPECT_THAT(FaultOf(Read("a.tscn", absl::StrReplaceAll(kRoomScene, {{".tres", ".res"}}),
                           {{"nav/floor.res", "RSRC"}})),
              HasSubstr("nav/floor.res:0: this is a binary Godot resource"));
}

TEST(Godot, RefusesWhatIsDamagedMissingOrUnbaked) {
  const auto fault = [](const char* from, const char* to) {
    return FaultOf(Read("a.tres", absl::StrReplaceAll(kNavmeshResource, {{from, to}})));
  };
  EXPECT_THAT(fault("2)]", "2"), HasSubstr("a.tres:5: this is not a whole heading or property"));
  EXPECT_THAT(fault("1, 2)", "1, 3)"), HasSubstr("of the 3 vertices of this mesh"));
  EXPECT_THAT(fault("-1e+00", "nan"), HasSubstr("must be three numbers each"));
  EXPECT_THAT(fault("vertices", "other"), HasSubstr("has no baked NavigationMesh"));
  EXPECT_THAT(fault("NavigationMesh", "Curve"), HasSubstr(R"(a NavigationMesh, not "Curve")"));
  EXPECT_THAT(fault("[gd_", "gd_"), HasSubstr("must start with [gd_scene or [gd_resource"));
  EXPECT_THAT(FaultOf(Read("a.tscn", kRoomScene)),
              HasSubstr(R"(a.tscn:2: "res://nav/floor.tres" is not under any folder above)"));
  EXPECT_THAT(FaultOf(Read("a.tscn", std::string(kRoomScene) + "position = Vector3(1, 2, 3)")),
              HasSubstr(R"(a.tscn:5: this node must be placed by a "transform")"));
}

TEST(Godot, RefusesASceneThatIsInsideItself) {
  EXPECT_THAT(FaultOf(Read("a.tscn", R"([gd_scene format=3]
[ext_resource type="PackedScene" path="res://a.tscn" id="1"]
[node name="A" type="Node3D"]
[node name="B" parent="." instance=ExtResource("1")]
)")),
              HasSubstr("a.tscn:4: this scene is inside itself"));
}

}  // namespace
}  // namespace belfry::levels::mesh_test
