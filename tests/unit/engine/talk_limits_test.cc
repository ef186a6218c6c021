// How long players may keep an NPC, under each talk policy.

#include <gtest/gtest.h>

#include "unit/sim/support/talking_town.h"

namespace belfry::sim {
namespace {

using namespace std::chrono_literals;
using enum engine::TalkEnd;
using enum engine::TalkRefusal::Reason;

constexpr char kServes[] = R"("talk": "serve")";
constexpr char kIsSilent[] = R"("talk": "none")";

// At the bakery from six and at the square from noon, with the same policy at both.
Bakery WhoAlways(std::string_view policy) {
  return {.entries = {Entry("06:00", "work", "bakery", policy),
                      Entry("12:00", "work", "square", policy)}};
}

TEST(Hold, EndsATalkAfterMaxTalkSecondsHoweverOftenItIsRenewed) {
  TalkingTown town("07:00", {.baker_fields = R"("max_talk_seconds": 30)"});
  const std::string ann = town.Begin("ann");
  town.Chat(29s);
  EXPECT_EQ(town.Renew(ann), std::nullopt);
  town.Chat(1s);
  EXPECT_EQ(town.Renew(ann), kTooLong);
  EXPECT_EQ(town.Doing(), "at bakery");
}

TEST(Hold, GivesAReplacementOnlyTheTimeThatWasLeft) {
  TalkingTown town("07:00");
  town.Begin("ann", "hello");
  town.Chat(100s);
  const std::string second = town.Begin("ann", "hello again");
  town.Chat(20s);
  EXPECT_EQ(town.Renew(second), kTooLong);
}

TEST(Hold, AllowsTalkAfterTalkWhileTheNpcHasNowhereToGo) {
  TalkingTown town("07:00", {.baker_fields = R"("max_talkers": 2)"});
  town.Begin("ann");
  town.Chat(100s);
  const std::string bob = town.Begin("bob");
  town.Chat(100s);
  EXPECT_EQ(town.Renew(bob), std::nullopt);
}

TEST(Hold, AddsUpTheTalksOfPlayersWhoTakeTurnsToKeepAWalker) {
  TalkingTown town("11:00");
  town.Run("11:50");
  const std::string ann = town.Begin("ann");
  town.Chat(70s);
  town.Release(ann);
  town.Wait(30s);  // Free to walk, so this does not count.
  const std::string bob = town.Begin("bob");
  town.Chat(49s);
  EXPECT_EQ(town.Renew(bob), std::nullopt);
  town.Chat(1s);
  EXPECT_EQ(town.Renew(bob), kTooLong);
  EXPECT_EQ(town.Doing(), "walking to square");
}

TEST(Hold, CountsTheNpcAsKeptFromWhenItShouldSetOff) {
  TalkingTown town("11:40", {.baker_fields = R"("max_talkers": 2)"});
  town.Begin("ann");
  town.Chat(60s);
  town.Run("11:45");
  town.Chat(50s);
  const std::string bob = town.Begin("bob");
  town.Chat(69s);
  EXPECT_EQ(town.Renew(bob), std::nullopt);
  town.Chat(1s);
  EXPECT_EQ(town.Renew(bob), kTooLong);
}

TEST(Hold, RefusesEveryoneUntilAnNpcThatWasKeptTooLongArrives) {
  TalkingTown town("11:00");
  town.Run("11:50");
  town.Begin("ann");
  town.Run("11:52");
  town.Chat(120s);
  town.Run("12:01:59.999");
  const engine::TalkRefusal refusal = town.Refused("bob");
  EXPECT_EQ(refusal.reason, kKeptTooLong);
  EXPECT_EQ(std::get<GameTime>(refusal.retry_at), At("12:02"));
  town.Run("12:02");
  town.Begin("bob");
  EXPECT_EQ(town.Doing(), "talking");
}

TEST(Hold, ForgetsThatTheNpcWasKeptOnceAJumpPlacesIt) {
  TalkingTown town("11:00");
  town.Run("11:50");
  town.Begin("ann");
  town.Chat(120s);
  town.Set("20:00");
  town.Begin("ann");
  EXPECT_EQ(town.Doing(), "talking");
}

TEST(Hold, AppliesOnTheWayWhateverThePlanSays) {
  for (const char* policy : {kIsSilent, kServes}) {
    TalkingTown town("11:00", WhoAlways(policy));
    town.Run("11:50");
    const std::string ann = town.Begin("ann");
    EXPECT_EQ(town.Refused("bob").reason, kBusy) << policy;
    town.Chat(120s);
    EXPECT_EQ(town.Renew(ann), kTooLong) << policy;
  }
}

TEST(NoTalk, IsRefusedUntilTheNpcSetsOff) {
  TalkingTown town("07:00", WhoAlways(kIsSilent));
  town.Run("08:00");
  const engine::TalkRefusal refusal = town.Refused("ann");
  EXPECT_EQ(refusal.reason, kDoesNotTalk);
  EXPECT_EQ(std::get<GameTime>(refusal.retry_at), At("11:45"));
  EXPECT_EQ(town.Doing(), "at bakery");
}

TEST(NoTalk, NamesATimeAtWhichATalkIsGranted) {
  TalkingTown town("07:00", {.entries = {Entry("06:00", "work", "bakery", kIsSilent),
                                         Entry("09:00", "sit", "bakery", kIsSilent),
                                         Entry("12:00", "visit", "square")}});
  EXPECT_EQ(base::FormatTime(std::get<GameTime>(town.Refused("ann").retry_at)), "d1 11:45");
}

TEST(Serve, TakesAnyNumberOfTalkersForAnyTime) {
  TalkingTown town("07:00", WhoAlways(kServes));
  for (int i = 0; i < 20; ++i) town.Begin("customer" + std::to_string(i));
  town.Chat(600s);
  EXPECT_EQ(town.locks.live_count(), 20);
}

TEST(Serve, StillLetsALeaseExpire) {
  TalkingTown town("07:00", WhoAlways(kServes));
  const std::string ann = town.Begin("ann");
  town.Wait(10s);
  EXPECT_EQ(town.Renew(ann), kExpired);
}

TEST(Serve, EndsEveryTalkAtClosingTimeAndLeavesOnTime) {
  TalkingTown town("11:00", WhoAlways(kServes));
  const std::string ann = town.Begin("ann");
  const std::string bob = town.Begin("bob");
  town.Run("11:44:59.999");
  EXPECT_EQ(town.locks.live_count(), 2);
  town.Run("11:45");
  EXPECT_EQ(town.Doing(), "walking to square");
  EXPECT_EQ(town.Renew(ann), kClosingTime);
  EXPECT_EQ(town.Renew(bob), kClosingTime);
}

TEST(Serve, GoesOnIntoAnEntryThatServesOnTheSameSpotButNotIntoAnyOther) {
  TalkingTown town("07:00", {.entries = {Entry("06:00", "work", "bakery", kServes),
                                         Entry("09:00", "chat", "bakery", kServes),
                                         Entry("12:00", "sit", "bakery")}});
  const std::string ann = town.Begin("ann");
  town.Run("11:59");
  EXPECT_EQ(town.Renew(ann), std::nullopt);
  EXPECT_EQ(town.npc().act->mode, Mode::kChat);
  town.Run("12:00");
  EXPECT_EQ(town.Renew(ann), kClosingTime);
  EXPECT_EQ(town.Doing(), "at bakery");
}

TEST(Serve, ClosesAMillisecondAfterAJumpOutOfOpeningHours) {
  TalkingTown town("07:00", WhoAlways(kServes));
  const std::string ann = town.Begin("ann");
  town.Set("10:00");
  town.Run("10:01");
  town.Set("15:00");
  EXPECT_EQ(town.Renew(ann), std::nullopt);
  town.Run("15:00:00.001");
  EXPECT_EQ(town.Renew(ann), kClosingTime);
  EXPECT_EQ(town.Doing(), "hurrying to square");
}

}  // namespace
}  // namespace belfry::sim
