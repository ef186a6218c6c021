#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <csignal>

#include "system/program.h"

namespace belfry::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

class Command : public testing::Test {
 protected:
  LiveShard shard{Village(), {"--paused"}};
};

TEST_F(Command, ClockShowsAndChangesTheClock) {
  EXPECT_EQ(shard.Run({"clock"}).out, "d1 11:00, paused, rate 60 (mon, day 1 of core:spring)\n");
  EXPECT_EQ(shard.Run({"clock", "set", "d3", "6:40"}).out,
            "jumped to d3 06:40, paused, rate 60 (wed, day 3 of core:spring)\n");
  EXPECT_THAT(shard.Run({"clock", "set", "07:00"}).out, StartsWith("d3 07:00, paused"));
  EXPECT_EQ(shard.Run({"clock", "hour", "1.5", "--json"}).Json()["time"], "d4 01:30");
  EXPECT_EQ(shard.Run({"clock", "--json"}).Json()["date"],
            shard.Run({"status", "--json"}).Json()["date"]);
  EXPECT_THAT(shard.Run({"clock", "rate", "2.5"}).out, StartsWith("d4 01:30, paused, rate 2.5 ("));
  EXPECT_THAT(shard.Run({"clock", "resume"}).out, StartsWith("d4 01:30, running, rate 2.5 ("));
  const Finished pause = shard.Run({"clock", "pause"});
  EXPECT_THAT(pause.out, HasSubstr("paused")) << pause.status << pause.err << shard.program().err();
}

TEST_F(Command, NpcsIsATableForPeopleAndJsonForScripts) {
  ASSERT_EQ(shard.Run({"clock", "set", "11:50"}).status, 0);
  EXPECT_EQ(shard.Run({"npcs"}).out,
            "ID        NAME    STATE     DRIVER     MODE   PLACE  TO    ROOM  POSITION (mm)\n"
            "v:grocer  Grocer  at_place  timetable  work   shop   -     -     0,50000\n"
            "v:hermit  Hermit  at_place  timetable  home   cave   -     -     90000,0 in hill\n"
            "v:miller  Miller  walking   timetable  visit  mill   well  -     120000,0\n");
  const Json::Value walkers = shard.Run({"npcs", "--state", "walking", "--json"}).Json()["npcs"];
  ASSERT_EQ(walkers.size(), 1);
  EXPECT_EQ(walkers[0], shard.Run({"npc", "v:miller", "--json"}).Json()["npc"]);
  EXPECT_EQ(walkers[0]["data"]["hat"], true);
  EXPECT_EQ(walkers[0]["walk"][1]["time_ms"].asInt64(), Ms("12:00"));
  EXPECT_THAT(shard.Run({"npc", "v:miller"}).out,
              HasSubstr("walking from mill to well, arriving d1 12:00:00"));
}

TEST_F(Command, TalkHoldsAnNpcUntilInterruptedOrBroken) {
  Program ann(shard.Command({"talk", "v:miller", "--player", "ann"}));
  Program bo(shard.Command({"talk", "v:grocer", "--player", "bo", "--json"}));
  ASSERT_TRUE(ann.Prints("Miller stops at 90000,0, and sets off at d1 11:45:00."));
  ASSERT_TRUE(bo.Prints(R"("event":"started")"));
  EXPECT_THAT(shard.Run({"talks"}).out, HasSubstr("v:miller  ann"));
  EXPECT_THAT(shard.Run({"status"}).out,
              HasSubstr("1 at a place, 0 walking, 0 hurrying, 2 talking"));
  const Finished refused = shard.Run({"talk", "v:miller", "--json"});
  EXPECT_EQ(refused.status, 1);
  EXPECT_EQ(refused.Json()["error"]["reason"], "NPC_BUSY");

  ann.Signal(SIGINT);
  EXPECT_EQ(ann.Wait(), 0);
  EXPECT_THAT(ann.out(), HasSubstr("The talk has ended: released."));
  EXPECT_EQ(shard.Run({"talks", "break", "--player", "bo"}).out, "broke 1 talk\n");
  EXPECT_TRUE(bo.Prints(R"("reason":"broken")"));
}

TEST_F(Command, WatchTellsTheStoryOfAnArea) {
  Program watch(shard.Command({"watch", "--box", "200000,1000,100000,-1000"}));
  ASSERT_TRUE(watch.Prints("0 NPCs in view"));
  for (const auto& [time, words] : {
           std::pair{"11:50", "comes into view, walking from mill to well"},
           std::pair{"12:00", "arrives at well (visit)"},
           std::pair{"23:00", "the clock jumps\nd1 23:00:00  Miller             goes out of view"},
       }) {
    ASSERT_EQ(shard.Run({"clock", "set", time}).status, 0);
    EXPECT_TRUE(watch.Prints(words)) << watch.out();
  }
  watch.Signal(SIGINT);
  EXPECT_EQ(watch.Wait(), 0);
  EXPECT_THAT(shard.Run({"watch", "--npc", "v:hermit", "--for", "0d", "--json"}).out,
              HasSubstr(R"({"event":"entered","npc":{)"));
}

TEST_F(Command, WatchRefusesAMisspeltNpc) {
  const Finished run = shard.Run({"watch", "--npc", "miller"});
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.err, HasSubstr(R"((did you mean "v:miller"?))"));
}

