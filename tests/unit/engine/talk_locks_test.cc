#include "engine/leases/talk_locks.h"

#include <gtest/gtest.h>

#include "unit/sim/support/talking_town.h"

namespace belfry::sim {
namespace {

using namespace std::chrono_literals;
using enum engine::TalkEnd;
using enum engine::TalkRefusal::Reason;

Bakery ForTwo() { return {.baker_fields = R"("max_talkers": 2)"}; }

TEST(Talk, FreezesTheWalkUntilTheLastTalkerLeaves) {
  TalkingTown town("11:00", ForTwo());
  town.Run("11:50");
  const std::string ann = town.Begin("ann");
  const std::string bob = town.Begin("bob");
  town.Release(ann);
  town.Run("11:52");
  EXPECT_EQ(town.Doing(), "talking");
  town.Release(bob);
  EXPECT_EQ(town.Doing(), "walking to square");
  EXPECT_EQ(town.Position(), TowardTheSquare(30));
}

TEST(Talk, ExpiresWithItsLease) {
  TalkingTown town("07:00");
  const std::string ann = town.Begin("ann");
  town.Wait(10s - 1ns);
  EXPECT_EQ(town.Doing(), "talking");
  town.Wait(1ns);
  EXPECT_EQ(town.Doing(), "at bakery");
  EXPECT_EQ(town.Renew(ann), kExpired);
}

TEST(Talk, GetsAWholeLeaseFromEachRenewal) {
  TalkingTown town("07:00");
  const std::string ann = town.Begin("ann");
  town.Wait(7s);
  EXPECT_EQ(town.Renew(ann), std::nullopt);
  town.Wait(9s);
  EXPECT_EQ(town.locks.live_count(), 1);
  town.Wait(1s);
  EXPECT_EQ(town.locks.live_count(), 0);
}

TEST(Talk, IsNotRevivedByARenewalThatComesBeforeTheExpiryIsNoticed) {
  TalkingTown town("07:00");
  const std::string ann = town.Begin("ann");
  town.real_now += 11s;
  EXPECT_EQ(town.Renew(ann), kExpired);
  EXPECT_EQ(town.Doing(), "at bakery");
}

TEST(Talk, IsRefusedBeyondMaxTalkersUntilTheFirstLeaseEnds) {
  TalkingTown town("07:00", ForTwo());
  town.Begin("ann");
  town.Wait(3s);
  town.Begin("bob");
  const engine::TalkRefusal refusal = town.Refused("cat");
  EXPECT_EQ(refusal.reason, kBusy);
  EXPECT_EQ(std::get<base::RealTime>(refusal.retry_at), town.real_now + 7s);

  town.Wait(7s);
  town.Begin("cat");
  ASSERT_EQ(town.locks.live_count(), 2);
  EXPECT_EQ(town.locks.Live()[0]->player, "bob");
  EXPECT_EQ(town.locks.Live()[1]->player, "cat");
}

TEST(Talk, IsNotEndedByAStaleOrUnknownToken) {
  TalkingTown town("07:00");
  const std::string stale = town.Begin("ann");
  town.Wait(10s);
  const std::string fresh = town.Begin("ann");
  town.Release(stale);
  EXPECT_EQ(town.locks.End("nonsense", kReleased, town.real_now), nullptr);
  EXPECT_EQ(town.locks.Renew("nonsense", town.real_now), nullptr);
  EXPECT_EQ(town.Renew(fresh), std::nullopt);
  EXPECT_EQ(town.Doing(), "talking");
}

TEST(Talk, RemembersTheFirstReasonForItsEnd) {
  TalkingTown town("07:00");
  const std::string ann = town.Begin("ann");
  town.locks.End(ann, kBroken, town.real_now);
  town.Release(ann);
  town.Wait(1h);
  EXPECT_EQ(town.Renew(ann), kBroken);
}

TEST(Talk, IsForgottenOnceVeryManyOthersHaveEnded) {
  TalkingTown town("07:00");
  const std::string first = town.Begin("ann", "hello");
  town.Release(first);
  for (int i = 0; i < 50'000; ++i) town.Release(town.Begin("bob"));
  town.Wait(1s);
  EXPECT_EQ(town.locks.Renew(first, town.real_now), nullptr);
  EXPECT_NE(town.Begin("ann", "hello"), first);
  EXPECT_EQ(town.locks.live_count(), 1);
}

TEST(Talk, IsGivenAgainForARepeatedRequestEvenOnceItHasEnded) {
  TalkingTown town("07:00");
  const std::string ann = town.Begin("ann", "hello");
  EXPECT_EQ(town.Begin("ann", "hello"), ann);
  town.Release(ann);
  EXPECT_EQ(town.Begin("ann", "hello"), ann);
  EXPECT_EQ(town.Doing(), "at bakery");
}

TEST(Talk, IsGivenAgainToItsHolderForARequestWithNoId) {
  TalkingTown town("07:00");
  const std::string ann = town.Begin("ann");
  EXPECT_EQ(town.Begin("ann"), ann);
}

TEST(Talk, IsNotGivenToAnotherPlayerWithTheSameRequestId) {
  TalkingTown town("07:00", ForTwo());
  const std::string ann = town.Begin("ann", "hello");
  EXPECT_NE(town.Begin("bob", "hello"), ann);
}

TEST(Talk, IsReplacedByItsHoldersNextRequestWithoutLettingTheNpcGo) {
  TalkingTown town("07:00");
  const std::string first = town.Begin("ann", "hello");
  const std::string second = town.Begin("ann", "hello again");
  EXPECT_EQ(town.Renew(first), kReplaced);
  EXPECT_EQ(town.Renew(second), std::nullopt);
  EXPECT_EQ(town.transitions().size(), 1);
}

TEST(Talk, OutlastsJumpsInBothDirections) {
  TalkingTown town("07:00");
  const std::string ann = town.Begin("ann");
  town.Set("03:00");
  town.Set("20:00");
  town.Run("20:01");
  EXPECT_EQ(town.Renew(ann), std::nullopt);
  EXPECT_EQ(town.Position(), kBakery);
  town.Release(ann);
  EXPECT_EQ(town.Doing(), "hurrying to tavern");
}

TEST(Talk, TurnsTheNpcToItsOldestTalkerAndThenBackToItsWay) {
  TalkingTown town("11:00", ForTwo());
  town.Run("11:50");
  const std::string north = town.Begin("ann", "", {30'000, 800});
  const std::string south_west = town.Begin("bob", "", {29'500, -500});
  EXPECT_EQ(town.Faces(), 90);
  town.Release(north);
  EXPECT_EQ(town.Faces(), 225);
  EXPECT_EQ(town.TakeNoticed(Notice::kAppearance), std::vector{kBaker});
  town.Release(south_west);
  EXPECT_EQ(town.Faces(), 0);
}

TEST(Talk, LeavesTheFacingAloneForATalkerOnTheSamePointOrInAnotherSpace) {
  const Bakery bakery{
      .entries = {Entry("06:00", "work", R"({"marker": "bakery", "facing_deg": 135})")}};
  for (const Point& at : {kBakery, Point{.x = 800, .space = 1}}) {
    TalkingTown town("07:00", bakery);
    town.Begin("ann", "", at);
    EXPECT_EQ(town.Faces(), 135);
  }
}

}  // namespace
}  // namespace belfry::sim
