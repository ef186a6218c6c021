#include <absl/strings/str_join.h>

#include <string>
#include <vector>

#include "unit/shard/support/market_town.h"

namespace belfry::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr char kNightHours[] = R"(, "from": "22:00", "until": "06:00")";

// At night the way to the tower is shut, and the watchman goes from the market to the gate.
std::string NightWatch(const std::string& hours = kNightHours) {
  return R"(, {"kind": "flag", "id": "night", "public": true)" + hours + R"(},
    {"kind": "flag", "id": "fair", "public": true},
    {"kind": "flag", "id": "plot", "from": "13:00", "until": "14:00"},
    {"kind": "marker", "id": "tower", "at_mm": [120000, 60000]},
    {"kind": "road", "from": "mill", "to": "tower", "when": {"not_flags": ["night"]}},
    {"kind": "npc", "id": "m:wat", "routine": "m:watching"},
    {"kind": "routine", "id": "m:watching", "home": "gate", "entries": [{"at": "08:00", "plans": [
      {"mode": "work", "place": "gate", "when": {"flags": ["night"]}},
      {"mode": "work", "place": "market"}]}]})";
}

class ClockFlags : public testing::Test {
 protected:
  absl::StatusOr<v1::SetFlagsResponse> Set(const std::string& request) {
    return rig.Await(rig.shard(), &api::Shard::SetFlags, request);
  }

  // "on scheduled overridden".
  std::string Night() {
    const v1::Flag flag = rig.shard().queries().ListFlags({})->flags(1);
    return absl::StrCat(flag.on() ? "on" : "off", flag.scheduled() ? " scheduled" : "",
                        flag.overridden() ? " overridden" : "");
  }

  // The lists that a watcher has been sent.
  static std::vector<std::string> PublicFlagsOf(const WatchClient& viewer) {
    std::vector<std::string> lists;
    for (const v1::WatchResponse& message : viewer.messages) {
      if (message.has_public_flags())
        lists.push_back(absl::StrJoin(message.public_flags().on(), " "));
    }
    return lists;
  }

  MarketRig rig{NightWatch()};
};

TEST_F(ClockFlags, AreListedWithWhatSetsThemAndWhoSeesThem) {
  const v1::ListFlagsResponse expected = Text{R"(
    flags { name: 'fair' is_public: true } flags { name: 'night' is_public: true scheduled: true }
    flags { name: 'plot' scheduled: true } flags { name: 'quest' on: true })"};
  ASSERT_OK(rig.SetFlag("quest", true));
  EXPECT_EQ(rig.shard().queries().ListFlags({})->DebugString(), expected.DebugString());
}

TEST_F(ClockFlags, AreEventsBeforeWhatTheyCauseAndAfterAJump) {
  rig.Reach("21:00");
  EventClient& reader = rig.Read();
  rig.Reach("22:30");
  rig.SetTime("d3 12:00");
  rig.Pass(1s);
  EXPECT_THAT(reader.TakeLines(),
              ElementsAre("d1 22:00 FLAG_ON night", "d1 22:00 SET_OFF m:wat",
                          "d1 22:10 ARRIVED m:wat", "d3 12:00 JUMPED", "d3 12:00 FLAG_OFF night"));
}

TEST_F(ClockFlags, AreReplayedAfterACrashWithTheWalksThatTheyCaused) {
  rig.Reach("22:04");
  rig.Crash();
  rig.Reopen();
  EXPECT_EQ(Night(), "on scheduled");
  EXPECT_EQ(Doing(rig.Npc("m:wat")), "walking to gate");
  EXPECT_EQ(Where(rig.Npc("m:wat")), "36000,0");
}

TEST_F(ClockFlags, AnOverrideToOffHoldsAcrossACrashUntilItIsReset) {
  EXPECT_TRUE(Set("flags { name: 'night' on: false }")->changed());
  EXPECT_FALSE(Set("flags { name: 'night' on: false }")->changed());
  rig.Reach("23:00");
  rig.Crash();
  rig.Reopen();
  EXPECT_EQ(Night(), "off scheduled overridden");
  EXPECT_EQ(Doing(rig.Npc("m:wat")), "at market");

  EXPECT_TRUE(Set("reset: 'night'")->changed());
  EXPECT_FALSE(Set("reset: 'night'")->changed());
  EXPECT_EQ(Doing(rig.Npc("m:wat")), "walking to gate");
  rig.Restart();
  EXPECT_EQ(Night(), "on scheduled");
}

TEST_F(ClockFlags, AnOverrideToTheClocksValueIsNoEventButOutlastsTheHoursAndAJump) {
  rig.Reach("23:00");
  EventClient& reader =
      rig.Read(Text{"filter { kinds: [EVENT_KIND_FLAG_ON, EVENT_KIND_FLAG_OFF] }"});
  ASSERT_OK(rig.SetFlag("night", true));
  rig.Reach("d2 07:00");
  rig.SetTime("d5 12:00");
  rig.Pass(1s);
  EXPECT_EQ(Night(), "on scheduled overridden");
  EXPECT_THAT(reader.TakeLines(), IsEmpty());
}

TEST_F(ClockFlags, AnOverrideOutlastsReloadsThatRemoveAndRestoreTheSchedule) {
  rig.Reach("23:00");
  for (const bool on : {false, true}) {
    const std::string value = on ? "on" : "off";
    ASSERT_OK(rig.SetFlag("night", on));
    ASSERT_OK(rig.Reload(MarketTown(NightWatch(""))));
    EXPECT_EQ(Night(), value);
    ASSERT_OK(rig.Reload(MarketTown(NightWatch())));
    EXPECT_EQ(Night(), value + " scheduled overridden");
  }
}

