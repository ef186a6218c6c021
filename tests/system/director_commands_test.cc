#include <gmock/gmock.h>

#include <csignal>

#include "system/directed_hamlet.h"

namespace belfry::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;

using DirectorCommand = DirectedHamlet;

TEST_F(DirectorCommand, FlagSetsOneAndFlagsListsThem) {
  EXPECT_EQ(Do("flag rain on").out, "rain is now on\n");
  EXPECT_EQ(Do("flag rain on").out, "rain was already on\n");
  EXPECT_EQ(Do("flags").out, "FLAG   VALUE\nfeast  off\nrain   on\n");
  EXPECT_EQ(Do("flag rain off --json").Json()["changed"], true);
  EXPECT_EQ(Do("flags --json").Json()["flags"]["rain"], false);
}

TEST_F(DirectorCommand, AnimalsShowsSetsAndResets) {
  EXPECT_EQ(Do("animals").out, "MARKER  ANIMALS\npen     h:goose\n");
  EXPECT_EQ(Do("animals gate h:dog h:pig").out, "gate has h:dog, h:pig\n");
  EXPECT_EQ(Do("animals gate --json").Json()["animals"][1], "h:pig");
  EXPECT_EQ(Do("animals pen --none").out, "pen has no animals\n");
  EXPECT_EQ(Do("animals pen --reset").out, "pen has h:goose\n");
  EXPECT_EQ(Do("animals --json").Json()["markers"].size(), 2);
}

TEST_F(DirectorCommand, OrderGivesListsAndCancels) {
  EXPECT_EQ(Do("order give h:ann,h:bo sit inn else visit porch --id drink --for 1h30m --hurry").out,
            "gave order drink to h:ann, h:bo: sit inn else visit porch, until d1 12:30\n");
  EXPECT_EQ(Do("orders").out,
            "ID     NPCS         PLANS                     START  UNTIL     PRIORITY  PACE\n"
            "drink  h:ann, h:bo  sit inn else visit porch  -      d1 12:30  0         hurry\n");
  EXPECT_EQ(Do("npcs --driver order --json").Json()["npcs"].size(), 2);
  EXPECT_THAT(Do("npc h:ann").out, testing::ContainsRegex("driver +order drink\n.*seat +0\n"));
  EXPECT_EQ(Do("status --json").Json()["orders"], 1);
  EXPECT_EQ(Do("order cancel drink").out, "cancelled order drink\n");
  EXPECT_EQ(shard.Run({"order", "cancel", "drink"}).status, 1);
}

TEST_F(DirectorCommand, OrderWarnsThatItCannotBeCarriedOutAndSaysThatItReplacesAnother) {
  const std::string give = "order give h:bo pet gate --id pets";
  const std::string warning =
      "warning: pets: h:bo cannot carry out the order, and goes home: gate has no animal\n";
  EXPECT_EQ(Do(give).err, warning);
  EXPECT_EQ(Do("orders").err, warning);
  const Json::Value again = Do(give + " --json").Json();
  EXPECT_EQ(again["replaced"], true);
  EXPECT_EQ(again["order"]["problems"][0]["kind"], "no_plan");
  EXPECT_EQ(again["order"]["problems"][0]["npc_ids"][0], "h:bo");

  Do("animals gate h:dog");
  EXPECT_EQ(Do("orders").err, "");
  EXPECT_THAT(Do(give).out, HasSubstr(", replacing the order that had this id\n"));
  EXPECT_THAT(Do("raid start --for 1h --id r").out, testing::Not(HasSubstr("replacing")));
  EXPECT_THAT(Do("raid start --for 2h --id r").out, HasSubstr("replacing the raid"));
}

TEST_F(DirectorCommand, OrderCanSayAllThatAnOrderHolds) {
  const std::string line =
      "order give h:guard patrol gate pen wait=10m radius=500 offset=1,-2 facing=90 flags=rain "
      "not-flags=feast seasons=core:spring weekdays=mon days=1,2 else chat square with=h:ann "
      "talk=none animations=nod topics=war data=7 else pet pen animals=h:goose until=d2 06:00 "
      "--start 12:00 --priority -3 --request-id once --json";
  const Json::Value given = Do(line).Json()["order"];
  EXPECT_EQ(Do(line).Json()["order"], given);
  EXPECT_EQ(Do("orders --npc h:guard --json").Json()["orders"][0], given);

  const Plan patrol{.mode = Mode::kPatrol,
                    .places = {{"gate", {1, -2}, 500, 90}, {"pen", {1, -2}, 500, 90}},
                    .wait = 10min,
                    .when = {{"core:spring"}, {"mon"}, {1, 2}, {"rain"}, {"feast"}}};
  const Plan chat{.mode = Mode::kChat,
                  .places = {{"square"}},
                  .talk = TalkPolicy::kNone,
                  .animations = {"nod"},
                  .topics = {"war"},
                  .with = {"h:ann"},
                  .data_json = "7"};
  const Plan pet{.mode = Mode::kPet, .places = {{"pen"}}, .animals = {"h:goose"}};
  const Order order{given["id"].asString(), {"h:guard"}, {patrol, chat, pet}, At("12:00"),
                    At("d2 06:00"),         -3};
  EXPECT_THAT(Got(director.ListOrders()), ElementsAre(order));
}

