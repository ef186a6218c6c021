#include <set>

#include "unit/shard/support/rig.h"

namespace belfry::test {
namespace {

using testing::HasSubstr;

TEST(TalkCall, SaysWhereTheNpcStoppedAndWhenItShouldSetOff) {
  Rig rig;
  const v1::Talk talk = rig.Talk().value();
  EXPECT_EQ(talk.npc_position().x_mm(), 90'000);
  EXPECT_EQ(talk.set_off_ms(), Ms("11:45"));
  EXPECT_EQ(talk.lease_left_ms(), 10'000);
  EXPECT_EQ(talk.limit_left_ms(), 120'000);
  EXPECT_EQ(rig.Npc().facing_deg(), 270);
  EXPECT_FALSE(rig.Talk("v:hermit")->has_set_off_ms());
  EXPECT_FALSE(rig.Talk("v:grocer")->has_limit_left_ms());
}

TEST(TalkCall, ALeaseRunsOutInRealTimeWhileTheClockIsPaused) {
  Rig rig;
  rig.SetTime("11:50");
  const std::string token = rig.Talk()->token();
  rig.Pass(9950ms);
  EXPECT_EQ(rig.Npc().state(), v1::NPC_STATE_TALKING);
  rig.Pass(50ms);
  EXPECT_EQ(rig.Npc().state(), v1::NPC_STATE_WALKING);
  EXPECT_EQ(rig.Renew(token).end(), v1::TALK_END_EXPIRED);
  EXPECT_TRUE(rig.Talk().ok()) << "and that player can talk again";
}

TEST(TalkCall, ARefusalSaysWhyAndWhenToTryAgain) {
  Rig rig;
  const std::string token = rig.Talk()->token();
  rig.Pass(3s);
  const absl::Status busy = rig.Talk("v:miller", "bo").status();
  EXPECT_EQ(busy.code(), absl::StatusCode::kFailedPrecondition);
  EXPECT_EQ(ReasonOf(busy), "NPC_BUSY");
  EXPECT_THAT(std::string(busy.message()), HasSubstr("try again in 7 s"));

  rig.End(token);
  rig.SetTime("23:00");
  const absl::Status asleep = rig.Talk().status();
  EXPECT_EQ(ReasonOf(asleep), "NPC_DOES_NOT_TALK");
  EXPECT_THAT(std::string(asleep.message()), HasSubstr("try again at d2 07:45"));
}

TEST(TalkCall, AnNpcThatNeverTalksNamesNoTimeToTryAgain) {
  Rig rig(Village("", R"(, {"kind": "npc", "id": "v:statue", "routine": "v:posing"},
    {"kind": "routine", "id": "v:posing", "home": "well",
     "entries": [{"at": "06:00", "plans": [{"mode": "home", "talk": "none"}]}]})"));
  EXPECT_EQ(rig.Talk("v:statue").status().message(), "v:statue will not talk for at least a week");
}

TEST(TalkCall, AnNpcKeptTooLongWalksOffAndTakesNoTalkUntilItArrives) {
  Rig rig(Village(R"(, "max_talk_seconds": 4)"));
  rig.Pass(50s);
  const std::string token = rig.Talk()->token();
  rig.Pass(4s);
  EXPECT_EQ(rig.Renew(token).end(), v1::TALK_END_TOO_LONG);
  EXPECT_EQ(ReasonOf(rig.Talk("v:miller", "bo").status()), "NPC_KEPT_TOO_LONG");
  rig.Pass(10s);
  EXPECT_TRUE(rig.Talk("v:miller", "bo").ok());
}

TEST(TalkCall, TheHolderLearnsOfClosingTime) {
  Rig rig;
  rig.SetTime("17:44");
  const std::string token = rig.Talk("v:grocer")->token();
  rig.SetTime("17:46");
  EXPECT_EQ(rig.Renew(token).end(), v1::TALK_END_CLOSING_TIME);
}

TEST(TalkCall, AnAdminBreaksOneTalkAndItsStaleTokenEndsNoOther) {
  Rig rig;
  const std::string token = rig.Talk()->token();
  EXPECT_EQ(rig.shard().talks().Break(Text{"token: '" + token + "'"})->talk().end(),
            v1::TALK_END_BROKEN);
  ASSERT_TRUE(rig.Talk("v:miller", "bo").ok());
  EXPECT_EQ(rig.End(token).end(), v1::TALK_END_BROKEN);
  EXPECT_EQ(rig.Npc().state(), v1::NPC_STATE_TALKING);
}

TEST(TalkCall, ARetriedBreakSparesATalkBegunSince) {
  Rig rig;
  for (const char* npc : {"v:miller", "v:grocer"}) ASSERT_TRUE(rig.Talk(npc).ok());
  ASSERT_TRUE(rig.Talk("v:grocer", "bo").ok());
  const Text logout{"request_id: 'r' player_id: 'ann'"};
  EXPECT_EQ(rig.shard().talks().BreakAll(logout)->broken_count(), 2);
  ASSERT_TRUE(rig.Talk().ok());
  EXPECT_EQ(rig.shard().talks().BreakAll(logout)->broken_count(), 2);
  EXPECT_EQ(rig.shard().GetStatus().talk_count(), 2);
  EXPECT_EQ(
      ReasonOf(rig.shard().talks().BreakAll(Text{"request_id: 'r' player_id: 'bo'"}).status()),
      "REQUEST_ID_REUSED");
}

TEST(TalkCall, TheListComesInPagesAndCanBeFiltered) {
  Rig rig;
  ASSERT_TRUE(rig.Talk().ok());
  for (int i = 0; i < 25; ++i) ASSERT_TRUE(rig.Talk("v:grocer", std::to_string(i)).ok());
  v1::ListTalksRequest request = Text{"page_size: 10 npc_id: 'v:grocer'"};
  std::set<std::string> players;
  std::vector<int> sizes;
  do {
    const v1::ListTalksResponse page = rig.shard().talks().List(request).value();
    for (const v1::Talk& talk : page.talks()) players.insert(talk.player_id());
    sizes.push_back(page.talks_size());
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());
  EXPECT_THAT(sizes, testing::ElementsAre(10, 10, 5));
  EXPECT_EQ(players.size(), 25);
}

TEST(Lease, DoesNotRunWhileTheShardCannotTakeARenewal) {
  Rig rig;
  const std::string talk = rig.Talk()->token();
  const std::string control = rig.Take("v:grocer")->token();
  rig.Pass(9s);
  rig.Stall(1h);
  rig.Pass(50ms);
  EXPECT_EQ(rig.Renew(talk).end(), v1::TALK_END_UNSPECIFIED);
  EXPECT_EQ(rig.shard().GetStatus().control_count(), 1);
  rig.Pass(1s);
  EXPECT_EQ(rig.Report(control)->end(), v1::CONTROL_END_EXPIRED) << "what was left has run out";
}

}  // namespace
}  // namespace belfry::test
