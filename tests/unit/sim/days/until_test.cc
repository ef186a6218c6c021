#include <gmock/gmock.h>

#include "sim/lookahead.h"
#include "unit/sim/days/fixtures.h"

namespace belfry::sim::days {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

// He works until `closing`, and is to be in the square at six.
Bakery Shop(std::string_view closing) {
  return {.entries = {
              EntryOf("09:00", {PlanAt("work", "bakery", R"("talk": "serve")")}, Until(closing)),
              Entry("18:00", "visit", "square")}};
}

TEST(Until, IsWhenTheNpcSetsOffHoweverEarlyItThenArrives) {
  Town town("10:00", Shop("17:00"));
  EXPECT_EQ(town.simulation().UntilOf(kBaker), At("17:00"));
  EXPECT_EQ(SetOffTime(town.simulation(), kBaker), At("17:00"));
  town.Run("19:00");
  EXPECT_THAT(town.TakeLog(), ElementsAre("d1 17:00 walking to square", "d1 17:15 at square"));
  EXPECT_EQ(town.simulation().UntilOf(kBaker), std::nullopt);
}

TEST(Until, IsNoCauseToHurryHoweverLateTheNpcThenArrives) {
  Town town("10:00", Shop("18:00"));
  town.Run("19:00");
  EXPECT_THAT(town.TakeLog(), ElementsAre("d1 18:00 walking to square", "d1 18:15 at square"));
}

TEST(Until, LeavesAnNpcLateOnlyByWhatDelaysItBeyondTheWalk) {
  for (const auto& [pause, doing] :
       {std::pair(5min, "walking to square"), std::pair(6min, "hurrying to square")}) {
    Town town("10:00", Shop("18:00"));
    town.Run("18:02");
    town.Talk();
    town.simulation().RunTo(town.now() + pause);
    town.EndTalk();
    EXPECT_EQ(town.Doing(), doing);
  }
}

TEST(Until, KeepsTheArrivalOfItsLateWalkOverARestart) {
  Town town("10:00", Shop("18:00"));
  town.Run("18:10");
  town.Restart();
  EXPECT_EQ(town.Doing(), "walking to square");
  town.TakeLog();
  town.Run("19:00");
  EXPECT_THAT(town.TakeLog(), ElementsAre("d1 18:15 at square"));
}

TEST(Until, IsClosingTime) {
  Town town("10:00", Shop("17:00"));
  town.Talk();
  town.Run("16:59:59.999");
  EXPECT_EQ(town.Doing(), "talking");
  town.Run("17:00");
  EXPECT_EQ(town.Doing(), "walking to square");
}

TEST(Until, ThatHasPassedSendsTheNpcOnAfterAJump) {
  Town town("17:30", Shop("17:00"));
  EXPECT_EQ(town.Doing(), "at bakery");
  town.Run("17:31");
  EXPECT_THAT(town.TakeLog(), ElementsAre("d1 17:30:00.001 walking to square"));
}

TEST(Until, AfterTheNextEntrysStartIsIgnored) {
  Bakery shop = Shop("17:00");
  shop.entries.push_back(
      EntryOf("12:00", {PlanAt("sit", "tavern")}, R"("when": {"flags": ["rain"]})"));
  Town town("10:00", shop);
  town.Toggle("rain");
  EXPECT_EQ(town.simulation().UntilOf(kBaker), std::nullopt);
  town.TakeLog();
  town.Run("13:00");
  EXPECT_THAT(town.TakeLog(), ElementsAre("d1 11:45 walking to tavern", "d1 12:00 at tavern"));
}

TEST(Until, MayBeOnTheNextDay) {
  Town town("23:00", {.entries = {Entry("08:00", "sleep", "home"),
                                  EntryOf("22:00", {PlanAt("work", "bakery")}, Until("04:00"))}});
  town.Run("d2 09:00");
  EXPECT_THAT(town.TakeLog(), ElementsAre("d2 04:00 walking to home", "d2 04:15 at home"));
}

TEST(Until, MovesWithTheSeasonsShiftAndAMembersDelay) {
  Bakery shop = Shop("17:00");
  shop.routine_fields = R"("shifts": [{"season": "core:spring", "minutes": -30}])";
  shop.others = {Folk(1, R"("spread_minutes": 60)")};
  const Town town("12:00", shop);
  const GameDuration delay = town.simulation().roster()[1].delay();
  EXPECT_GT(delay, 0ms);
  EXPECT_EQ(town.simulation().UntilOf(kBaker), At("16:30"));
  EXPECT_EQ(town.simulation().UntilOf(1), At("16:30") + delay);
}

TEST(Until, DoesNotApplyUnderAnOrder) {
  Town town("10:00", Shop("17:00"));
  town.Give({.plans = {town.PlanTo(Mode::kWork, "bakery")}});
  EXPECT_EQ(town.simulation().UntilOf(kBaker), std::nullopt);
  town.TakeLog();
  town.Run("19:00");
  EXPECT_THAT(town.TakeLog(), IsEmpty());
}

TEST(Until, EndsAPatrolAtTheLastStopThatStartsByThen) {
  const std::string patrol =
      R"({"mode": "patrol", "places": ["bakery", "square"], "wait_minutes": 5})";
  Town town("20:01", {.entries = {EntryOf("20:00", {patrol}, Until("20:50")),
                                  Entry("23:00", "sleep", "home")}});
  town.Run("23:30");
  EXPECT_THAT(town.TakeLog(), ElementsAre("d1 20:05 walking to square", "d1 20:20 at square",
                                          "d1 20:25 walking to bakery", "d1 20:40 at bakery",
                                          "d1 20:50 walking to home", "d1 21:05 at home"));
}

TEST(Repeat, StartsAnEntryAgainUpToItsEndAndMovesItsUntilAlong) {
  const std::string hourly = R"("repeat": {"every_minutes": 60, "until": "11:30"})";
  Town town("09:00",
            {.entries = {EntryOf("10:00", {PlanAt("visit", "square")}, Until("10:10") + hourly),
                         EntryOf("10:30", {PlanAt("work", "bakery")}, hourly)}});
  town.Run("15:00");
  EXPECT_THAT(town.TakeLog(), ElementsAre("d1 09:45 walking to square", "d1 10:00 at square",
                                          "d1 10:10 walking to bakery", "d1 10:25 at bakery",
                                          "d1 10:45 walking to square", "d1 11:00 at square",
                                          "d1 11:10 walking to bakery", "d1 11:25 at bakery"));
}

TEST(Repeat, YieldsItsMinuteToAnEntryThatDoesNotRepeat) {
  const Bakery bakery{.entries = {EntryOf("22:00", {PlanAt("visit", "square")},
                                          R"("repeat": {"every_minutes": 60, "until": "02:00"})"),
                                  Entry("25:00", "sit", "tavern")}};
  EXPECT_EQ(Town("d2 00:30", bakery).Doing(), "at square");
  EXPECT_EQ(Town("d2 01:30", bakery).Doing(), "at tavern");
  EXPECT_EQ(Town("d2 02:30", bakery).Doing(), "at square");
}

TEST(Patrol, WaitsAtAStopForItsOwnTimeOrElseThePlans) {
  const std::string patrol = R"({"mode": "patrol", "wait_minutes": 5, "places":
                                 ["bakery", {"marker": "square", "wait_minutes": 20}]})";
  const Bakery watchman{.entries = {EntryOf("20:00", {patrol}), Entry("23:00", "sleep", "home")}};
  Town town("20:01", watchman);
  town.Run("21:00");
  EXPECT_THAT(town.TakeLog(), ElementsAre("d1 20:05 walking to square", "d1 20:20 at square",
                                          "d1 20:40 walking to bakery", "d1 20:55 at bakery",
                                          "d1 21:00 walking to square"));
  EXPECT_EQ(Town("21:49:59.999", watchman).Doing(), "at square");
  EXPECT_EQ(Town("21:50", watchman).Doing(), "at bakery");
}

TEST(TalkNever, RefusesTalksOnTheWayAndAtTheSpotButNotOnTheWayFromIt) {
  Bakery ferry;
  ferry.entries[1] = Entry("12:00", "visit", "square", R"("talk": "never")");
  Town town("11:00", ferry);
  EXPECT_EQ(TalkPolicyOf(town.npc()), TalkPolicy::kHold);
  town.Run("11:50");
  EXPECT_EQ(TalkPolicyOf(town.npc()), TalkPolicy::kNone);
  EXPECT_EQ(NextTalkTime(town.simulation(), kBaker), At("13:45"));
  town.Run("13:00");
  EXPECT_EQ(TalkPolicyOf(town.npc()), TalkPolicy::kNone);
  town.Run("13:45");
  EXPECT_EQ(TalkPolicyOf(town.npc()), TalkPolicy::kHold);
}

}  // namespace
}  // namespace belfry::sim::days
