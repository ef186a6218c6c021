#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <utility>

#include "unit/levels/mesh/scenes.h"

namespace belfry::levels::mesh_test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr char kObjCorners[] = "v 1 2 3\nv 4 2 3\nv 1 2 -0.0005\n";

TEST(Obj, MetresWithYUpBecomeMillimetresWithZUp) {
  EXPECT_THAT(TrianglesOf(Read("a.obj", std::string(kObjCorners) + "f 1 2 3")),
              ElementsAre("1000,-3000,2000 4000,-3000,2000 1000,1,2000"));
}

TEST(Obj, ReadsTheSameHoweverItIsWritten) {
  const auto expected = TrianglesOf(Read("a.obj", std::string(kObjCorners) + "f 1 2 3\n"));
  for (const char* text : {
           "\xEF\xBB\xBFv 1 2 3\r\nv 4 2 3\r\nv 1 2 -0.0005\r\nf 1 2 3\r\n",
           "v 1 2 3\rv 4 2 3\rv 1 2 -0.0005\rf -3 -2 -1",
           "mtllib gone.mtl\n\tv  +1 2. 3e0 1 0 0\nv 4 2 3 # red\nv 1 2 -5E-4\nf 1/1/1 2//7 3/2 # "
           "x",
           "# C:\\\nf 1 \\\n 2 3\nv 1 2 3\nv 4 2 3\nv 1 2 -.0005\nl 1 2\ns off\ng\no",
       }) {
    EXPECT_EQ(TrianglesOf(Read("A.OBJ", text)), expected) << text;
  }
}

TEST(Obj, KeepsMillimetresFarFromTheOrigin) {
  EXPECT_THAT(TrianglesOf(Read("a.obj", "v 499000.001 0 0\nv 0 0 0\nv 0 0 1\nf 1 2 3")),
              ElementsAre("499000001,0,0 0,0,0 0,-1000,0"));
}

TEST(Obj, AConcaveFaceCoversOnlyItself) {
  const std::string corners = "v 0 0 0\nv 3 0 0\nv 3 0 -1\nv 1 0 -1\nv 1 0 -3\nv 0 0 -3\n";
  for (const char* face : {"f 1 2 3 4 5 6", "f 2 3 4 5 6 1", "f 3 4 5 6 1 2", "f 4 5 6 1 2 3"}) {
    int64_t area = 0;
    for (const Facet& facet : FacetsOf(Read("a.obj", corners + face))) {
      const auto& [a, b, c] = facet.corners;
      EXPECT_GE(ground::Turn(a, b, c), 0) << face;
      area += ground::Turn(a, b, c) / 2;
    }
    EXPECT_EQ(area, 5'000'000) << face;
  }
}

TEST(Obj, NamesObjectsGroupsAndMaterialsWithNoMaterialFile) {
  const Result<Scene> scene = Read("a.obj", std::string(kObjCorners) + R"(f 1 2 3
o Old Mill
usemtl Stone
f 1 2 3
g floor upper
f 1 2 3
o Yard
f 1 2 3)");
  EXPECT_THAT(NamesOf(*scene),
              ElementsAre(":", "Old Mill:Stone", "Old Mill/floor/upper:Stone", "Yard:Stone"));
}

TEST(Obj, RefusesWhatItWouldMisreadWithItsLine) {
  const auto fault = [](const std::string& line) {
    return FaultOf(Read("a.obj", kObjCorners + line));
  };
  for (const char* vertex : {"v 1,5 0 0", "v 1 2", "v nan 0 0", "v 1e999 0 0"}) {
    EXPECT_THAT(fault(vertex), HasSubstr("a.obj:4: a vertex must be three numbers"));
  }
  EXPECT_THAT(fault("f 1 2"), HasSubstr("a.obj:4: a face must have 3 to 1000 corners, not 2"));
  EXPECT_THAT(fault(""), HasSubstr("this file has no faces"));
  EXPECT_THAT(fault(std::string(1, '\0')), HasSubstr("it holds zero bytes"));
}

TEST(Obj, SaysWhichCornerOfAFaceIsWrongAndWhy) {
  const std::pair<std::string, std::string> cases[] = {
      {"4", "this face names vertex 4, but the file has only 3"},
      {"0/1", R"(the corner "0/1" of this face names vertex 0, but vertices are numbered from 1)"},
      {"-4", R"(the corner "-4" of this face counts back past the 3 vertices before it)"},
      {"4294967299", R"(the corner "4294967299" of this face is too large)"},
      {"c", R"(the corner "c" of this face must be the number of a vertex)"},
      {"3x", R"(the corner "3x" of this face must be)"},
      {"3.5", R"(the corner "3.5" of this face must be)"},
      {"/3", R"(the corner "/3" of this face must be)"},
  };
  for (const auto& [corner, fault] : cases) {
    EXPECT_THAT(FaultOf(Read("a.obj", kObjCorners + ("f 1 2 " + corner))),
                HasSubstr("a.obj:4: " + fault));
  }
}

TEST(MeshFiles, OthersAreRefusedWithWhatToDo) {
  EXPECT_THAT(FaultOf(Read("a.fbx", "")), HasSubstr("export it as .glb"));
  EXPECT_THAT(FaultOf(Read("a.glb", "version https://git-lfs.github.com/spec/v1\n")),
              HasSubstr("run `git lfs pull`"));
  EXPECT_FALSE(IsMeshFile("a.tmx"));
}

TEST(Geometry, TakesAnotherUnitAndUpAxisAndRefusesWhatIsTooFar) {
  const Result<Scene> scene = Read("a.obj", std::string(kObjCorners) + "f 1 2 3");
  const PartUse uses[1];
  EXPECT_EQ(GeometryOf(*scene, ToMillimetres(10, UpAxis::kZ), uses, 1)->facets[0].corners[0],
            (ground::Vertex{10, 20, 30}));
  EXPECT_THAT(FaultOf(GeometryOf(*scene, ToMillimetres(2e8, UpAxis::kZ), uses, 1)),
              HasSubstr("the vertex (1, 2, 3) is not within 500 km"));
}

}  // namespace
}  // namespace belfry::levels::mesh_test
