#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <csignal>

#include "system/game.h"

namespace belfry::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;

class Sdk : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_TRUE(game.UntilLive());
    game.heard.clear();
  }

  std::unique_ptr<Talk> TalkTo(const std::string& npc, const std::string& player = "ann") const {
    return game.TalkTo(npc, player);
  }

  Json::Value Talks() const { return shard.Run({"talks", "--json"}).Json()["talks"]; }

  LiveShard shard{Village(), {"--paused", "--talk-lease-seconds", "2"}};
  Game game{shard.address()};
};

TEST_F(Sdk, AViewChangesOnlyInPollAndMergesWhatCameMeanwhile) {
  Game witness(shard.address());
  ASSERT_TRUE(game.Set({.time = At("11:50")}).ok());
  ASSERT_TRUE(game.Set({.time = At("12:10")}).ok());
  ASSERT_TRUE(witness.Until([&] { return witness.view->now() == At("12:10"); }));
  EXPECT_EQ(game.view->now(), At("11:00"));
  EXPECT_EQ(game.miller().place, "mill");
  EXPECT_EQ(game.miller().data_json, R"({"hat":true})");

  ASSERT_TRUE(game.Until([&] { return game.view->now() == At("12:10"); }));
  EXPECT_EQ(game.miller().place, "well");
}

TEST_F(Sdk, AViewFollowsTheLastOfManyMoves) {
  for (int y = 0; y <= 50_m; y += 100) game.view->Move(Circle{{0, y}, 1_m});
  EXPECT_TRUE(game.view->moving());
  ASSERT_TRUE(game.Until([&] { return !game.view->moving(); }));
  ASSERT_EQ(game.view->npcs().size(), 1);
  EXPECT_EQ(game.view->npcs()[0].id, "v:grocer");
  EXPECT_EQ(game.view->Find("v:grocer"), game.view->npcs().data());
  EXPECT_EQ(game.view->Find("v:miller"), nullptr);
}

TEST_F(Sdk, ARefusedAreaIsReportedAndAMoveMendsIt) {
  game.view = game.client->Watch(NamedNpcs());
  ASSERT_TRUE(game.Until([&] { return game.view->error().has_value(); }));
  EXPECT_EQ(game.view->error().value_or(Error()).reason, "INVALID_FIELD");
  game.view->Move(NamedNpcs{{"v:hermit", "v:not_here_yet"}});
  ASSERT_TRUE(game.UntilLive());

  game.view->Move(Circle{{0, 0}, -1});
  ASSERT_TRUE(game.Until([&] { return game.view->error().has_value(); }));
  EXPECT_TRUE(game.view->live());
  EXPECT_THAT(game.heard, ElementsAre("v:hermit entered"));
}

TEST_F(Sdk, ATalkRenewsItselfAndEndsWhenDestroyed) {
  std::unique_ptr<Talk> talk = TalkTo("v:miller");
  const Result<TalkStart> start = talk->started().Wait();
  ASSERT_TRUE(start.ok());
  EXPECT_EQ(start->npc_position, (Point{90_m, 0}));
  EXPECT_EQ(start->set_off, At("11:45"));
  ASSERT_TRUE(Eventually([&] { return Talks()[0]["age_ms"].asInt() > 3000; }));
  EXPECT_TRUE(talk->active());

  const Pending<TalkEnd> ended = talk->ended();
  talk.reset();
  EXPECT_EQ(*ended.Wait(), TalkEnd::kReleased);
  EXPECT_EQ(Talks().size(), 0);
}

TEST_F(Sdk, ATalkDestroyedBeforeItBeginsIsEndedEvenIfItsClientGoesToo) {
  const Pending<TalkEnd> ended = [&] {
    const auto client = Client::Connect({.address = shard.address()});
    return client->BeginTalk({"v:miller", "ann", {90_m, 1_m}})->ended();
  }();
  ASSERT_TRUE(ended.ready());
  ASSERT_TRUE(ended.Wait().ok()) << ended.Wait().error().message;
  EXPECT_EQ(*ended.Wait(), TalkEnd::kReleased);
}

