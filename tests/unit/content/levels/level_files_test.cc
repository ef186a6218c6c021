#include <gmock/gmock.h>

#include <filesystem>

#include "content/fingerprint.h"
#include "support/scratch_folder.h"
#include "unit/content/levels/sketch.h"

namespace belfry::content {
namespace {

using testing::IsEmpty;

// The maps and their tileset are outside the world's folder.
class LevelOnDisk : public testing::Test {
 protected:
  LevelOnDisk() {
    folder.Write("world/world.json", kWorld);
    folder.Write("world/level.json",
                 R"({"kind": "level", "id": "all", "folder": "../maps", "blocked": "Walls"})");
    folder.Write("maps/town.tmx", MapWith("stone.tsx"));
    folder.Write("art/stone.tsx", R"(<tileset name="stone" tilewidth="10" tileheight="10"/>)");
    last = fingerprint.Take();
  }

  static std::string MapWith(const std::string& tileset) {
    return R"(<map orientation="orthogonal" width="2" height="1" tilewidth="10" tileheight="10"><tileset firstgid="1" source="../art/)" +
           tileset + R"("/>)" + TileLayer("Walls", {"#."}) + "</map>";
  }

  LoadResult Load() const { return LoadWorld(folder.path() / "world"); }

  bool Notices(const std::string& file, const std::string& text) {
    folder.Write(file, text);
    const uint64_t before = std::exchange(last, fingerprint.Take());
    EXPECT_EQ(fingerprint.Take(), last);
    return last != before;
  }

  test::ScratchFolder folder;
  Fingerprint fingerprint{folder.path() / "world"};
  uint64_t last = 0;
};

TEST_F(LevelOnDisk, TheFingerprintCoversMapsTilesetsAndNewMapsButNotPictures) {
  EXPECT_TRUE(Notices("art/stone.tsx", R"(<tileset name="rock"/>)"));
  EXPECT_TRUE(Notices("maps/inn.tmx", MapWith("wood.tsx")));
  EXPECT_TRUE(Notices("art/wood.tsx", R"(<tileset name="wood"/>)"));
  EXPECT_FALSE(Notices("maps/sketch.png", "a picture"));
  EXPECT_FALSE(Notices("art/unused.tsx", "<tileset/>"));
}

TEST_F(LevelOnDisk, TheFingerprintCoversAMapThatFailedToLoad) {
  EXPECT_TRUE(Notices("maps/town.tmx", "<map"));
  EXPECT_THAT(Errors(Load()), OneError("town.tmx:1:"));
  EXPECT_TRUE(Notices("maps/town.tmx", MapWith("stone.tsx")));
}

TEST_F(LevelOnDisk, TheDigestCoversTilesetsAndTheNamesOfMaps) {
  const uint64_t first = Loaded(Load()).digest;
  EXPECT_EQ(Loaded(Load()).digest, first);
  folder.Write("art/stone.tsx", R"(<tileset name="rock" tilewidth="10" tileheight="10"/>)");
  const uint64_t second = Loaded(Load()).digest;
  EXPECT_NE(second, first);
  std::filesystem::rename(folder.path() / "maps/town.tmx", folder.path() / "maps/city.tmx");
  EXPECT_NE(Loaded(Load()).digest, second);
}

TEST_F(LevelOnDisk, TheJsonOfAnEditorIsNotContent) {
  folder.Write(
      "world/level.json",
      R"({"kind": "level", "id": "town", "file": "town.json", "blocked": "Walls", "data": {"tilewidth": 1}})");
  folder.Write(
      "world/town.json",
      R"({"type": "map", "orientation": "orthogonal", "width": 2, "height": 1, "tilewidth": 10, "tileheight": 10,
      "properties": [{"name": "boss", "type": "class", "value": {"kind": "npc"}}],
      "tilesets": [{"firstgid": 1, "source": "stone.json"}],
      "layers": [{"type": "tilelayer", "name": "Walls", "width": 2, "height": 1, "data": [1, 0]}]})");
  folder.Write("world/stone.json",
               R"({"type": "tileset", "name": "stone", "tilewidth": 10, "tileheight": 10})");
  folder.Write("world/tree.json", R"({"type": "template", "object": {"id": 0}})");
  folder.Write("world/spare.tmj", "{}");
  const LoadResult result = Load();
  EXPECT_THAT(Warnings(result), IsEmpty());
  EXPECT_EQ(SketchOf(result)[0], "#a");
}

TEST_F(LevelOnDisk, AMissingMapIsOneErrorThoughOtherDocumentsDependOnIt) {
  folder.Write("world/level.json", R"([{"kind": "level", "id": "town", "file": "../maps/Town.tmx"},
      {"kind": "marker", "id": "well"}, {"kind": "marker", "id": "inn", "tile": [1, 0]}, {"kind": "gate", "id": "north"},
      {"kind": "road", "from": "well", "to": "mill"}])");
  EXPECT_THAT(Errors(Load()), OneError(R"((did you mean "town.tmx"?))"));
}

}  // namespace
}  // namespace belfry::content
