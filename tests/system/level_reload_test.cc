#include <gmock/gmock.h>

#include <filesystem>
#include <string>

#include "support/eventually.h"
#include "support/scratch_folder.h"
#include "system/program.h"

namespace belfry::test {
namespace {

// The smith stands in a yard whose map is outside the world's folder.
class SavingAMap : public testing::Test {
 protected:
  // As editors save: to another name, which then replaces the file.
  void Save(const std::string& text) const {
    std::filesystem::rename(maps.Write("yard.tmx.new", text), maps.path() / "yard.tmx");
  }

  static std::string Yard(const std::string& top_row) {
    return R"(<map orientation="orthogonal" width="5" height="2" tilewidth="16" tileheight="16">
      <tileset firstgid="1" name="stone" tilewidth="16" tileheight="16"/>
      <layer name="Walls" width="5" height="2"><data encoding="csv">)" +
           top_row + ",0,0,0,0,1</data></layer></map>";
  }

  std::string FirstWorld() const {
    Save(Yard("0,0,0,0,0"));
    return R"([{"kind": "world", "id": "t:yard", "walk_mm_per_minute": 60000},
      {"kind": "level", "id": "yard", "blocked_layers": ["Walls"], "file": ")" +
           (maps.path() / "yard.tmx").string() + R"("},
      {"kind": "marker", "id": "anvil", "tile": [2, 0]},
      {"kind": "npc", "id": "t:smith", "routine": "t:day"},
      {"kind": "routine", "id": "t:day", "home": "anvil",
       "entries": [{"at": "06:00", "plans": [{"mode": "home"}]}]}])";
  }

  std::string ReloadError() const {
    return shard.Run({"status", "--json"}).Json()["reload_error"].asString();
  }

  ScratchFolder maps;
  LiveShard shard{FirstWorld(), {"--reload-on-change"}};
};

TEST_F(SavingAMap, ReloadsTheWorldEvenAfterASaveThatFailedAndTheSmithStepsOutOfTheNewWall) {
  const auto stands_at = [&](const char* position) {
    return shard.Run({"npc", "t:smith"}).out.find(position) != std::string::npos;
  };
  ASSERT_TRUE(stands_at("2500,-500"));

  Save("<map");
  ASSERT_TRUE(Eventually([&] { return ReloadError().find("yard.tmx:1:") != std::string::npos; }));
  EXPECT_TRUE(stands_at("2500,-500"));

  Save(Yard("0,1,1,1,0"));
  EXPECT_TRUE(Eventually([&] { return stands_at("2500,-1250"); }));
  EXPECT_EQ(ReloadError(), "");
}

}  // namespace
}  // namespace belfry::test
