#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "unit/levels/mesh/scenes.h"

namespace belfry::levels::mesh_test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

template <typename Number>
std::string BytesOf(const std::vector<Number>& numbers) {
  return {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number)};
}

// The corners of a square of 1 m, as a strip, with a fourth number each; then four indices.
std::string SquareBuffer() {
  return BytesOf<float>({0, 0, 0, 9, 1, 0, 0, 9, 0, 0, -1, 9, 1, 0, -1, 9}) +
         BytesOf<uint16_t>({0, 1, 2, 3});
}

constexpr char kHalfSquare[] = "0,0,0 1000,0,0 0,1000,0";

struct Gltf {
  std::string nodes = R"({"mesh": 0})";
  std::string primitive = R"("indices": 1)";
  std::string position = R"("bufferView": 0, "count": 4)";
  std::string more_accessors;
  std::string uri = R"("uri": "a%20b.bin",)";
  std::string more;

  std::string Json() const {
    return absl::StrCat(
        R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [)", nodes,
        R"(], "meshes": [{"name": "Tile", "primitives": [{"attributes": {"POSITION": 0}, )",
        primitive, R"(}]}], "buffers": [{)", uri, R"("byteLength": 72}], "bufferViews": [
          {"buffer": 0, "byteLength": 64, "byteStride": 16},
          {"buffer": 0, "byteOffset": 64, "byteLength": 8},
          {"buffer": 0, "byteOffset": 64, "byteLength": 9}],
        "accessors": [{"componentType": 5126, "type": "VEC3", )",
        position, R"(}, {"bufferView": 1, "componentType": 5123, "type": "SCALAR", "count": 3})",
        more_accessors, "]", more, "}");
  }

  Result<Scene> Load() const { return Read("m/a.gltf", Json(), {{"m/a b.bin", SquareBuffer()}}); }
};

std::string SquareGlb() {
  std::string json = Gltf{.uri = ""}.Json();
  json.resize((json.size() + 3) / 4 * 4, ' ');
  const auto size = static_cast<uint32_t>(json.size());
  return "glTF" + BytesOf<uint32_t>({2, size + 100, size}) + "JSON" + json +
         BytesOf<uint32_t>({72, 0x004e4942}) + SquareBuffer();
}

TEST(Gltf, ReadsABufferFromAFileADataUriOrTheBinaryChunk) {
  EXPECT_THAT(TrianglesOf(Gltf().Load()), ElementsAre(kHalfSquare));
  const std::string data = absl::StrCat(R"("uri": "data:application/octet-stream;base64,)",
                                        absl::Base64Escape(SquareBuffer()), "\",");
  EXPECT_THAT(TrianglesOf(Gltf{.uri = data}.Load()), ElementsAre(kHalfSquare));
  EXPECT_THAT(TrianglesOf(Read("a.glb", SquareGlb())), ElementsAre(kHalfSquare));
  EXPECT_THAT(
      TrianglesOf(Read("a.gltf", "\xEF\xBB\xBF" + Gltf{.uri = R"("uri": "c++.bin",)"}.Json(),
                       {{"c++.bin", SquareBuffer()}})),
      ElementsAre(kHalfSquare));
}

TEST(Gltf, NeedsNoPicture) {
  const Gltf gltf{.more = R"(, "extensionsRequired": ["EXT_texture_webp"], "images": [
      {"uri": "gone.png"}, {"uri": "data:image/webp;base64,AAAA"},
      {"uri": "data:image/png;base64,AAAA"}, {"bufferView": 1, "mimeType": "image/png"}])"};
  EXPECT_THAT(TrianglesOf(gltf.Load()), ElementsAre(kHalfSquare));
}

TEST(Gltf, AppliesEachNodesTransformToItsInstanceOfAMesh) {
  const Gltf gltf{.nodes = R"({"name": "Town", "translation": [10, 0, 0], "children": [1, 2]},
      {"name": "A", "mesh": 0, "rotation": [0, 0.70710678, 0, 0.70710678], "scale": [2, 1, 1]},
      {"name": "B", "mesh": 0, "matrix": [1,0,0,0, 0,1,0,0, 0,0,3,0, 0,5,0,1]},
      {"name": "Outside the scene", "mesh": 0})",
                  .primitive = R"("indices": 1, "material": 0)",
                  .more = R"(, "materials": [{"name": "Stone"}])"};
  EXPECT_THAT(TrianglesOf(gltf.Load()), ElementsAre("10000,0,0 10000,2000,0 9000,0,0",
                                                    "10000,0,5000 11000,0,5000 10000,3000,5000"));
  EXPECT_THAT(NamesOf(*gltf.Load()), ElementsAre("Town/A/Tile:Stone", "Town/B/Tile:Stone"));
}

TEST(Gltf, AMirroredFloorStillFacesUp) {
  EXPECT_THAT(TrianglesOf(Gltf{.nodes = R"({"mesh": 0, "scale": [-1, 1, 1]})"}.Load()),
              ElementsAre("0,0,0 0,1000,0 -1000,0,0"));
}

TEST(Gltf, ReadsStripsAndFansAndLeavesOutLines) {
  EXPECT_THAT(TrianglesOf(Gltf{.primitive = R"("mode": 5)"}.Load()),
              ElementsAre(kHalfSquare, "1000,0,0 1000,1000,0 0,1000,0"));
  EXPECT_THAT(TrianglesOf(Gltf{.primitive = R"("mode": 6)"}.Load()),
              ElementsAre("1000,0,0 0,1000,0 0,0,0", "0,1000,0 1000,1000,0 0,0,0"));
  EXPECT_THAT(FaultOf(Gltf{.primitive = R"("mode": 1)"}.Load()), HasSubstr("has no faces"));
}

