#include <gmock/gmock.h>

#include <csignal>

#include "system/directed_hamlet.h"

namespace belfry::test {
namespace {

using testing::HasSubstr;
using testing::UnorderedElementsAre;

class Reloading : public DirectedHamlet {
 protected:
  using DirectedHamlet::DirectedHamlet;

  [[nodiscard]] bool SeesTheEdit() {
    return Sees("h:guard", [](const Npc& npc) { return npc.name == "Captain"; }) &&
           game.Until([&] { return game.view->Find("h:cy") && !game.view->Find("h:herd"); });
  }

  std::string ReloadError() const {
    return shard.Run({"status", "--json"}).Json()["reload_error"].asString();
  }
};

TEST_F(Reloading, ADryRunSaysWhoWouldMoveAndTheRealOneMovesThem) {
  EXPECT_EQ(shard.Run({"reload"}).out, "the files are unchanged\n");
  shard.Edit(EditedHamlet());
  EXPECT_EQ(shard.Run({"reload", "--dry-run"}).out,
            "h:guard  moves from gate to porch\n"
            "h:cy     is added\n"
            "h:herd   is removed\n"
            "a reload would give: 1 moved, 1 added, 1 removed\n");
  EXPECT_EQ(Get("h:guard").name, "Guard");

  EXPECT_EQ(shard.Run({"reload", "--json"}).Json()["moved"][0]["to"], "porch");
  ASSERT_TRUE(SeesTheEdit());
  EXPECT_THAT(game.heard, UnorderedElementsAre("h:cy entered", "h:herd left", "h:guard walking"));
  EXPECT_TRUE(game.Until([&] { return game.map_changes > 0; }));
}

TEST_F(Reloading, BadContentIsRefusedWithItsErrors) {
  shard.Edit(BrokenHamlet());
  const Finished refused = shard.Run({"reload"});
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, testing::ContainsRegex("world.json:[0-9:]+ error: no marker \"gaet\""));
  EXPECT_EQ(shard.Run({"reload", "--json"}).Json()["error"]["reason"], "BAD_CONTENT");
  EXPECT_THAT(shard.Run({"status"}).out, HasSubstr("gaet"));
  EXPECT_EQ(Get("h:guard").place, "gate");
}

TEST_F(Reloading, SighupReloads) {
  shard.Edit(EditedHamlet());
  shard.program().Signal(SIGHUP);
  EXPECT_TRUE(SeesTheEdit());
  EXPECT_TRUE(shard.program().Logs("reloaded"));
  EXPECT_EQ(shard.Stop(SIGTERM), 0);
}

class ReloadingOnChange : public Reloading {
 protected:
  ReloadingOnChange() : Reloading({"--paused", "--reload-on-change"}) {}
};

TEST_F(ReloadingOnChange, RefusesABadEditRunsOnAndTakesTheNextGoodOne) {
  shard.Edit(BrokenHamlet());
  ASSERT_TRUE(shard.program().Logs("reload refused"));
  EXPECT_TRUE(Eventually([&] { return ReloadError().find("gaet") != std::string::npos; }));
  RunTo("23:00");
  EXPECT_EQ(Get("h:ann").mode, Mode::kSleep);

  shard.Edit(EditedHamlet());
  ASSERT_TRUE(SeesTheEdit());
  EXPECT_EQ(ReloadError(), "");
}

TEST_F(Reloading, OnChangeIsAlsoAVariable) {
  shard.Stop(SIGTERM);
  Program again({"serve", shard.world(), "--db", shard.database(), "--listen", shard.address()},
                {"BELFRY_RELOAD_ON_CHANGE=true"});
  LoggedAddress(again);
  shard.Edit(EditedHamlet());
  EXPECT_TRUE(SeesTheEdit());
}

}  // namespace
}  // namespace belfry::test
