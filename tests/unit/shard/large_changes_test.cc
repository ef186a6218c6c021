// What other calls see while a change to many NPCs is under way, or the world lags.
#include <gmock/gmock.h>

#include "unit/shard/support/hamlet.h"
#include "unit/shard/support/rig.h"

namespace belfry::test {
namespace {

using testing::ElementsAre;

constexpr int kFolk = 400;

constexpr char kFolkDocument[] =
    R"(, {"kind": "crowd", "id": "h:folk", "count": 400, "routines": ["h:ann_day"]})";

// Every operation is staged, and pauses often.
class LargeChange : public testing::Test {
 protected:
  void SetUp() override {
    rig_.options.longest_step = {};
    ASSERT_OK(rig_.Open(Hamlet(kFolkDocument)));
    rig_.SetTime("13:30");
  }

  // The clock, the rain, the raids, and how many of the crowd do what.
  std::string Summary() {
    std::map<std::string, int> counts;
    for (const v1::Npc& npc : rig_.Everyone()) {
      if (npc.id().starts_with("h:folk")) ++counts[Doing(npc.activity())];
    }
    const api::QueryHandler& queries = rig_.shard().queries();
    return absl::StrCat(rig_.Clock().time_ms(), testing::PrintToString(counts),
                        queries.ListFlags({})->ShortDebugString(),
                        queries.ListRaids({})->raids_size(), " ",
                        rig_.shard().GetStatus().event_count());
  }

  // Calls are answered many times during `change`, and each sees all of it or none.
  void ExpectAtomic(const std::function<void()>& change) {
    const std::string before = Summary();
    std::vector<std::string> seen;
    rig_.between_tasks = [&] { seen.push_back(Summary()); };
    change();
    rig_.between_tasks = {};
    EXPECT_GT(std::ranges::count(seen, before), 20);
    seen.erase(std::ranges::unique(seen).begin(), seen.end());
    EXPECT_THAT(seen, ElementsAre(before, Summary()));
  }

  Rig rig_{std::nullopt};
};

TEST_F(LargeChange, IsSeenWholeOrNotAtAllByTheCallsAnsweredMeanwhile) {
  ExpectAtomic([&] { ASSERT_OK(rig_.SetFlag("rain", true)); });
  ExpectAtomic([&] { rig_.RunTo("15:00"); });
  ExpectAtomic([&] { rig_.SetTime("09:00"); });
  ExpectAtomic([&] { ASSERT_OK(rig_.Raid("id: 'r' duration_ms: 9000 area { everything {} }")); });
  rig_.SetTime("d2 09:00");
  ExpectAtomic([&] { ASSERT_OK(rig_.Reload(Edited(Hamlet(kFolkDocument), "08:00", "10:00"))); });
}

TEST_F(LargeChange, KeepsItsTurnAmongCommands) {
  std::vector<std::string> answered;
  rig_.shard().SetFlags(Text{"flags { name: 'rain' on: true }"},
                        [&](const auto&) { answered.emplace_back("flag"); });
  rig_.shard().Direct<v1::RemoveNpcsResponse, v1::RemoveNpcsRequest>(
      Text{"npc_ids: 'h:bo'"}, [&](const auto&) { answered.emplace_back("removal"); });
  rig_.Settle();
  EXPECT_THAT(answered, ElementsAre("flag", "removal"));
}

TEST_F(LargeChange, IsFinishedAndSavedByAStopThatComesMeanwhile) {
  rig_.shard().SetFlags(Text{"flags { name: 'rain' on: true }"}, [](const auto&) {});
  rig_.Restart();
  EXPECT_EQ(Doing(rig_.Npc("h:folk_7")), "walking to inn");
}

TEST_F(LargeChange, GivesARetriedReloadItsWholeReportAfterACrash) {
  const std::string edited = Edited(Hamlet(kFolkDocument), "12:00", "14:00");
  const auto first = rig_.Reload(edited, "request_id: 'edit'");
  ASSERT_OK(first);
  EXPECT_EQ(first->moved_count(), kFolk + 1);
  rig_.Reopen();
  EXPECT_EQ(rig_.Reload(edited, "request_id: 'edit'")->DebugString(), first->DebugString());
}

TEST_F(LargeChange, ThatTheClockMakesIsSeenWholeToo) {
  rig_.SetTime("18:49");
  ASSERT_OK(rig_.SetClock(Text{"paused: false"}));
  std::set<uint32_t> walking;
  rig_.between_tasks = [&] { walking.insert(rig_.shard().GetStatus().walking_count()); };
  rig_.Pass(2s);
  EXPECT_THAT(walking, ElementsAre(0, kFolk + 1));
  EXPECT_EQ(rig_.Clock().time_ms(), Ms("18:51"));
}

TEST(Lag, CostsACallNoCatchingUp) {
  Rig rig(std::nullopt);
  std::chrono::milliseconds work{0};
  // Each reading of the clock takes a millisecond, which stands for the work between them.
  rig.options.clocks.monotonic = [&] { return base::RealTime(work += 1ms); };
  ASSERT_OK(rig.Open(Hamlet()));
  ASSERT_OK(rig.SetClock(Text{"paused: true"}));
  rig.shard().FollowClock(Text{"sequence: 1 hour: 11 rate: 86400"}).IgnoreError();
  work += 1s;
  const int64_t reached = rig.Clock().time_ms();
  EXPECT_LT(reached, Ms("12:00"));
  EXPECT_EQ(rig.Clock().time_ms(), reached);

  int tasks = 0;
  rig.between_tasks = [&] {
    if (++tasks != 100) return;
    EXPECT_GT(rig.Clock().time_ms(), reached);
    rig.shard().SetClock(Text{"paused: true"}, [](const auto&) {});
  };
  rig.Settle();
  EXPECT_TRUE(rig.Clock().paused());
}

}  // namespace
}  // namespace belfry::test
