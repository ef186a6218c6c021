#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <gmock/gmock.h>
#include <zlib.h>
#include <zstd.h>

#include <string>
#include <string_view>
#include <vector>

#include "levels/grid.h"
#include "unit/levels/tile_map_support.h"

namespace belfry::levels {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// The gids 1, 0, 2, 0, 0 and 3, the last of them flipped left to right.
constexpr std::string_view kGidBytes("\1\0\0\0\0\0\0\0\2\0\0\0\0\0\0\0\0\0\0\0\3\0\0\x80", 24);

std::string Compressed(std::string_view plain, const std::string& how) {
  std::string bytes(plain);
  std::string out(bytes.size() + 100, '\0');
  if (how == "zstd") {
    out.resize(ZSTD_compress(out.data(), out.size(), bytes.data(), bytes.size(), 1));
    return out;
  }
  z_stream stream = {.next_in = reinterpret_cast<Bytef*>(bytes.data()),
                     .avail_in = static_cast<uInt>(bytes.size()),
                     .next_out = reinterpret_cast<Bytef*>(out.data()),
                     .avail_out = static_cast<uInt>(out.size())};
  deflateInit2(&stream, 1, Z_DEFLATED, how == "gzip" ? 31 : 15, 8, Z_DEFAULT_STRATEGY);
  deflate(&stream, Z_FINISH);
  deflateEnd(&stream);
  return out.substr(0, stream.total_out);
}

std::string Base64Layer(const std::string& bytes, const std::string& how) {
  return absl::StrCat(R"(<layer><data encoding="base64" compression=")", how, "\">\n  ",
                      absl::Base64Escape(bytes), "\n </data></layer>");
}

std::string CsvLayer(const std::string& csv) {
  return R"(<layer><data encoding="csv">)" + csv + "</data></layer>";
}

TEST(TiledLayers, HaveTheSameCellsInEveryEncoding) {
  std::vector<std::string> maps = {
      Tmx(CsvLayer("\r\n1,0,2,\r\n0,0,2147483651\r\n")),
      Tmx(CsvLayer("1, 0, 2\n0, 0, 2147483651,")),
      Tmx(R"(<layer><data><tile gid="1"/><tile/><tile gid="2"/><tile gid="0"/><tile/>
             <tile gid="2147483651"/></data></layer>)"),
      Tmj(R"("layers": [{"type": "tilelayer", "data": [1, 0, 2, 0, 0, 2147483651]}])"),
      Tmj(R"("layers": [{"type": "tilelayer", "data": [1.0, 0.0, 2.0, 0, 0, 2147483651.0]}])")};
  for (const std::string how : {"", "gzip", "zlib", "zstd"}) {
    const std::string bytes = how.empty() ? std::string(kGidBytes) : Compressed(kGidBytes, how);
    maps.push_back(Tmx(Base64Layer(bytes, how)));
    maps.push_back(Tmj(
        absl::StrCat(R"("layers": [{"type": "tilelayer", "encoding": "base64", "compression": ")",
                     how, R"(", "data": ")",
                     absl::StrReplaceAll(absl::Base64Escape(bytes), {{"/", "\\/"}}), "\"}]")));
  }
  for (const std::string& text : maps) {
    const std::vector<Cell> cells = MapOf(text).layers.at(0).cells;
    ASSERT_EQ(Show(cells), "0,0=0 2,0=1 2,1=2") << text;
    EXPECT_EQ(cells[2].tile.flips, TileRef::kFlipX);
  }
}

