// How a follower joins and leaves its leader, and what talks and failures do to them.

#include <gmock/gmock.h>

#include "unit/sim/days/couple.h"

namespace belfry::sim::days {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::IsEmpty;

TEST(Joining, IsAtTheEntrysStartWhereTheLeadersTimetableHasIt) {
  Town town("08:00", CookWho({EntryOf("10:00", {FollowPlan("t:baker", 0, -3000)})}));
  town.Run("11:00");
  EXPECT_THAT(town.TakeLog(kCook), ElementsAre("d1 09:53 walking to bakery", "d1 10:00 at bakery"));
}

TEST(Joining, WithTheSameStartAsTheLeaderIsAtItsGoal) {
  Town town("08:00", CookWho({EntryOf("12:00", {FollowPlan("t:baker")})}));
  town.Run("11:59");
  EXPECT_EQ(town.Doing(kCook), "walking to square");
  town.Run("12:00");
  EXPECT_EQ(town.Doing(kCook), "at square");
  EXPECT_EQ(town.Position(kCook), TowardTheSquare(89));
}

TEST(Joining, WithTheSameStartAndFromTheSamePlaceIsAWalkTogether) {
  Town town("11:00", CookWho({Entry("06:00", "work", "bakery"),
                              EntryOf("12:00", {FollowPlan("t:baker", 0, 1000)})}));
  town.Run("11:50");
  EXPECT_LT(Distance(town.Position(kCook), {30'000, 1000}), 50);
  town.Talk();
  EXPECT_THAT(States(town), Each("talking"));
}

TEST(Joining, GoesToWhereALeaderUnderOrdersReallyIs) {
  Town town("08:00", CookWho({EntryOf("10:00", {FollowPlan("t:baker")})}));
  town.Give({.plans = {town.PlanTo(Mode::kVisit, "tavern")}});
  town.Run("09:59");
  EXPECT_EQ(town.Doing(kCook), "hurrying to tavern");
  town.Run("10:15");
  EXPECT_EQ(town.Position(kCook), (Point{-1000, kTavern.y}));
}

TEST(Joining, LateHurriesToMeetALeaderThatDoesNotWait) {
  Town town("08:00", CookWho({EntryOf("11:00", {FollowPlan("t:baker")})}));
  town.Talk(kCook);
  town.Run("11:46");
  town.EndTalk(kCook);
  EXPECT_THAT(States(town), ElementsAre("walking", "hurrying"));
  town.Run("11:57");
  EXPECT_THAT(States(town), Each("walking"));
  EXPECT_LE(Gap(town), 4000);
  town.Run("12:00");
  EXPECT_EQ(town.Position(), kSquare);
}

TEST(Joining, ALeaderThatATalkHasStoppedOnItsWayIsWhereItStands) {
  Town town("08:00", CookWho({EntryOf("12:30", {FollowPlan("t:baker")})}));
  town.Run("11:50");
  town.Talk();
  town.Run("13:00");
  EXPECT_LE(Gap(town), 4000);
}

TEST(CompanyTalk, WithAnyMemberHoldsAllAndThenTheyHurryTogether) {
  for (const NpcIndex member : {kBaker, kCook, kDog}) {
    Town town("11:00", Procession());
    town.Run("11:50");
    const std::vector<Point> stopped = Positions(town.simulation());
    town.Talk(member);
    town.Run("11:58");
    EXPECT_THAT(States(town), Each("talking"));
    EXPECT_EQ(Positions(town.simulation()), stopped);
    town.EndTalk(member);
    EXPECT_THAT(States(town), Each("hurrying"));
    town.Run("12:03:01");
    EXPECT_THAT(States(town), Each("at_place"));
  }
}

TEST(CompanyTalk, HoldsAllUntilTheLastEnds) {
  Town town("11:00", Procession());
  town.Run("11:50");
  town.Talk(kBaker);
  town.Talk(kDog);
  town.EndTalk(kBaker);
  town.Run("11:52");
  EXPECT_THAT(States(town), Each("talking"));
  town.EndTalk(kDog);
  EXPECT_THAT(States(town), Each("walking"));
}

TEST(CompanyTalk, AtAPlaceHoldsOnlyThoseWhoWouldWalk) {
  Town town("11:00", Couple());
  town.Talk(kCook);
  town.Run("11:44");
  EXPECT_THAT(States(town), ElementsAre("at_place", "talking"));
  town.Run("11:55");
  EXPECT_THAT(States(town), Each("talking"));
  EXPECT_EQ(town.Position(), kBakery);
  town.EndTalk(kCook);
  EXPECT_THAT(States(town), Each("hurrying"));
}

TEST(CompanyTalk, HoldsOneThatWouldLeaveBecauseItsOwnLeaderHasGone) {
  Town town("11:00", Procession());
  town.Talk(kDog);
  town.Remove(kBaker);
  EXPECT_EQ(town.npc(kCook).state, State::kTalking);
  town.EndTalk(kDog);
  EXPECT_THAT(town.Doing(kCook), testing::EndsWith("to tavern"));
}

TEST(CompanyTalk, UnderServeHoldsNobody) {
  Bakery shop;
  shop.entries[0] = Entry("06:00", "work", "bakery", R"("talk": "serve")");
  Town town("11:00", Couple(-1000, 0, shop));
  town.Talk();
  town.Run("11:46");
  EXPECT_THAT(States(town), Each("walking"));
}

TEST(CompanyTalk, DoesNotStopALeaderUnderNeverAndTheFollowerCatchesUp) {
  Bakery ferry;
  ferry.entries[1] = Entry("12:00", "visit", "square", R"("talk": "never")");
  Town town("11:00", Couple(-1000, 0, ferry));
  town.Run("11:50");
  town.Talk(kCook);
  town.Run("11:52");
  town.EndTalk(kCook);
  EXPECT_THAT(States(town), ElementsAre("walking", "hurrying"));
  town.Run("11:56");
  EXPECT_THAT(States(town), Each("walking"));
  EXPECT_NEAR(Gap(town), 1000, 50);
}

TEST(CompanyTalk, DoesNotHoldALeaderThatARaidCatches) {
  Town town("11:00", Couple());
  town.Run("11:50");
  town.Talk(kCook);
  town.Start({.area = nav::NamedNpcs{{"t:baker"}}, .until = kNever});
  EXPECT_THAT(States(town), ElementsAre("hurrying", "talking"));
}

TEST(CompanyTalk, EndsForAllWhenTheOneWhoTalksIsRemovedOrTaken) {
  for (const bool removed : {false, true}) {
    Town town("11:00", Procession());
    town.Run("11:50");
    town.Talk(kDog);
    removed ? town.Remove(kDog) : town.Take(kDog);
    EXPECT_EQ(town.Doing(kBaker), "walking to square");
    EXPECT_EQ(town.Doing(kCook), "walking to square");
  }
}

TEST(CompanyTalk, HoldsNobodyAfterARestart) {
  Town town("11:00", Procession());
  town.Run("11:50");
  town.Talk(kCook);
  town.Run("11:58");
  town.Restart();
  EXPECT_THAT(States(town), Each("hurrying"));
}

TEST(Leaving, SkipsAWalkAfterWhichItWouldHaveToHurry) {
  Town town("11:00", CookWho({EntryOf("10:00", {FollowPlan("t:baker", 0, -3000)}),
                              Entry("12:05", "home", "home")}));
  town.Run("13:00");
  EXPECT_THAT(town.TakeLog(kCook), ElementsAre("d1 11:58 walking to home", "d1 12:05 at home"));
}

TEST(Leaving, IsFromTheLastSpotToWhichTheLeaderTakesItInTime) {
  Town town("11:00", CookWho({EntryOf("10:00", {FollowPlan("t:baker", -6000, 0)}),
                              Entry("13:00", "work", "bakery")}));
  town.Run("13:30");
  EXPECT_THAT(town.TakeLog(kCook), ElementsAre("d1 11:45 walking to square", "d1 12:00 at square",
                                               "d1 12:46 walking to bakery", "d1 13:00 at bakery"));
}

TEST(Leaving, ForTheLeadersGoalIsAWalkTogether) {
  Town town("11:00", CookWho({EntryOf("10:00", {FollowPlan("t:baker", 0, 1000)}),
                              Entry("12:00", "sit", "square")}));
  town.Run("11:50");
  EXPECT_LT(Distance(town.Position(kCook), {30'000, 1000}), 50);
  ExpectCompany(town, "12:01", 1000);
  EXPECT_EQ(town.Position(kCook), kSquare);
  EXPECT_EQ(town.npc(kCook).act->mode, Mode::kSit);
}

TEST(Leaving, AtAnUntilIsInTheMiddleOfAWalk) {
  Town town("11:00", CookWho({EntryOf("10:00", {FollowPlan("t:baker")}, Until("11:50")),
                              Entry("13:00", "work", "bakery")}));
  town.Run("11:50");
  EXPECT_EQ(town.Doing(kCook), "walking to bakery");
  EXPECT_LT(Distance(town.Position(kCook), TowardTheSquare(29)), 5);
  town.Talk();
  EXPECT_EQ(town.Doing(kCook), "walking to bakery");
}

TEST(Failing, WhenTheLeaderIsRemovedStopsTheWalkAndIsOverWhenItReturns) {
  Town town("11:00", Couple());
  town.Run("11:50");
  const Point stopped = town.Position(kCook);
  town.Remove(kBaker, At("12:30"));
  EXPECT_EQ(town.Doing(kCook), "walking to tavern");
  EXPECT_EQ(town.Position(kCook), stopped);
  EXPECT_EQ(town.simulation().LeaderOf(kCook), std::nullopt);
  town.Run("12:31");
  EXPECT_EQ(town.Doing(kCook), "walking to square");
  town.Run("13:00");
  EXPECT_EQ(town.Position(kCook), TowardTheSquare(89));
}

TEST(Failing, WhenTheLeaderGoesAwayIsAtTheGateAndIsOverWhenItComesBack) {
  Bakery pedlar;
  pedlar.entries[1] = Entry("12:00", "away", "square");
  Town town("11:00", Couple(-1000, 0, pedlar));
  town.Run("11:59");
  EXPECT_EQ(town.Doing(kCook), "walking to square");
  town.Run("12:00");
  EXPECT_EQ(town.Doing(kCook), "walking to tavern");
  EXPECT_EQ(Town("13:00", Couple(-1000, 0, pedlar)).Doing(kCook), "at tavern");
  town.Run("14:10");
  EXPECT_EQ(town.Position(kCook), (Point{-1000, 0}));
}

TEST(Failing, LeavesAFollowerAwayWithItsLeaderOverARestartInARaid) {
  const Bakery gone{
      .entries = {EntryOf("01:00", {FollowPlan("t:cook"), PlanAt("away", "square")})}};
  Town town("10:00", With(gone, "t:cook", {Entry("01:00", "away", "tavern")}));
  town.Start({.area = Area(nav::Everything{}), .until = kNever});
  town.Restart();
  EXPECT_TRUE(town.npc(kBaker).away());
  EXPECT_TRUE(town.npc(kCook).away());
}

TEST(Failing, WhenTheLeaderIsCutOffIsOverWhenTheWayOpens) {
  Bakery bakery = CookWho({EntryOf("13:00", {FollowPlan("t:baker"), PlanAt("sit", "tavern")})});
  bakery.entries = {Entry("06:00", "visit", "square")};
  bakery.others.insert(bakery.others.end(),
                       {Road("home", "bakery"), Road("bakery", "tavern"),
                        Road("bakery", "square", R"("when": {"not_flags": ["rain"]})")});
  Town town("12:00", bakery);
  town.Toggle("rain");
  town.Run("13:30");
  EXPECT_EQ(town.Doing(kCook), "at tavern");
  town.Toggle("rain");
  EXPECT_EQ(town.Doing(kCook), "walking to square");
}

TEST(Failing, IsOverWhenAnUnknownLeaderIsSpawned) {
  Town town("10:00", With({}, "t:cook", Following("t:guest")));
  EXPECT_EQ(town.Doing(kCook), "at tavern");
  town.Spawn("t:guest");
  EXPECT_EQ(town.Doing(kCook), "walking to bakery");
}

TEST(Failing, InTheMiddleOfAChainLeavesTheRestTogether) {
  Town town("10:00", Procession());
  town.Remove(kBaker);
  EXPECT_EQ(town.Doing(kDog), "walking to tavern");
  town.Run("10:30");
  EXPECT_EQ(town.Position(kDog), (Point{-1000, kTavern.y}));
}

TEST(Failing, BreaksALoopThatAnOrderMakes) {
  Town town("10:00", Procession());
  const Serial order =
      town.Give({.plans = {OrderToFollow("t:dog"), town.PlanTo(Mode::kVisit, "square")}});
  const auto expect_one_leads = [&] {
    const auto leads = [&](NpcIndex npc) { return !town.simulation().LeaderOf(npc); };
    EXPECT_EQ(std::ranges::count_if(std::array{kBaker, kCook, kDog}, leads), 1);
    town.TakeLog();
    town.simulation().RunTo(town.now() + 10min);
    EXPECT_THAT(town.activity_log(), IsEmpty());
  };
  town.Run("11:00");
  expect_one_leads();
  town.Restart();
  expect_one_leads();
  town.Set("d2 09:00");
  town.Run("d2 09:01");
  expect_one_leads();
  town.Cancel(order);
  town.Run("d2 11:00");
  EXPECT_EQ(town.Position(kDog), (Point{-2000, 0}));
}

TEST(Failing, GoesBackToTheEntryBeforeIfThatIsDueAgain) {
  Town town("09:00", CookWho({EntryOf("10:00", {FollowPlan("t:baker"), PlanAt("home", "home")}),
                              EntryOf("08:00", {PlanAt("visit", "home")})}));
  town.Run("09:55");
  ASSERT_EQ(town.Doing(kCook), "walking to bakery");
  town.Remove(kBaker);
  EXPECT_EQ(town.Doing(kCook), "walking to home");
  EXPECT_EQ(town.npc(kCook).act->mode, Mode::kVisit);
}

}  // namespace
}  // namespace belfry::sim::days
