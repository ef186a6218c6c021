#include <absl/strings/str_replace.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <string>

#include "support/obj_writer.h"
#include "system/program.h"

namespace belfry::test {
namespace {

using testing::HasSubstr;

class Baking : public testing::Test {
 protected:
  Baking() {
    folder.Write("art/yard.obj", YardWithLoft().text());
    folder.Write("world/world.json", R"([{"kind": "world", "id": "m:yard"},
      {"kind": "level", "id": "yard", "file": "../art/yard.obj"},
      {"kind": "marker", "id": "stall", "at_m": [14, 4, 0]},
      {"kind": "marker", "id": "loft", "at_m": [14, 4, 3]}])");
  }

  std::string Bake() const { return ReadFile(world + "/yard.bake"); }

  void BuildWallInLoft() const {
    folder.Write("art/yard.obj",
                 YardWithLoft().Wall({10'000, 0, 3000}, {10'000, 7000, 5000}).text());
  }

  ScratchFolder folder;
  std::string world = folder.path() / "world";
};

TEST_F(Baking, AWorldLoadsOnceItIsBakedAndIsNotBakedTwice) {
  const Finished unbaked = Belfry({"check", world});
  EXPECT_EQ(unbaked.status, 2);
  EXPECT_THAT(unbaked.err, HasSubstr("is missing; run `belfry bake " + world + "`"));
  EXPECT_THAT(Belfry({"bake", world}).out, HasSubstr("yard is baked: "));
  EXPECT_EQ(Belfry({"check", world}).status, 0);

  const std::string first = Bake();
  const auto written = std::filesystem::last_write_time(world + "/yard.bake");
  const Json::Value again = Belfry({"bake", "--json", world}).Json();
  EXPECT_EQ(again["ok"], true);
  EXPECT_EQ(again["levels"][0]["file"], world + "/yard.bake");
  EXPECT_EQ(again["levels"][0]["baked"], false);
  EXPECT_EQ(std::filesystem::last_write_time(world + "/yard.bake"), written);
  EXPECT_EQ(Belfry({"bake", "--json", "--force", world}).Json()["levels"][0]["baked"], true);
  EXPECT_EQ(Bake(), first);
}

TEST_F(Baking, ACheckoutWithCrlfIsUpToDate) {
  Belfry({"bake", world});
  for (const char* file : {"art/yard.obj", "world/yard.bake", "world/world.json"}) {
    folder.Write(file, absl::StrReplaceAll(ReadFile(folder.path() / file), {{"\n", "\r\n"}}));
  }
  EXPECT_EQ(Belfry({"check", world}).status, 0);
  EXPECT_THAT(Belfry({"bake", world}).out, HasSubstr("yard is up to date: "));
}

TEST_F(Baking, ADamagedBakeIsAnErrorUntilItIsBakedAgain) {
  Belfry({"bake", world});
  const std::string whole = Bake();
  folder.Write("world/yard.bake", whole.substr(0, whole.size() / 2));
  EXPECT_THAT(Belfry({"check", world}).err, HasSubstr("is damaged; run `belfry bake"));
  EXPECT_EQ(Belfry({"bake", world}).status, 0);
  EXPECT_EQ(Bake(), whole);
}

TEST_F(Baking, ABadLevelKeepsItsBakeAndDoesNotStopTheOthers) {
  Belfry({"bake", world});
  const std::string before = Bake();
  folder.Write("art/yard.obj", "v 1 2");
  folder.Write("art/barn.obj", YardWithLoft().text());
  folder.Write("world/yard2.json",
               R"({"kind": "level", "id": "barn", "space": "barn", "file": "../art/barn.obj"})");
  const Finished bake = Belfry({"bake", "--json", world});
  EXPECT_EQ(bake.status, 2);
  EXPECT_EQ(bake.Json()["errors"][0]["line"], 1);
  EXPECT_EQ(bake.Json()["levels"][0]["id"], "barn");
  EXPECT_EQ(Bake(), before);
}

TEST_F(Baking, AFileThatCannotBeWrittenIsAFailure) {
  std::filesystem::create_directory(world + "/yard.bake");
  const Finished bake = Belfry({"bake", world});
  EXPECT_EQ(bake.status, 1);
  EXPECT_THAT(bake.err, HasSubstr("yard.bake: error: cannot write this file"));
}

TEST_F(Baking, AShardRefusesAStaleBakeAndReloadsWhenItIsBakedAgain) {
  Belfry({"bake", world});
  Program shard({"serve", world, "--db", folder.path() / "shard.db", "--listen", "127.0.0.1:0",
                 "--reload-on-change"});
  const std::string address = LoggedAddress(shard);
  const auto length = [&] {
    return Belfry({"route", "stall", "loft", "--json", "--server", address})
        .Json()["length_mm"]
        .asInt64();
  };
  const int64_t before = length();
  EXPECT_GT(before, 24'000);  // By the foot of the stairs.

  BuildWallInLoft();
  ASSERT_TRUE(shard.Logs("is stale"));
  EXPECT_EQ(length(), before);
  Belfry({"bake", world});
  EXPECT_TRUE(Eventually([&] { return length() > before + 3000; }));
}

}  // namespace
}  // namespace belfry::test