TEST(Gltf, ReadsSparseAndQuantizedAccessors) {
  const Gltf sparse{.position = R"("count": 3, "sparse": {"count": 1,
      "indices": {"bufferView": 1, "byteOffset": 4, "componentType": 5123},
      "values": {"bufferView": 0, "byteOffset": 48}})"};
  EXPECT_THAT(TrianglesOf(sparse.Load()), ElementsAre("0,0,0 0,0,0 1000,1000,0"));

  const std::string bytes =
      BytesOf<int16_t>({0, 0, 0, 0, 0, 0, 0, 0, 32767, 0, 0, 0, 0, 0, 0, 0, 16384, 0, -32768}) +
      SquareBuffer().substr(38);
  const std::string json =
      absl::StrReplaceAll(Gltf().Json(), {{"5126", R"(5122, "normalized": true)"}});
  EXPECT_THAT(TrianglesOf(Read("a.gltf", json, {{"a b.bin", bytes}})),
              ElementsAre("0,0,0 1000,0,0 500,1000,0"));
}

TEST(Gltf, ReadsGpuInstances) {
  const Gltf gltf{.nodes = R"({"mesh": 0, "scale": [2, 2, 2],
                   "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 2}}}})",
                  .more_accessors =
                      R"(, {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 2})"};
  EXPECT_THAT(TrianglesOf(gltf.Load()),
              ElementsAre("0,0,0 2000,0,0 0,2000,0", "2000,0,0 4000,0,0 2000,2000,0"));
}

TEST(Gltf, AnEmptyNodeIsAnAnchor) {
  const Result<Scene> scene =
      Gltf{.nodes = R"({"mesh": 0, "translation": [1, 0, 0], "children": [1]},
      {"name": "Well", "translation": [0, 2, 0]})"}
          .Load();
  ASSERT_EQ(scene->anchors.size(), 1);
  EXPECT_EQ(scene->names[scene->nodes[scene->anchors[0].node].name], "Well");
  EXPECT_EQ(scene->anchors[0].at, (Vec3{1, 2, 0}));
}

TEST(Gltf, RefusesCompressionByName) {
  EXPECT_THAT(
      FaultOf(Gltf{.more = R"(, "extensionsRequired": ["KHR_draco_mesh_compression"])"}.Load()),
      HasSubstr("compressed with Draco"));
  EXPECT_THAT(
      FaultOf(
          Gltf{.uri = "", .more = R"(, "extensionsRequired": ["EXT_meshopt_compression"])"}.Load()),
      HasSubstr("compressed with meshopt"));
}

TEST(Gltf, RefusesEachIndexAndOffsetThatIsOutOfBounds) {
  const std::pair<Gltf, const char*> cases[] = {
      {{.nodes = R"({"mesh": 1})"}, "refers to mesh 1, which it does not have"},
      {{.nodes = R"({"children": [-2]})"}, "refers to node -2"},
      {{.nodes = R"({"mesh": 0, "scale": [1]})"}, "has the wrong length"},
      {{.primitive = R"("material": 0)"}, "refers to material 0"},
      {{.primitive = R"("indices": 0)"}, "accessor 0 must have 1 numbers"},
      {{.position = R"("bufferView": 3, "count": 4)"}, "refers to buffer view 3"},
      {{.position = R"("bufferView": 2, "count": 0)"}, "view 2 runs past the end of its buffer"},
      {{.position = R"("bufferView": 0, "count": 5)"}, "runs past the end of buffer view 0"},
      {{.position = R"("bufferView": 0, "count": 1, "byteOffset": 18446744073709551612)"},
       "runs past the end of buffer view 0"},
      {{.position = R"("bufferView": 0, "count": 2)"}, "the index 2 is not among the 2"},
      {{.position = R"("count": 3, "sparse": {"count": 1, "values": {"bufferView": 0},
            "indices": {"bufferView": 1, "byteOffset": 6, "componentType": 5123}})"},
       "the index 3 is not among the 3"},
      {{.uri = R"("uri": "gone.bin",)"}, "m/gone.bin:0: no such file"},
  };
  for (const auto& [gltf, fault] : cases) EXPECT_THAT(FaultOf(gltf.Load()), HasSubstr(fault));
}

TEST(Gltf, RefusesLoopsAndWhatIsTooLarge) {
  const std::pair<Gltf, const char*> cases[] = {
      {{.nodes = R"({"name": "A", "children": [1]}, {"children": [0]})"},
       R"(the node "A" is inside itself)"},
      {{.position = R"("count": 4000000000)"}, "more than the limit of 15000000 vertices"},
      {{.more = R"(, "extras": )" + std::string(100'000, '[') + std::string(100'000, ']')},
       "nested more than 100 deep"},
  };
  for (const auto& [gltf, fault] : cases) EXPECT_THAT(FaultOf(gltf.Load()), HasSubstr(fault));
}

TEST(Gltf, RefusesAFileThatIsCutShortAnywhere) {
  const std::string glb = SquareGlb();
  for (size_t size = 4; size < glb.size(); ++size) {
    ASSERT_THAT(FaultOf(Read("a.glb", glb.substr(0, size))), HasSubstr("cut short")) << size;
  }
  EXPECT_THAT(FaultOf(Read("a.gltf", Gltf().Json().substr(0, 90))), HasSubstr("not valid glTF"));
  EXPECT_THAT(FaultOf(Read("a.gltf", Gltf().Json(), {{"a b.bin", "1234"}})),
              HasSubstr("size mismatch"));
}

}  // namespace
}  // namespace belfry::levels::mesh_test
