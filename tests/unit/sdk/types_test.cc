#include "belfry/types.h"

#include <absl/strings/ascii.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>
#include <regex>

#include "content/model/calendar.h"
#include "nav/geometry.h"
#include "support/scratch_folder.h"
#include "support/village.h"
#include "wire.h"

namespace belfry {
namespace {

using namespace std::chrono_literals;

TEST(PositionAt, AgreesWithTheShardToTheMillimetre) {
  std::mt19937_64 random(11);
  const auto coordinate = [&] {
    return static_cast<int32_t>(random() % 1'000'000'001) - 500'000'000;
  };
  for (int i = 0; i < 20'000; ++i) {
    const base::Point from{coordinate(), coordinate(), coordinate()};
    const base::Point to{coordinate(), coordinate(), coordinate()};
    const GameDuration total(1 + random() % (uint64_t{2} << i % 43));
    const GameDuration elapsed(random() % (total.count() + 1));
    const GameTime start(-5h);
    const Npc npc{.walk = {{{from.x, from.y, from.z}, start}, {{to.x, to.y, to.z}, start + total}}};
    const base::Point expected = nav::Between(from, to, elapsed, total);
    ASSERT_EQ(npc.PositionAt(start + elapsed), (Point{expected.x, expected.y, expected.z})) << i;
  }
}

TEST(PositionAt, FollowsEachLegAndWaitsAtBothEnds) {
  const Npc npc{
      .walk = {{{0, 0}, GameTime(10s)}, {{100, 0}, GameTime(20s)}, {{100, 50}, GameTime(30s)}}};
  EXPECT_EQ(npc.PositionAt(GameTime(0s)), (Point{0, 0}));
  EXPECT_EQ(npc.PositionAt(GameTime(26s)), (Point{100, 30}));
  EXPECT_EQ(npc.PositionAt(GameTime(99s)), (Point{100, 50}));
}

const Npc kThroughADoor{.facing_deg = 7,
                        .walk = {{{0, 0}, GameTime(10s)},
                                 {{0, 100}, GameTime(20s)},
                                 {{500, 500, 0, "inn"}, GameTime(20s)},
                                 {{400, 500, 0, "inn"}, GameTime(30s)},
                                 {{400, 500, 90, "inn"}, GameTime(40s)}}};

TEST(PositionAt, ChangesSpaceInTheMillisecondOfTheDoor) {
  EXPECT_EQ(kThroughADoor.PositionAt(GameTime(19999ms)), (Point{0, 99}));
  EXPECT_EQ(kThroughADoor.PositionAt(GameTime(20s)), (Point{500, 500, 0, "inn"}));
  EXPECT_EQ(kThroughADoor.PositionAt(GameTime(25s)), (Point{450, 500, 0, "inn"}));
}

TEST(FacingAt, TurnsAtEachWaypointButNotForADoorOrALadder) {
  EXPECT_EQ(kThroughADoor.FacingAt(GameTime(0s)), 90);
  EXPECT_EQ(kThroughADoor.FacingAt(GameTime(19999ms)), 90);
  EXPECT_EQ(kThroughADoor.FacingAt(GameTime(20s)), 180);
  EXPECT_EQ(kThroughADoor.FacingAt(GameTime(35s)), 180);
  EXPECT_EQ(kThroughADoor.FacingAt(GameTime(99s)), 180);
  EXPECT_EQ(Npc{.facing_deg = 7}.FacingAt(GameTime(0s)), 7);
}

TEST(RoomAt, AgreesWithTheShardOnAndAroundEveryWall) {
  std::mt19937 random(1);
  const auto roll = [&] { return static_cast<int32_t>(random() % 9) - 4; };
  for (int outlines = 0; outlines < 300;) {
    content::Room of_shard;
    Room of_sdk;
    for (int corner = 0; corner < 6; ++corner) {
      const auto [x, y] = of_shard.outline.emplace_back(content::Corner{roll(), roll()});
      of_sdk.outline.push_back({x, y});
    }
    if (!content::OutlineProblem(of_shard.outline).empty()) continue;
    ++outlines;
    const content::Rooms rooms({of_shard});
    for (int i = 0; i < 121; ++i) {
      const int32_t x = i % 11 - 5;
      const int32_t y = i / 11 - 5;
      ASSERT_EQ(RoomAt({&of_sdk, 1}, {x, y}) != nullptr, rooms.At({x, y}) != nullptr) << outlines;
    }
  }
}

TEST(DateOf, AgreesWithTheShardInBothDirections) {
  const content::Calendar shards{{"a:dry", "a:wet", "a:cold"}, 5, {"one", "two", "three", "four"}};
  const Calendar ours{shards.seasons, shards.days_per_season, shards.weekdays};
  for (GameTime time(-2000h); time < GameTime(2000h); time += 12h) {
    const auto date = shards.DateOf(time);
    ASSERT_EQ(ours.DateOf(time),
              (Date{shards.seasons[date.season], date.day, shards.weekdays[date.weekday]}));
  }
  EXPECT_EQ(Calendar().DateOf(GameTime(99h)), Date());
}

TEST(HourOf, WrapsAtMidnightOnAnyDay) {
  EXPECT_EQ(HourOf(GameTime(54h + 30min)), 6.5);
  EXPECT_EQ(HourOf(GameTime(-1h)), 23);
}

template <typename Enum>
void ExpectSameNames(const google::protobuf::EnumDescriptor& wire, const std::string& prefix) {
  for (int number = 1; number < wire.value_count(); ++number) {
    EXPECT_EQ(prefix + absl::AsciiStrToUpper(std::string(NameOf(Enum{number}))),
              wire.FindValueByNumber(number)->name());
  }
  EXPECT_EQ(NameOf(Enum{wire.value_count()}), "unknown");
}

TEST(Enumerations, AreNumberedAsTheApisAre) {
  ExpectSameNames<State>(*v1::NpcState_descriptor(), "NPC_STATE_");
  ExpectSameNames<Driver>(*v1::Driver_descriptor(), "DRIVER_");
  ExpectSameNames<Mode>(*v1::Mode_descriptor(), "MODE_");
  ExpectSameNames<TalkPolicy>(*v1::TalkPolicy_descriptor(), "TALK_POLICY_");
  ExpectSameNames<Certainty>(*v1::Certainty_descriptor(), "CERTAINTY_");
  ExpectSameNames<TalkEnd>(*v1::TalkEnd_descriptor(), "TALK_END_");
  ExpectSameNames<ControlEnd>(*v1::ControlEnd_descriptor(), "CONTROL_END_");
  ExpectSameNames<EventKind>(*v1::EventKind_descriptor(), "EVENT_KIND_");
  ExpectSameNames<ProblemKind>(*v1::ProblemKind_descriptor(), "PROBLEM_KIND_");
  ExpectSameNames<Gap>(*v1::Gap_descriptor(), "GAP_");
}

TEST(Enumerations, AValueFromANewerShardIsUnknown) {
  v1::Npc npc;
  npc.mutable_activity()->set_mode(static_cast<v1::Mode>(99));
  EXPECT_EQ(FromWire(npc).mode, Mode::kUnknown);
}

TEST(Wire, ANewcomerIsSentWhole) {
  const Newcomer cy{"a:cy", "Cy", "a:day", {{{.days = {3}}, "a:fair"}}, "hut", 2, 1min,
                    500,    9s,   "1"};
  EXPECT_EQ(
      ToWire(cy).ShortDebugString(),
      R"(id: "a:cy" name: "Cy" routine: "a:day" variants { when { days: 3 } routine: "a:fair" } )"
      R"(home: "hut" max_talkers: 2 travel_ms: 60000 walk_mm_per_minute: 500 max_talk_ms: 9000 )"
      R"(data_json: "1")");
  EXPECT_EQ(ToWire(Newcomer{"a:cy"}).ShortDebugString(), R"(id: "a:cy")");
}

TEST(Wire, ARaidOnAnyAreaComesBackAsItWent) {
  for (const Area& area : {Area(Circle{{1, 2, 3, "inn"}, 4}), Area(Box{{1, 2}, {3, 4}}),
                           Area(NamedNpcs{{"a:cy"}}), Area(Everything())}) {
    const Raid raid{"wolves", area, Place{"gate", {1, 2, 3}, 4, 0}, 1h};
    EXPECT_EQ(FromWire(ToWire(raid)), raid);
  }
}

TEST(PublicHeaders, IncludeOnlyTheStandardLibraryAndEachOther) {
  const std::regex include("#include (.*)");
  int includes = 0;
  for (const auto& header :
       std::filesystem::directory_iterator(BELFRY_SOURCE_DIR "/client_sdk/include/belfry")) {
    const std::string text = test::ReadFile(header.path());
    for (std::sregex_iterator line(text.begin(), text.end(), include), end; line != end; ++line) {
      EXPECT_THAT(line->str(1), testing::MatchesRegex("<[a-z_]+>|\"belfry/[a-z_]+\\.h\""));
      ++includes;
    }
  }
  EXPECT_GT(includes, 0);
}

TEST(Walk, IsReadFromItsLegs) {
  const v1::Walk walk = test::Text{R"(
    start_ms: 1000 start { x_mm: 5 z_mm: 1 space: 'inn' }
    duration_ms: [10, 0, 20] dx_mm: [3, 100, -8] dy_mm: [0, 7, 0] dz_mm: [-1] doors { leg: 1 })"};
  EXPECT_THAT(FromWire(walk), testing::ElementsAre(Waypoint{{5, 0, 1, "inn"}, GameTime(1000ms)},
                                                   Waypoint{{8, 0, 0, "inn"}, GameTime(1010ms)},
                                                   Waypoint{{108, 7}, GameTime(1010ms)},
                                                   Waypoint{{100, 7}, GameTime(1030ms)}));
}

}  // namespace
}  // namespace belfry