TEST_F(Sdk, ATalkThatWasDroppedNeverSpoilsTheNext) {
  for (int i = 0; i < 300; ++i) {
    TalkTo("v:miller", i % 2 == 0 ? "ann" : "bo").reset();
    const std::unique_ptr<Talk> next = TalkTo("v:miller", "ann");
    ASSERT_TRUE(next->started().Wait().ok()) << i;
    next->End();
    ASSERT_EQ(*next->ended().Wait(), TalkEnd::kReleased) << i;
  }
}

TEST_F(Sdk, TextThatIsNotUtf8IsRefusedByName) {
  for (const char* name : {"\xff", "a\xc3", "\xc0\x80", "\xed\xa0\x80", "\xf4\x90\x80\x80"}) {
    EXPECT_EQ(TalkTo("v:grocer", name)->started().Wait().error().message,
              "player_id must be UTF-8");
  }
  EXPECT_TRUE(TalkTo("v:grocer", "Zoë 鐘 🔔")->started().Wait().ok());
  game.view->Move(NamedNpcs{{"\xff"}});
  ASSERT_TRUE(game.Until([&] { return !game.view->moving(); }));
  EXPECT_EQ(game.view->error().value_or(Error()).message, "ids must be UTF-8");
}

TEST(SdkView, HasTheSameNpcsByACompactStream) {
  const LiveShard shard(Village("", Millers(1500)), {"--paused"});
  Game plain(shard.address());
  const auto client = Client::Connect({.address = shard.address(), .compact_views = true});
  const std::unique_ptr<View> compact = client->Watch(Everything());
  for (const char* time : {"07:50", "08:30"}) {
    ASSERT_TRUE(plain.Set({.time = At(time)}).ok());
    ASSERT_TRUE(plain.Until([&] {
      compact->Poll();
      const auto is_same = [&](const Npc& npc) {
        const Npc* other = compact->Find(npc.id);
        return other != nullptr && other->name == npc.name && other->to == npc.to &&
               other->PositionAt(At(time)) == npc.PositionAt(At(time));
      };
      return plain.view->now() == At(time) && compact->now() == At(time) &&
             std::ranges::all_of(plain.view->npcs(), is_same);
    }));
    EXPECT_GT(compact->npcs().size(), 1500);
  }
}