TEST_F(Command, EachSaysSoWhenThereIsNoShard) {
  shard.Stop(SIGTERM);
  for (const Arguments& command : std::vector<Arguments>{{"status"},
                                                         {"clock"},
                                                         {"npcs"},
                                                         {"npc", "a"},
                                                         {"explain", "a"},
                                                         {"forecast"},
                                                         {"watch"},
                                                         {"talk", "a"},
                                                         {"talks"},
                                                         {"flags"},
                                                         {"flag", "a", "on"},
                                                         {"animals"},
                                                         {"orders"},
                                                         {"order", "cancel", "a"},
                                                         {"raids"},
                                                         {"raid", "end", "a"},
                                                         {"controls"},
                                                         {"control", "take", "a"},
                                                         {"spawn", "a"},
                                                         {"remove", "a"},
                                                         {"reload"},
                                                         {"events"}}) {
    const Finished run = shard.Run(command);
    EXPECT_EQ(run.status, 1) << command[0];
    EXPECT_THAT(run.err, HasSubstr("no answer from the shard at " + shard.address()));
  }
}

TEST_F(Command, AWrongCommandLineExitsWithTwoAndSaysWhy) {
  for (const auto& [command, message] : std::vector<std::pair<Arguments, std::string>>{
           {{"wach"}, R"(no command "wach" (did you mean "watch"?))"},
           {shard.Command({"clock", "set", "25:00"}), R"("25:00" is no time)"},
           {shard.Command({"watch", "--for", "nan"}), "--for: must be from"},
           {shard.Command({"clock", "rate", "0"}), "rate must be from"},
           {shard.Command({"clock", "set", "6:00", "--request-id", "a"}), "name the day"},
           {shard.Command({"talks", "break"}), "with --npc or --player"},
           {shard.Command({"npcs", "--driver", "riad"}), R"((did you mean "raid"?))"},
           {shard.Command({"events", "--kind", "arived"}), R"((did you mean "arrived"?))"},
           {shard.Command({"events", "--after", "7"}), "write EPOCH:REVISION"},
           {shard.Command({"flag", "rain", "yes"}), "is neither on nor off"},
           {shard.Command({"order", "give", "v:miller", "vist", "well"}), R"(no mode "vist")"},
           {shard.Command({"order", "give", "v:miller", "home", "else"}), "a plan is missing"},
           {shard.Command({"order", "give", "v:miller", "home", "--for", "2"}), "is no duration"},
           {shard.Command({"order", "give", "v:miller", "visit", "wel"}), R"("well"?)"},
           {shard.Command({"raid", "start"}), "a raid must end"},
           {shard.Command({"raid", "start", "--for", "1h", "--until", "13:00"}), "not both"},
           {shard.Command({"watch", "--circle", "1,2"}), "write X,Y,RADIUS"},
           {shard.Command({"watch", "--space", "hill"}), "space needs a circle or a box"},
           {shard.Command({"animals", "wel"}), R"(no marker "wel" (did you mean "well"?))"},
           {shard.Command({"events", "--marker", "wel"}), R"(no marker "wel")"},
           {shard.Command({"forecast", "--at", "noon"}), R"("noon" is no time)"},
           {shard.Command({"forecast", "--flag", "rain=yes"}), "is neither on nor off"},
           {shard.Command({"forecast", "--next"}), "--marker"},
           {{"check", shard.world(), "--ignore", "unsed"}, R"((did you mean "unused"?))"},
           {{"serve", shard.world(), "--http", "0", "--allow-origin", "*"}, "no path or wildcard"},
           {{"serve", shard.world(), "--event-history", "0"}, "--event-history: must be from"},
           {{"serve", shard.world(), "--listen", "99999"}, "is no address to listen on"},
       }) {
    const Finished run = Belfry(command);
    EXPECT_EQ(run.status, 2) << message;
    EXPECT_THAT(run.err, HasSubstr(message));
  }
}

TEST(Check, ReportsEveryErrorWithItsPlaceAndTheNearestName) {
  const ScratchFolder folder;
  folder.Write("village.json", Village());
  EXPECT_EQ(Belfry({"check", folder.path()}).out,
            "v:village is fine: 5 markers, 3 routines, 3 NPCs\n");

  const std::string file =
      folder.Write("more.json",
                   "{\"kind\": \"npc\", \"id\": \"v:new\", \"nmae\": \"New\",\n"
                   " \"routine\": \"v:miling\"}");
  const Finished check = Belfry({"check", folder.path()});
  EXPECT_EQ(check.status, 2);
  EXPECT_THAT(check.err, HasSubstr(file + ":1:32: error: "));
  EXPECT_THAT(check.err, HasSubstr(R"((did you mean "name"?))"));
  EXPECT_THAT(
      check.err,
      HasSubstr(file + R"(:2:13: error: no routine "v:miling" (did you mean "v:milling"?))"));
  EXPECT_EQ(Belfry({"check", folder.path(), "--json"}).Json()["errors"][1]["line"], 2);
}

TEST(Check, WarnsWithoutFailingAndSoDoesServe) {
  LiveShard shard(Village("", R"(, {"kind": "routine", "id": "v:waiting", "home": "cottage",
      "entries": [{"at": "08:00", "plans": [{"mode": "chat", "place": "well", "with": ["v:godot"]}]}]})"));
  const Finished check = Belfry({"check", shard.world()});
  EXPECT_EQ(check.status, 0);
  EXPECT_THAT(check.out, HasSubstr("3 NPCs, 2 warnings"));
  EXPECT_THAT(check.err, testing::ContainsRegex(": warning: .*v:godot"));
  const Json::Value report = Belfry({"check", shard.world(), "--json"}).Json();
  EXPECT_EQ(report["ok"], true);
  EXPECT_THAT(report["warnings"][1]["message"].asString(), HasSubstr("v:godot"));
  EXPECT_TRUE(shard.program().Logs("v:godot"));
}

}  // namespace
}  // namespace belfry::test