TEST_F(DirectorCommand, RaidStartsListsAndEndsAndWatchTellsOfIt) {
  Program watch(shard.Command({"watch", "--npc", "h:guard"}));
  ASSERT_TRUE(watch.Prints("1 NPC in view"));
  EXPECT_EQ(Do("raid start --circle 60000,60000,5000 --rally porch --until 13:00 --id wolves").out,
            "started raid wolves on all within 5000 mm of 60000,60000, until d1 13:00\n");
  EXPECT_TRUE(
      watch.Prints("sets off, hurrying from gate to porch, arriving d1 11:10:00, "
                   "driven by raid wolves"))
      << watch.out();
  EXPECT_THAT(Do("raids").out, HasSubstr("60000,60000  porch  d1 13:00"));
  EXPECT_EQ(Do("raid start --npc h:ann h:bo --for 5m --json").Json()["raid"]["area"]["npcs"][1],
            "h:bo");
  EXPECT_EQ(Do("raid end wolves").out, "ended raid wolves\n");
  EXPECT_EQ(Do("raids --json").Json()["raids"].size(), 1);
}

TEST_F(DirectorCommand, ControlHoldsAnNpcUntilInterruptedOrReleased) {
  Program ann(shard.Command({"control", "take", "h:ann", "--to", "-1000,2000", "inn"}));
  Program bo(shard.Command({"control", "take", "h:bo", "--allow-talks", "--json"}));
  ASSERT_TRUE(ann.Prints("Moved to -1000,2000 in inn.")) << ann.err();
  ASSERT_TRUE(bo.Prints(R"("event":"started")"));
  EXPECT_THAT(Do("controls").out, HasSubstr("h:ann  -1000,2000 in inn"));
  EXPECT_EQ(Do("controls --npc h:bo --json").Json()["controls"][0]["allow_talks"], true);
  EXPECT_EQ(shard.Run({"control", "take", "h:ann"}).status, 1);

  ann.Signal(SIGINT);
  EXPECT_EQ(ann.Wait(), 0);
  EXPECT_EQ(Do("control release h:ann").out, "nobody controls h:ann\n");
  EXPECT_EQ(Do("control release h:bo").out, "released h:bo\n");
  EXPECT_TRUE(bo.Prints(R"({"event":"ended","reason":"released"})"));
}

TEST_F(DirectorCommand, ControlFollowsThePositionsOnItsInput) {
  const auto feed = [&](const std::string& lines) {
    return Program({"-c", R"(printf "$1" | "$0" control take h:guard --stdin --server "$2")",
                    BELFRY_PROGRAM, lines, shard.address()},
                   {}, "/bin/sh");
  };
  Program walk = feed("60000,50000\n\n60000,40000 facing=5");
  EXPECT_EQ(walk.Wait(), 0) << walk.err();
  EXPECT_EQ(walk.out(),
            "You have h:guard, at 60000,60000.\nMoved to 60000,50000.\nMoved to 60000,40000.\n"
            "Control has ended: released.\n");
  EXPECT_EQ(Get("h:guard").last_position, (Point{60_m, 40_m}));

  EXPECT_EQ(feed("north\n").Wait(), 2);
  EXPECT_EQ(Get("h:guard").driver, Driver::kTimetable);
}

TEST_F(DirectorCommand, SpawnAddsAnNpcAndRemoveTakesSomeAway) {
  EXPECT_EQ(Do("spawn h:cy --routine h:tend --name Cy --home porch --speed 12000 --data [1]").out,
            "spawned h:cy\n");
  const Json::Value cy = Do("npc h:cy --json").Json();
  EXPECT_EQ(cy["routine_id"], "h:tend");
  EXPECT_EQ(cy["npc"]["data"][0], 1);
  EXPECT_EQ(cy["npc"]["animals"][0], "h:goose");
  EXPECT_EQ(shard.Run({"spawn", "h:cy", "--json"}).Json()["error"]["reason"], "NPC_EXISTS");
  EXPECT_EQ(Do("remove h:cy h:bo").out, "removed h:cy, h:bo\n");
  EXPECT_EQ(Do("spawn h:bo --json").Json()["spawned"], "h:bo");
  EXPECT_EQ(Do("status --json").Json()["npcs"], 4);
}

}  // namespace
}  // namespace belfry::test
