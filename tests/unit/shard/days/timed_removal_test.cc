#include <string>

#include "unit/shard/support/market_town.h"

namespace belfry::test {
namespace {

using testing::ElementsAre;

constexpr char kMilling[] = R"(, {"kind": "routine", "id": "m:milling", "home": "gate", "entries": [
    {"at": "08:00", "plans": [{"mode": "work", "place": "mill"}]},
    {"at": "20:00", "plans": [{"mode": "home"}]}]})";
constexpr char kMiller[] =
    R"(, {"kind": "npc", "id": "m:miller", "name": "Mo", "routine": "m:milling"})";

// Each test runs for an NPC of the content and for a spawned one.
class TimedRemoval : public testing::TestWithParam<bool> {
 protected:
  TimedRemoval() {
    if (!GetParam()) return;
    EXPECT_EQ(rig.Spawn("id: 'm:miller' name: 'Mo' routine: 'm:milling'"), absl::OkStatus());
  }

  absl::StatusOr<v1::RemoveNpcsResponse> Remove(const std::string& more) {
    return rig.Direct<v1::RemoveNpcsResponse, v1::RemoveNpcsRequest>(
        Text{"npc_ids: 'm:miller' " + more});
  }
  absl::Status RemoveUntil(const std::string& time) {
    return Remove(absl::StrCat("until_ms: ", Ms(time))).status();
  }

  // "Mo at mill", or the error.
  std::string Miller() {
    const auto found = rig.shard().queries().GetNpc(Text{"npc_id: 'm:miller'"});
    if (!found.ok()) return std::string(found.status().message());
    return found->npc().name() + " " + Doing(found->npc().activity());
  }

  void CrashAndReopen() {
    rig.Crash();
    rig.Reopen();
  }

  std::string documents = std::string(kMilling) + (GetParam() ? "" : kMiller);
  MarketRig rig{documents};
};

INSTANTIATE_TEST_SUITE_P(, TimedRemoval, testing::Bool(),
                         [](const auto& info) { return info.param ? "Spawned" : "OfTheContent"; });

TEST_P(TimedRemoval, EndsOnTimeAndErrorsMeanwhileSayWhen) {
  EventClient& reader = rig.Read();
  const WatchClient& viewer = rig.Watch(Text{"area { npcs { ids: 'm:miller' } }"});
  EXPECT_EQ(Remove("duration_ms: 7200000")->until_ms(), Ms("14:00"));
  rig.Reach("13:59:59");
  EXPECT_EQ(Miller(), R"("m:miller" is removed until d1 14:00)");
  const absl::Status talk = rig.Talk("m:miller").status();
  EXPECT_EQ(ReasonOf(talk), "UNKNOWN_NPC");
  EXPECT_EQ(RetryAtOf(talk), absl::StrCat(Ms("14:00")));
  rig.Reach("15:00");
  EXPECT_EQ(Miller(), "Mo at mill");
  EXPECT_THAT(viewer.Ids(), ElementsAre("m:miller"));
  EXPECT_THAT(reader.TakeLines(),
              ElementsAre("d1 12:00 REMOVED m:miller", "d1 14:00 SPAWNED m:miller"));
}

TEST_P(TimedRemoval, OutlastsACrashAStopAndAReload) {
  ASSERT_OK(RemoveUntil("14:00"));
  CrashAndReopen();
  rig.Restart();
  ASSERT_OK(
      rig.Reload(MarketTown(documents + R"(, {"kind": "marker", "id": "a", "at_mm": [9, 9]})")));
  EXPECT_EQ(Miller(), R"("m:miller" is removed until d1 14:00)");
  rig.Reach("14:00");
  EXPECT_EQ(Miller(), "Mo at mill");
  CrashAndReopen();
  EXPECT_EQ(Miller(), "Mo at mill");
}

