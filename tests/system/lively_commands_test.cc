#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <utility>
#include <vector>

#include "system/directed_hamlet.h"
#include "system/lively_village.h"

namespace belfry::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class LivelyCommand : public DirectedHamlet {
 protected:
  LivelyCommand() : DirectedHamlet({"--paused"}, LivelyVillage()) {}

  Finished Simulate(const std::string& steps, Arguments flags = {}) const {
    folder.Write("village/world.json", LivelyVillage());
    flags.insert(flags.begin(),
                 {"simulate", folder.Write("a.scenario", "world village\n" + steps)});
    return Belfry(flags);
  }

  ScratchFolder folder;
};

TEST_F(LivelyCommand, FlagsSaysWhatSetsEachAndAResetGivesOneBackToTheClock) {
  Do("flag market off");
  EXPECT_EQ(Do("flags").out,
            "FLAG    VALUE\n"
            "market  off    scheduled, overridden\n"
            "night   off    scheduled, public\n"
            "plot    off\n"
            "rain    off    public\n");
  EXPECT_EQ(Do("flags --json").Json()["overridden"][0], "market");
  EXPECT_EQ(Do("flag market reset").out, "market is reset, and is on\n");
  EXPECT_EQ(Do("flag night reset --json").Json()["on"], false);
}

TEST_F(LivelyCommand, WatchTellsOfPublicFlagsOnly) {
  Do("flag rain on");
  const Program watch(shard.Command({"watch", "--npc", "l:hal"}));
  const Program json(shard.Command({"watch", "--npc", "l:hal", "--json"}));
  ASSERT_TRUE(watch.Prints("the flag rain is on"));
  ASSERT_TRUE(json.Prints(R"("event":"flag_on","flag":"rain")"));
  Do("flag plot on");
  Do("flag rain off");
  ASSERT_TRUE(watch.Prints("the flag rain goes off"));
  EXPECT_THAT(watch.out(), Not(HasSubstr("plot")));
}

TEST_F(LivelyCommand, EventsHasHopsOnlyWhenAsked) {
  const Program plain(shard.Command({"events", "--npc", "l:dog"}));
  const Program hops(shard.Command({"events", "--npc", "l:dog", "--hops"}));
  const Program json(shard.Command({"events", "--hops", "--json"}));
  ASSERT_TRUE(plain.Prints("listening") && hops.Prints("listening") && json.Prints("listening"));
  RunTo("12:00");
  EXPECT_TRUE(hops.Prints("l:dog at pen (wander, a hop)"));
  EXPECT_TRUE(json.Prints(R"("hop":true)"));
  ASSERT_TRUE(plain.Prints("market"));
  EXPECT_THAT(plain.out(), Not(HasSubstr("l:dog")));
}

TEST_F(LivelyCommand, RemoveTakesATimeOrADurationAsAKeyOrAFlag) {
  EXPECT_EQ(Do("remove l:dog for=8h").out, "removed l:dog until d1 18:00\n");
  EXPECT_EQ(Do("remove l:dog l:ida --until d2 6:00 AM").out,
            "removed l:dog, l:ida until d2 06:00\n");
  EXPECT_EQ(Do("remove l:dog until=11:00 --json").Json()["until_ms"], 11 * 3'600'000);
  EXPECT_EQ(Do("remove l:dog").out, "removed l:dog\n");
}

TEST_F(LivelyCommand, NpcSaysUntilWhenWhomItFollowsAndThatItIsAway) {
  RunTo("13:00");
  EXPECT_THAT(Do("npc l:hal").out, HasSubstr("at shop (work, until d1 17:00)"));
  EXPECT_THAT(Do("npc l:ida").out, HasSubstr("(follow, following l:hal)"));
  EXPECT_THAT(Do("npc l:pedlar").out, HasSubstr("away, having left at gate"));
  const Json::Value npcs = Do("npcs --json").Json()["npcs"];
  EXPECT_EQ(npcs[1]["until_ms"], 17 * 3'600'000);
  EXPECT_EQ(npcs[2]["leader_id"], "l:hal");
  EXPECT_EQ(npcs[3]["away"], true);
  EXPECT_EQ(Do("npcs --away --json").Json()["npcs"].size(), 1);
}

