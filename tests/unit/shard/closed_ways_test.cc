
#include "unit/shard/support/rig.h"

namespace belfry::test {
namespace {

using testing::ElementsAre;

// h:ann works at a mill across a bridge that the flag "flood" closes.
constexpr char kMillTown[] = R"([
    {"kind": "world", "id": "h:town", "flags": ["flood"], "walk_mm_per_minute": 6000},
    {"kind": "marker", "id": "home", "at_mm": [0, 0]},
    {"kind": "marker", "id": "west", "at_mm": [30000, 0]},
    {"kind": "marker", "id": "mill", "at_mm": [60000, 0]},
    {"kind": "road", "from": "home", "to": "west"},
    {"kind": "road", "from": "west", "to": "mill", "when": {"not_flags": ["flood"]}},
    {"kind": "npc", "id": "h:ann", "routine": "h:day"},
    {"kind": "routine", "id": "h:day", "home": "home", "entries": [
      {"at": "08:00", "plans": [{"mode": "work", "place": "mill"}]},
      {"at": "18:00", "plans": [{"mode": "home"}]}]}])";

TEST(ClosedWays, AStrandedNpcIsAnEventAndStaysStrandedOverACrash) {
  Rig rig(kMillTown);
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

}  // namespace
}  // namespace belfry::test
