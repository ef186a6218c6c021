#include <absl/strings/str_join.h>
#include <absl/strings/substitute.h>

#include "unit/shard/support/rig.h"

namespace belfry::test {
namespace {

using testing::ElementsAre;

// h:ann and `more` others work at a mill across a bridge that the flag "flood" closes.
std::string MillTown(int more = 0) {
  std::vector<std::string> documents = {R"(
    {"kind": "world", "id": "h:town", "flags": ["flood"], "walk_mm_per_minute": 6000},
    {"kind": "marker", "id": "home", "at_mm": [0, 0]},
    {"kind": "marker", "id": "west", "at_mm": [30000, 0]},
    {"kind": "marker", "id": "mill", "at_mm": [60000, 0]},
    {"kind": "road", "from": "home", "to": "west"},
    {"kind": "road", "from": "west", "to": "mill", "when": {"not_flags": ["flood"]}},
    {"kind": "npc", "id": "h:ann", "routine": "h:day"},
    {"kind": "routine", "id": "h:day", "home": "home", "entries": [
      {"at": "08:00", "plans": [{"mode": "work", "place": "mill"}]},
      {"at": "18:00", "plans": [{"mode": "home"}]}]})"};
  for (int i = 0; i < more; ++i) {
    documents.push_back(absl::Substitute(
        R"({"kind": "marker", "id": "hut$0", "at_mm": [$1, 9000]},
           {"kind": "road", "from": "hut$0", "to": "home"},
           {"kind": "npc", "id": "h:p$0", "routine": "h:day", "home": "hut$0"})",
        i, i * 1000));
  }
  return "[" + absl::StrJoin(documents, ",") + "]";
}

TEST(ClosedWays, AStrandedNpcIsAnEventAndStaysStrandedOverACrash) {
  Rig rig(MillTown());
  rig.RunTo("12:00");
  ASSERT_OK(rig.SetFlag("flood", true));
  EventClient& reader = rig.Read();
  const WatchClient& watcher = rig.Watch(Text{"area { everything {} }"});
  rig.RunTo("19:00");
  rig.Pass(1s);
  EXPECT_THAT(reader.TakeLines(), ElementsAre("d1 17:50 STRANDED h:ann"));
  EXPECT_EQ(reader.events.back().npc().to(), "home");
  EXPECT_EQ(watcher.npcs.begin()->second.activity().cut_off_from(), "home");

  rig.Crash();
  rig.Reopen();
  EXPECT_EQ(Doing(rig.Npc("h:ann")), "at mill");
  EXPECT_EQ(rig.Npc("h:ann").cut_off_from(), "home");
  ASSERT_OK(rig.SetFlag("flood", false));
  EXPECT_EQ(Doing(rig.Npc("h:ann")), "walking to home");
  EXPECT_EQ(rig.Npc("h:ann").cut_off_from(), "");
}

TEST(ClosedWays, AFlagWaitsForItsDetoursWhileTheClockRunsAndKeepsItsTurn) {
  Rig rig(MillTown(2500));
  rig.RunTo("07:00");
  ASSERT_OK(rig.SetClock(Text{"paused: false"}));
  const int64_t before = rig.Clock().time_ms();
  std::vector<std::string> answered;
  rig.shard().SetFlags(Text{"flags { name: 'flood' on: true }"},
                       [&](const auto&) { answered.emplace_back("flag"); });
  rig.shard().Direct<v1::RemoveNpcsResponse, v1::RemoveNpcsRequest>(
      Text{"npc_ids: 'h:p0'"}, [&](const auto&) { answered.emplace_back("removal"); });
  rig.Stall(100ms);
  EXPECT_GT(rig.Clock().time_ms(), before);  // A commit would hold the clock.
  rig.Settle();
  EXPECT_THAT(answered, ElementsAre("flag", "removal"));
}

}  // namespace
}  // namespace belfry::test