TEST_P(TimedRemoval, AJumpPastItEndsItForGoodAndOneBackMakesItLonger) {
  ASSERT_OK(RemoveUntil("14:00"));
  rig.SetTime("01:00");
  EXPECT_EQ(Miller(), R"("m:miller" is removed until d1 14:00)");
  rig.SetTime("d2 22:00");
  EXPECT_EQ(Miller(), "Mo at gate");
  rig.SetTime("12:00");
  CrashAndReopen();
  EXPECT_EQ(Miller(), "Mo at mill");
}

TEST_P(TimedRemoval, EndsDuringDowntime) {
  rig.options.downtime = engine::Downtime::kRun;
  for (const std::chrono::milliseconds downtime : {90s, 86'400s}) {  // The second is a jump.
    rig.SetTime("12:00");
    ASSERT_OK(RemoveUntil("13:00"));
    ASSERT_OK(rig.SetClock(Text{"paused: false"}));
    rig.Stop();
    rig.Stall(downtime);
    rig.Reopen();
    EXPECT_EQ(Miller(), "Mo at mill");
    rig.SetTime("12:00");
    CrashAndReopen();
    EXPECT_EQ(Miller(), "Mo at mill");
  }
}

TEST_P(TimedRemoval, ARetryGetsTheFirstTimeAndRemovesNobodyAgain) {
  const std::string request = "request_id: 'r' duration_ms: 3600000";
  ASSERT_OK(Remove(request));
  rig.Reach("12:30");
  EXPECT_EQ(Remove(request)->until_ms(), Ms("13:00"));
  rig.Reach("13:00");
  EXPECT_EQ(Remove(request)->until_ms(), Ms("13:00"));
  EXPECT_EQ(Miller(), "Mo at mill");
}

TEST_P(TimedRemoval, AnotherRemovalReplacesTheReturn) {
  ASSERT_OK(RemoveUntil("13:00"));
  ASSERT_OK(RemoveUntil("15:00"));
  rig.Reach("14:00");
  EXPECT_EQ(Miller(), R"("m:miller" is removed until d1 15:00)");
  EXPECT_FALSE(Remove("")->has_until_ms());
  rig.Reach("16:00");
  EXPECT_EQ(Miller(), R"(no NPC "m:miller")");
  CrashAndReopen();
  EXPECT_EQ(Miller(), R"(no NPC "m:miller")");
  EXPECT_EQ(ReasonOf(RemoveUntil("17:00")), "UNKNOWN_NPC");
}

TEST_P(TimedRemoval, ASpawnByIdAloneEndsItEarly) {
  ASSERT_OK(RemoveUntil("13:00"));
  ASSERT_OK(rig.Spawn("id: 'm:miller'"));
  EXPECT_EQ(Miller(), "Mo at mill");
  rig.Reach("14:00");
  EXPECT_EQ(rig.Everyone().size(), 1);
  CrashAndReopen();
  EXPECT_EQ(Miller(), "Mo at mill");
}

TEST_P(TimedRemoval, EndsEvenWhileTheContentCannotHaveTheNpc) {
  ASSERT_OK(RemoveUntil("13:00"));
  ASSERT_OK(rig.Reload(MarketTown("")));
  rig.Reach("14:00");
  EXPECT_EQ(Miller(), R"(no NPC "m:miller")");
  ASSERT_OK(rig.Reload(MarketTown(documents)));
  EXPECT_EQ(Miller(), "Mo at mill");
}

TEST_P(TimedRemoval, AnEndThatIsNotAheadIsRefused) {
  EXPECT_EQ(RemoveUntil("12:00").message(), "until_ms must be after d1 12:00");
  EXPECT_EQ(ReasonOf(Remove("duration_ms: 0").status()), "INVALID_FIELD");
  EXPECT_EQ(ReasonOf(Remove("duration_ms: 9223372036854775807").status()), "INVALID_FIELD");
  EXPECT_EQ(Miller(), "Mo at mill");
}

}  // namespace
}  // namespace belfry::test
