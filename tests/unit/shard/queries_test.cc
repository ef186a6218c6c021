#include "unit/shard/support/rig.h"

namespace belfry::test {
namespace {

TEST(Map, ComesInPagesWithEachMarkersSpaceFacingAndData) {
  Rig rig;
  const v1::GetMapResponse first = rig.shard().queries().GetMap(Text{"page_size: 2"}).value();
  EXPECT_EQ(first.world_id(), "v:village");
  ASSERT_EQ(first.markers_size(), 2);
  EXPECT_EQ(first.markers(0).position().space(), "hill");

  const auto rest =
      rig.shard().queries().GetMap(Text{"page_token: '" + first.next_page_token() + "'"});
  ASSERT_EQ(rest->markers_size(), 3);
  EXPECT_EQ(rest->markers(0).facing_deg(), 90);
  EXPECT_EQ(rest->markers(0).data_json(), R"({"sails":4})");
  EXPECT_EQ(rest->next_page_token(), "");
}

TEST(OneNpc, HasItsWholeWalkAndItsPresentPosition) {
  Rig rig;
  rig.SetTime("11:50");
  const v1::Activity expected = Text{R"(
    state: NPC_STATE_WALKING driver: DRIVER_TIMETABLE mode: MODE_VISIT place: 'mill' to: 'well'
    position { x_mm: 120000 } talk: TALK_POLICY_HOLD demeanour: 'brisk'
    walk { start_ms: 42300000 start { x_mm: 90000 }
           duration_ms: 900000 dx_mm: 90000 dy_mm: 0 })"};
  EXPECT_EQ(rig.Npc().DebugString(), expected.DebugString());
}

TEST(NpcList, CanBeFilteredByStateAndPlace) {
  Rig rig;
  rig.SetTime("11:50");
  const auto only = [&](const char* filter) {
    const v1::ListNpcsResponse list = rig.shard().queries().ListNpcs(Text{filter}).value();
    return list.npcs_size() == 1 ? list.npcs(0).id() : "not one";
  };
  EXPECT_EQ(only("state: NPC_STATE_WALKING"), "v:miller");
  EXPECT_EQ(only("place: 'shop'"), "v:grocer");
}

TEST(NpcList, APageStaysSmallWhenNpcsHaveMuchData) {
  Rig rig(Village("", Millers(400, 16'000)));
  EXPECT_LT(rig.shard().queries().ListNpcs({})->ByteSizeLong(), 1 << 20);
  EXPECT_EQ(rig.Everyone().size(), 403);
}

TEST(Status, CountsStatesTalksWatchersAndStarts) {
  Rig rig;
  rig.Reopen();
  rig.SetTime("11:50");
  ASSERT_TRUE(rig.Talk("v:grocer").ok());
  rig.Watch(Text{"area { everything {} }"});
  v1::GetStatusResponse status = rig.shard().GetStatus();
  status.clear_clock();
  status.clear_version();
  EXPECT_EQ(status.ShortDebugString(),
            "world_id: \"v:village\" epoch: 2 uptime_ms: 50 npc_count: 3 at_place_count: 1 "
            "walking_count: 1 talking_count: 1 talk_count: 1 watcher_count: 1 "
            R"(date { season: "core:spring" day: 1 weekday: "mon" } event_count: 3)");
}

TEST(OneNpc, HasHeightsUpToItsLastSlopeAndASpaceForEachDoor) {
  Rig rig(
      Edited(Hamlet(), R"("corner", "at_mm": [60000, 0])", R"("corner", "at_mm": [60000, 0, 9])"));
  ASSERT_OK(rig.SetFlag("rain", true));
  rig.RunTo("11:50");
  const v1::Walk walk = rig.Npc("h:ann").walk();
  EXPECT_THAT(walk.dy_mm(), testing::ElementsAre(30'000, 0, 60'000, 0, -60'000));
  EXPECT_THAT(walk.dz_mm(), testing::ElementsAre(0, 9, -9));
  ASSERT_EQ(walk.doors_size(), 1);
  EXPECT_EQ(walk.doors(0).ShortDebugString(), R"(leg: 4 space: "inn")");
  EXPECT_EQ(walk.duration_ms(4), 0);
}

}  // namespace
}  // namespace belfry::test
