#include <gmock/gmock.h>

#include "sim/lookahead.h"
#include "unit/sim/support/town.h"

namespace belfry::sim {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

std::vector<Plan> To(std::string_view marker, const Town& town) {
  return {town.PlanTo(Mode::kVisit, marker)};
}

TEST(Order, ForNowIsWalkedToAtLeisureAndFollowedUntilItIsCancelled) {
  Town town("07:00");
  const Serial order = town.Give({.plans = To("tavern", town)});
  EXPECT_EQ(town.npc().driver, Driver::kOrder);
  town.Run("d2 12:30");
  town.Cancel(order);
  town.Run("d2 13:00");
  EXPECT_THAT(town.TakeLog(), ElementsAre("d1 07:00 at bakery", "d1 07:00 walking to tavern",
                                          "d1 07:15 at tavern", "d2 12:30 at tavern",
                                          "d2 12:30 walking to square", "d2 12:45 at square"));
  EXPECT_EQ(town.npc().driver, Driver::kTimetable);
}

TEST(Order, ThatAsksToHurryIsHurriedToAfterATalkToo) {
  Town town("07:00");
  town.Give({.plans = To("tavern", town), .hurry = true});
  EXPECT_EQ(town.npc().arrival, At("07:07:30"));
  town.Talk();
  town.EndTalk();
  EXPECT_EQ(town.Doing(), "hurrying to tavern");
}

TEST(Order, WithAStartIsHurriedToByOneWhomATalkHasMadeLate) {
  for (const char* talk_begins : {"08:44", "08:46"}) {
    Town town("07:00");
    town.Give({.plans = To("tavern", town), .start = At("09:00")});
    town.Run(talk_begins);
    town.Talk();
    town.Run("09:10");
    town.EndTalk();
    EXPECT_EQ(town.Doing(), "hurrying to tavern") << talk_begins;
  }
}

TEST(Order, DropsAWalkWhereTheNpcIs) {
  Town town("11:00");
  town.Run("11:50");
  town.TakeLog();
  town.Give({.plans = To("bakery", town)});
  EXPECT_EQ(town.Position(), TowardTheSquare(30));
  town.Run("13:00");
  EXPECT_THAT(town.TakeLog(), ElementsAre("d1 11:50 at bakery", "d1 11:50 walking to bakery",
                                          "d1 11:57:30 at bakery"));
}

TEST(Order, OfTheHighestPriorityWinsAndThenTheNewest) {
  Town town("07:00");
  const Serial urgent = town.Give({.plans = To("tavern", town), .priority = 1});
  const Serial older = town.Give({.plans = To("square", town)});
  const Serial newer = town.Give({.plans = To("home", town)});
  town.Run("07:05");
  EXPECT_EQ(town.Doing(), "walking to tavern");
  town.Cancel(urgent);
  EXPECT_EQ(town.Doing(), "walking to home");
  town.TakeLog();
  town.Cancel(older);
  EXPECT_THAT(town.TakeLog(), IsEmpty());
  town.Cancel(newer);
  EXPECT_EQ(town.Doing(), "walking to bakery");
}

TEST(Order, ReplacesAnotherWithNoTurnToTheTimetableBetween) {
  Town town("07:00", {.world_fields = R"("travel_hours": 0)"});
  const Serial first = town.Give({.plans = To("tavern", town), .priority = 1});
  town.TakeLog();
  town.Give({.plans = To("square", town)}, first);
  EXPECT_THAT(town.TakeLog(), ElementsAre("d1 07:00 at tavern", "d1 07:00 at square"));
}

TEST(Order, ExpiresOnTimeAndSaysSo) {
  Town town("07:00");
  std::vector<Serial> expired;
  town.listeners.expiry = [&](Serial serial) { expired.push_back(serial); };
  const Serial order = town.Give({.plans = To("tavern", town), .until = At("09:00")});
  town.Run("08:59:59.999");
  EXPECT_EQ(town.Doing(), "at tavern");
  town.Run("09:00");
  EXPECT_EQ(town.Doing(), "walking to bakery");
  EXPECT_THAT(expired, ElementsAre(order));
}

TEST(Order, IsNotTurnedToAsItExpiresWithAnother) {
  Town town("07:00", {.world_fields = R"("travel_hours": 0)"});
  town.Give({.plans = To("tavern", town), .until = At("09:00"), .priority = 1});
  town.Give({.plans = To("square", town), .until = At("09:00")});
  town.TakeLog();
  town.Run("10:00");
  EXPECT_THAT(town.TakeLog(), ElementsAre("d1 09:00 at tavern", "d1 09:00 at bakery"));
}

TEST(Order, FallsBackLikeAnEntryAndSkipsAPlanWithNoWayToIt) {
  Town town("07:00", {.others = {Marker("island", {}, R"("space": "sea")")}});
  town.Give({.plans = {town.PlanTo(Mode::kVisit, "island"), town.PlanTo(Mode::kPet, "square"),
                       town.PlanTo(Mode::kWork, "tavern")}});
  town.Run("08:00");
  EXPECT_EQ(town.Doing(), "at tavern");
  town.SetAnimals("square", {{"t:cat"}});
  EXPECT_EQ(town.Doing(), "walking to square");
}

TEST(Order, HasItsWithMetByAnotherWhoHasItOnceThatOneExists) {
  Town town("07:00");
  Plan chat = town.PlanTo(Mode::kChat, "tavern");
  chat.act = Act{.mode = Mode::kChat, .with = {"t:cook"}};
  town.Give({.npc_ids = {"t:baker", "t:cook"}, .plans = {chat}});
  town.Run("08:00");
  EXPECT_EQ(town.Doing(), "at home");
  const NpcIndex cook = town.Spawn("t:cook");
  town.Run("09:00");
  EXPECT_EQ(town.Doing(), "at tavern");
  town.Remove(cook);
  EXPECT_EQ(town.Doing(), "walking to home");
}

TEST(Order, WaitsForATalkToEndAndIsThenNotLate) {
  Town town("11:00");
  town.Run("11:50");
  town.Talk();
  town.Give({.plans = To("bakery", town)});
  town.Run("13:00");
  EXPECT_EQ(town.Doing(), "talking");
  town.EndTalk();
  EXPECT_EQ(town.Doing(), "walking to bakery");
}

TEST(Order, GoesOnOverARestartInMidWalk) {
  Town town("07:00");
  town.Give({.plans = To("square", town), .until = At("09:00")});
  town.Run("07:05");
  town.Restart();
  town.TakeLog();
  town.Run("10:00");
  EXPECT_THAT(town.TakeLog(), ElementsAre("d1 07:15 at square", "d1 09:00 at square",
                                          "d1 09:00 walking to bakery", "d1 09:15 at bakery"));
}

TEST(Order, ForNowPlacesItsNpcOnAJumpEvenBackToBeforeItWasGiven) {
  Town town("07:00");
  town.Give({.plans = To("tavern", town), .until = At("09:00")});
  town.Set("03:00");
  EXPECT_EQ(town.Doing(), "at tavern");
}

TEST(Order, IsEndedForGoodByAJumpPastItsExpiry) {
  Town town("07:00");
  town.Give({.plans = To("tavern", town), .until = At("09:00")});
  town.Set("13:00");
  EXPECT_EQ(town.Doing(), "at square");
  town.Set("08:00");
  EXPECT_EQ(town.Doing(), "at bakery");
}

TEST(TimedOrder, IsSetOffForInTime) {
  for (const bool hurry : {false, true}) {
    Town town("07:00");
    town.Give({.plans = To("tavern", town), .start = At("09:00"), .hurry = hurry});
    town.Run("10:00");
    EXPECT_THAT(town.TakeLog(), ElementsAre("d1 08:45 at bakery", "d1 08:45 walking to tavern",
                                            "d1 09:00 at tavern"));
  }
}

TEST(TimedOrder, ThatComesTooLateIsHurriedToOnlyIfItAsks) {
  for (const bool hurry : {false, true}) {
    Town town("07:00");
    town.Give({.plans = To("tavern", town), .start = At("07:14"), .hurry = hurry});
    EXPECT_EQ(town.Doing(), hurry ? "hurrying to tavern" : "walking to tavern");
  }
}

TEST(TimedOrder, LeavesAloneAWalkThatLeavesJustEnoughTime) {
  Town town("11:00");
  town.Give({.plans = To("tavern", town), .start = At("12:15")});
  town.Run("11:59");
  EXPECT_EQ(town.Doing(), "walking to square");
  town.Run("12:15");
  EXPECT_EQ(town.Doing(), "at tavern");
}

TEST(TimedOrder, TakesThePlaceOfAWalkThatWouldMakeTheNpcLate) {
  Town town("11:00");
  town.Give({.plans = To("tavern", town), .start = At("12:14")});
  town.Run("13:00");
  EXPECT_THAT(town.TakeLog(), ElementsAre("d1 11:45 at bakery", "d1 11:45 walking to tavern",
                                          "d1 12:00 at tavern"));
}

TEST(TimedOrder, TakesThePlaceOfSuchAWalkAsATalkEnds) {
  Town town("11:00");
  town.Give({.plans = To("tavern", town), .start = At("12:16")});
  town.Talk();
  town.Run("11:50");
  town.EndTalk();
  EXPECT_EQ(town.Doing(), "walking to tavern");
}

TEST(TimedOrder, IsWaitedForAgainWhenTheClockGoesBack) {
  Town town("07:00");
  town.Give({.plans = To("tavern", town), .start = At("10:00")});
  town.Set("10:00");
  EXPECT_EQ(town.Doing(), "at tavern");
  town.Set("09:00");
  EXPECT_EQ(town.Doing(), "at bakery");
  EXPECT_EQ(SetOffTime(town.simulation(), kBaker), At("09:45"));
  town.Run("09:45");
  EXPECT_EQ(town.Doing(), "walking to tavern");
}

TEST(Order, ThatIsOverIsForgottenOnceNoNpcStillHasItsPlan) {
  const Town town("07:00", {.others = {Resident("t:cook", "t:day")}});
  Simulation simulation = town.simulation().Copy();
  Serial serial = 0;
  const auto give_and_cancel = [&](const std::string& id, bool take) {
    const std::vector<Plan> plans = To("tavern", town);
    simulation.GiveOrder({.serial = ++serial, .npc_ids = {id}, .plans = plans});
    if (take) simulation.TakeControl(town.Find(id), /*allow_talks=*/false);
    simulation.Cancel(serial);
    return plans.front().act;
  };
  const auto bakers = give_and_cancel("t:baker", /*take=*/true);
  const auto cooks = give_and_cancel("t:cook", /*take=*/false);
  for (int i = 0; i < 1000; ++i) give_and_cancel("t:cook", /*take=*/false);
  EXPECT_FALSE(simulation.state().retained_acts.Keeps(cooks.get()));
  EXPECT_TRUE(simulation.state().retained_acts.Keeps(bakers.get()));
  EXPECT_EQ(simulation.npc(kBaker).act, bakers.get());
}

}  // namespace
}  // namespace belfry::sim