TEST_F(LivelyCommand, ForecastHasOneRowForAWanderersHopsAndJsonHasThemAll) {
  const std::string table = Do("forecast l:dog l:pedlar --until 13:00").out;
  EXPECT_THAT(table, ContainsRegex("l:dog +d1 10:00:00  d1 13:00:00  at pen \\(wander\\)"));
  EXPECT_THAT(table, HasSubstr("gone from gate (away)"));
  const Json::Value json = Do("forecast l:dog --until 13:00 --json").Json();
  EXPECT_GT(json["itineraries"][0]["stretches"].size(), 40);
}

TEST_F(LivelyCommand, OrderCanSayEveryKindOfPlan) {
  EXPECT_THAT(Do("order give l:pedlar follow l:hal offset=0,0 radius=2m chance=0.25 "
                 "else wander room=yard wait=1 min, 5 min else visit any_of=shop,gate talk=never "
                 "else patrol gate pen wait=0,10m else away")
                  .out,
              HasSubstr("follow l:hal else wander room=yard else visit any-of=shop,gate "
                        "else patrol gate pen else away, until"));
  const Json::Value plans = Do("orders --json").Json()["orders"][0]["plans"];
  EXPECT_EQ(plans[0]["offset_mm"].size(), 3);
  EXPECT_EQ(plans[0]["radius_mm"], 2000);
  EXPECT_EQ(plans[0]["when"]["chance"], 0.25);
  EXPECT_EQ(plans[1]["longest_wait_ms"], 300'000);
  EXPECT_EQ(plans[2]["talk"], "never");
  EXPECT_EQ(plans[3]["places"][1]["wait_ms"], 600'000);
}

TEST_F(LivelyCommand, AScenarioChecksFlagsLeadersAbsenceAndUntilHereOrOnALiveShard) {
  const std::string steps = R"(
    expect-flag market on scheduled=on overridden=off public=off
    expect-public-flags
    flag market off
    flag rain on
    expect-flag market=off overridden=on
    flag market reset
    expect-flag market on
    expect l:hal until=5 PM leader= away=off
    expect l:ida leader=l:hal until=
    remove l:dog for=1h
    remove l:dog until=d1 22:30
    run 22:00
    expect-public-flags rain, night
    expect-absent l:dog
    expect l:pedlar away=on
    run 22:30
    expect l:dog mode=wander room=yard)";
  for (const Arguments& flags : {Arguments(), Arguments{"--server", shard.address()}}) {
    const Finished run = Simulate(steps, flags);
    EXPECT_EQ(run.status, 0) << run.err;
  }
}

TEST_F(LivelyCommand, AScenarioShowsBothValuesOfAWrongFlagOrUntil) {
  const Finished run = Simulate(
      "expect-flag market off public=on\nexpect-public-flags market\nexpect l:hal until=d2 17:00\n"
      "remove l:dog\nremove l:dog\n");
  EXPECT_EQ(run.status, 1);
  for (const char* message :
       {"the flag market: expected off, found on", "market public: expected on, found off",
        "the public flags: expected market, found none", "until: expected d2 17:00, found d1 17:00",
        "l:dog has been removed"}) {
    EXPECT_THAT(run.err, HasSubstr(message));
  }
}

TEST_F(LivelyCommand, AScenarioWithABadPlanFlagOrRemovalSaysWhatToWrite) {
  for (const auto& [step, message] : std::vector<std::pair<std::string, std::string>>{
           {"order l:dog follow", "write follow LEADER"},
           {"order l:dog follow l:hal leader=l:ida", "name one NPC or crowd"},
           {"order l:dog follow l:hal facing=90", "leave facing out"},
           {"order l:dog wander room=yard radius=3m", "need a marker"},
           {"order l:dog patrol gate pen shop wait=1m,2m", "one for each stop"},
           {"order l:dog home chance=30", "from 0 to 1"},
           {"order l:dog visit shop any-of=gate,pen", "any_of"},
           {"flag rain rest", "write on, off or reset"},
           {"expect-flag rain", "write expect-flag NAME on|off"},
           {"expect-flag rian on", R"((did you mean "rain"?))"},
           {"expect-public-flags nigt", R"((did you mean "night"?))"},
           {"expect l:hal until=soon", "is no time"},
           {"expect l:ida leader=l:hall", R"((did you mean "l:hal"?))"},
           {"remove for=1h", "name at least one NPC"},
           {"remove l:dog for=1h until=12:00", "not both"},
           {"remove l:dg for=1h", R"((did you mean "l:dog"?))"},
       }) {
    const Finished run = Simulate(step);
    EXPECT_EQ(run.status, 2) << step;
    EXPECT_THAT(run.err, HasSubstr(message));
  }
}

}  // namespace
}  // namespace belfry::test