TEST(SdkView, GetsAllOfALargeJumpInOnePoll) {
  const LiveShard shard(Village("", Millers(30'000)), {"--paused"});
  Game game(shard.address());
  ASSERT_TRUE(game.UntilLive());
  game.heard.clear();
  game.client->director().SetClock({.time = At("15:00")});
  ASSERT_TRUE(game.Until([&] { return !game.heard.empty(); }));
  EXPECT_EQ(game.heard.front(), "jumped");
  EXPECT_EQ(game.heard.size(), 30'002);
}

TEST_F(Sdk, ARefusedTalkSaysWhyAndWhenToTryAgain) {
  std::unique_ptr<Talk> first = TalkTo("v:miller");
  ASSERT_TRUE(first->started().Wait().ok());
  const std::unique_ptr<Talk> second = TalkTo("v:miller", "bo");
  const Error busy = second->started().Wait().error();
  EXPECT_FALSE(second->active());
  EXPECT_EQ(busy.code, ErrorCode::kRefused);
  EXPECT_EQ(busy.reason, "NPC_BUSY");
  EXPECT_GT(busy.retry_after, 0ms);

  first->End();
  ASSERT_TRUE(first->ended().Wait().ok());
  ASSERT_TRUE(game.Set({.time = Hour{23}}).ok());
  EXPECT_EQ(TalkTo("v:miller")->started().Wait().error().retry_at, At("d2 07:45"));
}

TEST_F(Sdk, ATalkLearnsWhyItEnded) {
  const std::unique_ptr<Talk> broken = TalkTo("v:miller");
  const std::unique_ptr<Talk> served = TalkTo("v:grocer");
  const std::unique_ptr<Talk> orphan = TalkTo("v:hermit");
  ASSERT_TRUE(Eventually([&] { return broken->active() && served->active() && orphan->active(); }));

  EXPECT_EQ(*game.client->director().BreakTalks({.npc_id = "v:miller"}).Wait(), 1);
  EXPECT_EQ(*broken->ended().Wait(), TalkEnd::kBroken);
  ASSERT_TRUE(game.Set({.time = At("17:50"), .step = Step::kRun}).ok());
  EXPECT_EQ(*served->ended().Wait(), TalkEnd::kClosingTime);
  shard.Stop(SIGKILL);
  EXPECT_EQ(*orphan->ended().Wait(), TalkEnd::kExpired);
}

TEST(SdkTalk, LearnsThatTheShardRestarted) {
  LiveShard shard(Village(), {"--talk-lease-seconds", "100"});
  const auto talk = Client::Connect({.address = shard.address()})
                        ->BeginTalk({"v:hermit", "ann", {90_m, 0, 0, "hill"}});
  ASSERT_TRUE(talk->started().Wait().ok());
  shard.Stop(SIGKILL);
  shard.Start();
  EXPECT_EQ(*talk->ended().Wait(), TalkEnd::kShardRestarted);
}

TEST_F(Sdk, NoCallWaitsForAShardThatIsFrozen) {
  std::unique_ptr<Talk> talk = TalkTo("v:miller");
  ASSERT_TRUE(talk->started().Wait().ok());
  shard.program().Signal(SIGSTOP);
  ASSERT_TRUE(Eventually([&] {
    return ReadFile("/proc/" + std::to_string(shard.program().pid()) + "/status").find("stopped") !=
           std::string::npos;
  }));
  const auto patient =
      Client::Connect({.address = shard.address(), .retry_for = 1h, .timeout = 1h});
  const Pending<Map> map = patient->GetMap();
  const Pending<ClockSet> set = patient->director().SetClock({.time = 1h});
  patient->Watch(Everything())->Poll();
  patient->BeginTalk({"v:grocer", "bo", {0, 50_m}}).reset();
  talk.reset();
  EXPECT_FALSE(map.ready() || set.ready());

  shard.program().Signal(SIGCONT);
  EXPECT_EQ(map.Wait()->markers.size(), 5);
  EXPECT_EQ(set.Wait()->clock.time, At("12:00"));
}

TEST_F(Sdk, ACallWaitsOutARestartButNotForEver) {
  shard.Stop(SIGTERM);
  const auto hasty = Client::Connect({.address = shard.address(), .retry_for = 200ms});
  const Error error = hasty->GetClock().Wait().error();
  EXPECT_EQ(error.code, ErrorCode::kUnavailable);
  EXPECT_THAT(error.message, HasSubstr("no answer from the shard at " + shard.address()));

  const auto patient = Client::Connect({.address = shard.address(), .retry_for = 1min});
  const Pending<ClockSet> skip = patient->director().SetClock({.time = 8h});
  shard.Start();
  EXPECT_TRUE(skip.Wait()->jumped);
  EXPECT_EQ(patient->GetClock().Wait()->time, At("19:00"));
}

TEST_F(Sdk, TheClockCanFollowTheGame) {
  ASSERT_TRUE(game.Until([&] {
    game.client->director().FollowClock(Hour{23}, 0);
    return game.view->now() == At("23:00");
  }));
  EXPECT_TRUE(game.view->clock().following);
  EXPECT_THAT(game.heard, ElementsAre("jumped", "v:grocer at_place", "v:miller at_place"));
}

TEST(SdkMap, ComesWholeHoweverManyPagesItTakes) {
  std::string markers;
  for (int i = 0; i < 2500; ++i) {
    absl::StrAppend(&markers, R"(, {"kind": "marker", "at_mm": [1, 2], "id": "m)", i, R"("})");
  }
  const LiveShard shard(Village("", markers));
  const auto client = Client::Connect({.address = shard.address()});
  EXPECT_EQ(client->GetMap().Wait()->markers.size(), 2505);
}

}  // namespace
}  // namespace belfry::test