TEST(TiledLayers, InheritFromTheirGroups) {
  const TileMap map = MapOf(Tmx(R"(
    <objectgroup name="first"/>
    <group name="house" class="solid" visible="0" opacity="0.5" offsetx="8">
      <properties><property name="a" value="house"/><property name="b" value="house"/></properties>
      <group name="loft" offsety="16">
        <imagelayer name="roof" opacity="0.5" offsetx="8">
          <image source="..\art\roof.png"/>
          <properties><property name="b" value="roof"/></properties>
        </imagelayer>
      </group>
    </group>)"));
  ASSERT_EQ(map.layers.size(), 2);
  const Layer& roof = map.layers[1];
  EXPECT_THAT(roof.groups, ElementsAre("house", "loft"));
  EXPECT_EQ(roof.class_name, "solid");
  EXPECT_FALSE(roof.visible);
  EXPECT_EQ(roof.opacity, 0.25);
  EXPECT_EQ(Show(roof.properties), "a=house b=roof");
  EXPECT_EQ(roof.image.value_or(Picture{}).file, "art/roof.png");
  EXPECT_EQ(Show(CellShape(map.grid, roof, 1, 0)), "2,1 3,1 3,2 2,2");
}

TEST(TiledLayers, OfAnInfiniteMapHoldOnlyTheCellsOfTheirChunks) {
  const TileMap map = MapOf(Tmj(R"("infinite": true, "layers": [
    {"type": "tilelayer", "width": 16, "height": 16, "chunks": []},
    {"type": "tilelayer", "width": 1800002, "height": 1800001, "chunks": [
      {"x": 900000, "y": 900000, "width": 2, "height": 1, "data": [0, 2]},
      {"x": -900000, "y": -900000, "width": 2, "height": 1, "data": [1, 0]}]}])"));
  EXPECT_EQ(Show(map.layers.at(1).cells), "-900000,-900000=0 900001,900000=1");
  EXPECT_EQ(map.bounds, (CellBox{-900000, -900000, 1800002, 1800001}));
  EXPECT_EQ(CellsAt(map.layers[1], 900001, 900000).size(), 1);
  EXPECT_EQ(CellsAt(map.layers[1], 900000, 900000).size(), 0);
}

TEST(TiledLayers, AreRefusedIfTheirDataDoesNotFitTheirSize) {
  EXPECT_EQ(MapRefusal(Tmx(CsvLayer("1,2,3,4,5"))),
            "maps/m:2:8: this data has only 5 of the 6 tiles that its width and height call for");
  EXPECT_THAT(MapRefusal(Tmx(CsvLayer("1,2,3,4,5,6,7"))), HasSubstr("more than the 6 tiles"));
  EXPECT_THAT(MapRefusal(Tmx(CsvLayer("1,2x,3"))), HasSubstr(R"(tile 2 of this data is "2x")"));
  EXPECT_THAT(MapRefusal(Tmx(CsvLayer("1,,3"))), HasSubstr(R"(tile 2 of this data is "")"));
  EXPECT_THAT(MapRefusal(Tmj(R"("layers": [{"type": "tilelayer", "data": [1, -1, 1, 1, 1, 1]}])")),
              HasSubstr(R"(:2:12: "data" must hold only whole numbers from 0)"));
}

TEST(TiledLayers, AreRefusedIfTheirCompressedDataIsABombOrCutShort) {
  for (const std::string how : {"gzip", "zlib", "zstd"}) {
    EXPECT_THAT(MapRefusal(Tmx(Base64Layer(Compressed(std::string(1 << 20, '\0'), how), how))),
                HasSubstr("more than the 6 tiles"));
    const std::string whole = Compressed(kGidBytes, how);
    EXPECT_THAT(MapRefusal(Tmx(Base64Layer(whole.substr(0, whole.size() - 2), how))),
                HasSubstr("this " + how + " data is damaged or cut short"));
  }
  EXPECT_THAT(MapRefusal(Tmx(Base64Layer("", "lzma"))), HasSubstr(R"(compression "lzma" is not)"));
}

TEST(TiledMaps, AreRefusedIfOversized) {
  EXPECT_THAT(MapRefusal(R"(<map width="900000" height="900000" tilewidth="1" tileheight="1"/>)"),
              HasSubstr("900000 by 900000 is over the limit of 16777216 cells"));
  EXPECT_THAT(MapRefusal(Tmx(R"(<layer width="5000" height="5000"><data/></layer>)")),
              HasSubstr("5000 by 5000 is over the limit"));
}

TEST(TiledMaps, AreRefusedIfNestedTooDeep) {
  std::string open;
  std::string close;
  for (int depth = 0; depth < 100'000; ++depth) {
    open += "<group>";
    close += "</group>";
  }
  EXPECT_THAT(MapRefusal(Tmx(open + close)), HasSubstr("nested more than 100 deep"));
  EXPECT_THAT(MapRefusal(Tmj("\"layers\": " + std::string(100'000, '['))),
              HasSubstr("nested more than 100 deep"));
}

TEST(TiledMaps, AreRefusedWhereverTheyAreCutShort) {
  for (const std::string& whole :
       {Tmx(CsvLayer("1,2,3,4,5,6")), Tmj(R"("layers": [], "class": "a{b", "infinite": false)")}) {
    for (size_t size = 1; size + 1 < whole.size(); ++size) {
      EXPECT_THAT(MapRefusal(whole.substr(0, size)), HasSubstr("may have been cut short")) << size;
    }
  }
}

TEST(TiledMaps, AreRefusedAtTheFaultInTheirSyntax) {
  EXPECT_THAT(MapRefusal(Tmx("<layer></group>")), HasSubstr(":2:10: this is not valid XML"));
  EXPECT_THAT(MapRefusal(Tmj(R"("é": [] "b": 1)")), HasSubstr(":2:9: this is not valid JSON"));
  EXPECT_THAT(MapRefusal(Tmj(R"("layers": [])") + "{}"), HasSubstr(":4:1: there is more here"));
  EXPECT_THAT(MapRefusal(Tmx("<group name=\"caf\xE9\"/>")), HasSubstr(":2:1: this element is not"));
  EXPECT_EQ(MapRefusal(Tmx(R"(<group opacity="0,5"/>)")),
            R"(maps/m:2:1: "opacity" must be a number, not "0,5")");
}

TEST(TiledMaps, CountLinesWhateverEndsThem) {
  EXPECT_THAT(MapRefusal(Tmx("\r\n\r <layer/>")), HasSubstr(R"(:4:2: "data" is missing)"));
}

TEST(TiledMaps, OfAnotherOrientationAreRefusedByItsName) {
  EXPECT_THAT(MapRefusal(Tmx("", R"(orientation="oblique")")),
              HasSubstr(R"(the orientation "oblique" is not supported)"));
}

TEST(TiledMaps, MayHaveAByteOrderMarkAndCommentsInJson) {
  EXPECT_EQ(MapOf("\xEF\xBB\xBF" + Tmx("")).bounds.columns, 3);
  EXPECT_EQ(MapOf("\xEF\xBB\xBF// {\r\n" + Tmj(R"("layers": [],)") + "// end\n").bounds.columns, 3);
}

TEST(TileMapFiles, OfOtherKindsAreRefusedAsWhatTheyAre) {
  EXPECT_THAT(MapRefusal("<tileset/>"), HasSubstr("this is a tileset of Tiled"));
  EXPECT_THAT(MapRefusal(R"({"type": "template"})"), HasSubstr("this is a template of Tiled"));
  EXPECT_THAT(MapRefusal(R"({"maps": []})"), HasSubstr("this is a world of Tiled"));
  EXPECT_THAT(MapRefusal(R"({"layerInstances": []})"), HasSubstr("one level of an LDtk project"));
  EXPECT_THAT(MapRefusal(R"({"kind": "npc"})"), HasSubstr("neither a map of Tiled nor"));
  EXPECT_THAT(MapRefusal("version https://git-lfs.github.com/spec/v1\n"), HasSubstr("Git LFS"));
  EXPECT_THAT(MapRefusal(" \n"), HasSubstr("this file is empty"));
}

}  // namespace
}  // namespace belfry::levels
