#include <gmock/gmock.h>

#include "sim/lookahead.h"
#include "unit/sim/days/fixtures.h"

namespace belfry::sim::days {
namespace {

using testing::ElementsAre;

// He works from nine, and leaves the world by the square at six.
Bakery Pedlar() {
  return {.entries = {Entry("09:00", "work", "bakery"), Entry("18:00", "away", "square")}};
}

TEST(Away, BeginsOnArrivalAndEndsOnSettingOffFromThatSpot) {
  Town town("12:00", Pedlar());
  town.Run("17:59:59.999");
  EXPECT_FALSE(town.npc().away());
  EXPECT_EQ(TalkPolicyOf(town.npc()), TalkPolicy::kHold);
  town.Run("18:00");
  EXPECT_TRUE(town.npc().away());
  town.Run("d2 08:44:59.999");
  EXPECT_TRUE(town.npc().away());
  town.Run("d2 08:45");
  EXPECT_FALSE(town.npc().away());
  EXPECT_EQ(town.Position(), kSquare);
}

TEST(Away, RefusesTalksUntilTheNpcIsBack) {
  const Town town("20:00", Pedlar());
  EXPECT_EQ(TalkPolicyOf(town.npc()), TalkPolicy::kNone);
  EXPECT_EQ(NextTalkTime(town.simulation(), kBaker), At("d2 08:45"));
}

TEST(Away, WithNoPlaceIsAtHomeEvenIfThatIsClosed) {
  const Town town("20:00", {.marker_fields = {{"home", R"("when": {"flags": ["rain"]})"}},
                            .entries = {EntryOf("18:00", {R"({"mode": "away"})"})}});
  EXPECT_TRUE(town.npc().away());
  EXPECT_EQ(town.Position(), kHome);
}

TEST(Away, EndsWithATransitionWhenAnotherPlanIsOnTheSameSpot) {
  Town town("20:00",
            {.entries = {Entry("18:00", "away", "square"), Entry("23:00", "visit", "square")}});
  town.Run("23:00");
  EXPECT_FALSE(town.npc().away());
  EXPECT_THAT(town.TakeLog(), ElementsAre("d1 23:00 at square"));
}

TEST(Away, LastsForAllTheDaysOnWhichNoOtherPlanHolds) {
  Bakery pedlar = Pedlar();
  pedlar.entries[0] = EntryOf(
      "09:00",
      {PlanAt("work", "bakery", R"("when": {"weekdays": ["fri"]})"), PlanAt("away", "square")});
  Town town("12:00", pedlar);
  EXPECT_EQ(NextTalkTime(town.simulation(), kBaker), At("d5 08:45"));
  RunInSteps(town, "d5 08:00", 1h, [&] { EXPECT_TRUE(town.npc().away()); });
  town.Run("d5 09:00");
  EXPECT_EQ(town.Doing(), "at bakery");
}

TEST(Away, KeepsAnNpcFromARaidUntilItIsBack) {
  for (const Area& area : {Area(nav::Everything{}), Area(nav::Circle{kSquare, 5000}),
                           Area(nav::NamedNpcs{{"t:baker"}})}) {
    Town town("20:00", Pedlar());
    town.Start({.area = area, .until = kNever});
    town.Run("d2 08:44");
    EXPECT_TRUE(town.npc().away());
    town.Run("d2 08:45");
    EXPECT_EQ(town.Doing(), "hurrying to home");
  }
}

TEST(Away, EndsWhenTheGameTakesControlOrGivesAnOrder) {
  Town town("20:00", Pedlar());
  town.Take();
  EXPECT_FALSE(town.npc().away());
  town.LetGo();
  EXPECT_TRUE(town.npc().away());
  town.Give({.plans = {town.PlanTo(Mode::kVisit, "square")}});
  EXPECT_FALSE(town.npc().away());
}

TEST(Away, CanBeOrdered) {
  Town town("10:00");
  town.Give({.plans = {town.PlanTo(Mode::kAway, "tavern")}, .until = At("11:00")});
  town.Run("10:15");
  EXPECT_TRUE(town.npc().away());
  town.Run("11:00");
  EXPECT_EQ(town.Doing(), "walking to bakery");
}

TEST(Away, IsFoundByAJumpAndKeptOverARestart) {
  Town town("12:00", Pedlar());
  town.Set("d4 03:00");
  EXPECT_TRUE(town.npc().away());
  town.Restart();
  EXPECT_TRUE(town.npc().away());
}

TEST(Away, WaitsForATalkOnItsSpotToEnd) {
  Town town("12:00",
            {.entries = {Entry("09:00", "visit", "square"), Entry("18:00", "away", "square")}});
  town.Talk();
  town.Run("19:00");
  EXPECT_FALSE(town.npc().away());
  town.EndTalk();
  EXPECT_TRUE(town.npc().away());
}

TEST(Away, MakesAnNpcNobodysPartner) {
  const Town town("20:00",
                  With(Pedlar(), "t:cook",
                       {EntryOf("19:00", {PlanAt("chat", "square", R"("with": ["t:baker"])"),
                                          PlanAt("visit", "square", R"("with": ["t:baker"])")})}));
  EXPECT_EQ(town.npc(kCook).act->mode, Mode::kVisit);
  EXPECT_THAT(town.simulation().PartnersOf(kCook), testing::IsEmpty());
}

bool Has(const Town& town, std::string_view npc_id = "t:baker") {
  return town.simulation().roster().Find(npc_id).has_value();
}

TEST(TimedRemoval, EndsAtItsTimeWithTheNpcAtTheSpotOfItsEntryInForce) {
  Town town("07:00");
  town.Remove(kBaker, At("13:00"));
  EXPECT_EQ(town.simulation().ReturnOf("t:baker"), At("13:00"));
  town.Run("12:59:59.999");
  EXPECT_FALSE(Has(town));
  town.Run("13:00");
  EXPECT_EQ(town.Doing(town.Find("t:baker")), "at square");
  EXPECT_EQ(town.simulation().ReturnOf("t:baker"), std::nullopt);
}

TEST(TimedRemoval, EndsAtItsTimeInTheMiddleOfALongStep) {
  Town town("07:00");
  town.Remove(kBaker, At("13:00"));
  town.Run("13:50");
  EXPECT_EQ(town.Position(town.Find("t:baker")), TowardTheSquare(60));
}

TEST(TimedRemoval, EndsForGoodInAJumpPastItAndLastsLongerAfterAJumpBack) {
  Town town("07:00");
  town.Remove(kBaker, At("13:00"));
  town.Set("d0 13:30");
  town.Run("12:00");
  EXPECT_FALSE(Has(town));
  town.Set("20:00");
  EXPECT_EQ(town.Doing(town.Find("t:baker")), "at tavern");
  town.Set("08:00");
  EXPECT_TRUE(Has(town));
}

TEST(TimedRemoval, LastsOverARestartAndAReloadForASpawnedNpcToo) {
  Town town("07:00");
  town.Remove(town.Spawn("t:guest"), At("13:00"));
  town.Remove(kBaker, At("13:00"));
  town.Restart();
  town.Reload(Bakery().Documents());
  town.Run("12:59");
  EXPECT_FALSE(Has(town) || Has(town, "t:guest"));
  town.Run("13:00");
  EXPECT_EQ(town.Doing(town.Find("t:baker")), "at square");
  EXPECT_EQ(town.Doing(town.Find("t:guest")), "at square");
}

TEST(TimedRemoval, IsCalledOffByAnEarlierSpawn) {
  Town town("07:00");
  town.Remove(kBaker, At("13:00"));
  town.Remove(town.Spawn("t:baker"));
  town.Run("14:00");
  EXPECT_FALSE(Has(town));
}

TEST(TimedRemoval, CanBeGivenAnotherEndOrNone) {
  Town town("07:00", {.others = {Folk(1)}});
  town.Remove(0, At("13:00"));
  town.Remove(1, At("13:00"));
  town.simulation().SetReturn("t:baker", At("08:00"));
  town.simulation().SetReturn("t:folk_1", kNever);
  town.Run("08:00");
  EXPECT_TRUE(Has(town));
  town.Run("14:00");
  EXPECT_EQ(town.simulation().roster().by_id().size(), 1);
}

TEST(TimedRemoval, LeavesTheNpcInItsOrder) {
  Town town("07:00");
  town.Give({.plans = {town.PlanTo(Mode::kVisit, "tavern")}});
  town.Remove(kBaker, At("09:00"));
  town.Run("09:30");
  EXPECT_EQ(town.Doing(town.Find("t:baker")), "at tavern");
}

}  // namespace
}  // namespace belfry::sim::days