TEST_F(ClockFlags, AFlagThatWasTurnedOffFollowsAScheduleThatAReloadAdds) {
  rig.Reach("23:00");
  EventClient& reader =
      rig.Read(Text{"filter { kinds: [EVENT_KIND_FLAG_ON, EVENT_KIND_FLAG_OFF] }"});
  ASSERT_OK(rig.Reload(MarketTown(NightWatch(""))));
  EXPECT_FALSE(Set("flags { name: 'night' on: false }")->changed());
  ASSERT_OK(rig.Reload(MarketTown(NightWatch())));
  rig.Pass(1s);
  EXPECT_EQ(Night(), "on scheduled");
  EXPECT_THAT(reader.TakeLines(), ElementsAre("d1 23:00 FLAG_OFF night", "d1 23:00 FLAG_ON night"));
}

TEST_F(ClockFlags, AResetTurnsOffAFlagWithNoScheduleAndClearsADormantOne) {
  ASSERT_OK(Set("flags { name: 'quest' on: true } flags { name: 'night' on: false }"));
  EXPECT_THAT(rig.Reload(MarketTown(""))->warnings(), ElementsAre(HasSubstr("lies dormant")));
  ASSERT_OK(Set("reset: ['quest', 'night']"));
  EXPECT_FALSE(rig.shard().queries().ListFlags({})->flags(0).on());
  ASSERT_OK(rig.Reload(MarketTown(NightWatch())));
  EXPECT_EQ(Night(), "off scheduled");
}

TEST_F(ClockFlags, ABadResetIsRefusedWhole) {
  EXPECT_EQ(Set("flags { name: 'night' on: true } reset: 'night'").status().message(),
            "reset[0] is there twice");
  EXPECT_EQ(Set("flags { name: 'night' on: true } reset: 'nigth'").status().message(),
            R"(reset[0] "nigth" is no flag (did you mean "night"?))");
  EXPECT_EQ(ReasonOf(Set("").status()), "INVALID_FIELD");
  EXPECT_EQ(Night(), "off scheduled");
}

TEST_F(ClockFlags, RoutesAndWaysAtAnotherTimeForeseeThemUnlessTheyAreOverridden) {
  const auto is_open = [&](const std::string& request) {
    const bool open = rig.shard().ListWays(Text{request})->ways(0).open();
    const std::string ends = " from { marker: 'gate' } to { marker: 'tower' }";
    EXPECT_EQ(rig.shard().FindRoute(Text{request + ends})->waypoints().empty(), !open);
    return open;
  };
  const std::string tonight = absl::StrCat("time_ms: ", Ms("23:00"));
  EXPECT_TRUE(is_open(""));
  EXPECT_FALSE(is_open(tonight));
  EXPECT_FALSE(is_open(absl::StrCat("time_ms: ", Ms("02:00"))));
  EXPECT_TRUE(is_open(tonight + " flags { name: 'night' on: false }"));
  ASSERT_OK(rig.SetFlag("night", false));
  EXPECT_TRUE(is_open(tonight));
}

TEST_F(ClockFlags, AWatchIsToldOfPublicFlagsAndOfTheWaysThatTheyClose) {
  const WatchClient& early = rig.Watch(Text{"area { circle { radius_mm: 1 } }"});
  rig.Reach("22:00");
  EXPECT_TRUE(early.messages.back().ways_changed());
  ASSERT_OK(rig.SetFlag("fair", true));
  const WatchClient& late = rig.Watch(Text{"area { npcs { ids: 'm:nobody' } }"});
  EXPECT_TRUE(late.messages.front().has_public_flags());
  rig.SetTime("d4 12:00");
  ASSERT_OK(rig.Reload(MarketTown(Edited(NightWatch(), R"("fair", "public": true)", R"("fair")"))));
  rig.Pass(1s);
  EXPECT_THAT(PublicFlagsOf(early), ElementsAre("night", "fair night", "fair", ""));
  EXPECT_THAT(PublicFlagsOf(late), ElementsAre("fair night", "fair", ""));
}

TEST_F(ClockFlags, AFlagThatIsNotPublicSendsAWatchNothing) {
  rig.Reach("12:59");
  ASSERT_OK(rig.SetClock(Text{"paused: false"}));
  const WatchClient& viewer = rig.Watch(Text{"area { everything {} }"});
  ASSERT_OK(rig.SetFlag("quest", true));
  rig.Pass(2s);
  EXPECT_TRUE(rig.shard().queries().ListFlags({})->flags(2).on());
  EXPECT_EQ(viewer.messages.size(), 1);
  EXPECT_THAT(PublicFlagsOf(viewer), IsEmpty());
}

TEST_F(ClockFlags, ASceneForeseesThemAndFollowsAnOverride) {
  const SceneClient& client =
      rig.Follow(Text{"viewpoint { player_id: 'a' position { x_mm: 60000 } }"});
  EXPECT_EQ(client.scene.members(0).set_off_ms(), Ms("22:00"));
  ASSERT_OK(rig.SetFlag("night", false));
  rig.Pass(1s);
  EXPECT_FALSE(client.scene.members(0).has_set_off_ms());
  ASSERT_OK(Set("reset: 'night'"));
  rig.Reach("22:00");
  EXPECT_EQ(Doing(client.scene.members(0).npc().activity()), "walking to gate");
}

}  // namespace
}  // namespace belfry::test
