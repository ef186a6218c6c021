#include <gmock/gmock.h>

#include "sim/lookahead.h"
#include "unit/sim/days/fixtures.h"

namespace belfry::sim::days {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

// He is in the square, or in the tavern while the flag "night" is on.
Bakery NightOwl(std::string_view from = "22:00", std::string_view until = "06:00",
                std::string_view more = "") {
  return {.entries = {EntryOf("12:00", {PlanAt("sit", "tavern", R"("when": {"flags": ["night"]})"),
                                        PlanAt("visit", "square")})},
          .others = {Flag("night", from, until, more)}};
}

// Runs until `end`, and says when the flag "night" toggled.
std::vector<std::string> Toggles(Town& town, std::string_view end) {
  std::vector<std::string> lines;
  town.listeners.flag = [&](FlagIndex) {
    lines.push_back(base::FormatTime(town.now()) + (town.IsOn("night") ? " on" : " off"));
  };
  town.Run(end);
  town.listeners.flag = nullptr;
  return lines;
}

TEST(ClockFlag, IsOnFromItsFromUntilItsUntilAcrossMidnight) {
  Town town("12:00", NightOwl());
  EXPECT_THAT(Toggles(town, "d2 23:00"), ElementsAre("d1 22:00 on", "d2 06:00 off", "d2 22:00 on"));
}

TEST(ClockFlag, IsJudgedForTheDayOnWhichItStarts) {
  Town town("00:00", NightOwl("22:00", "06:00", R"("when": {"weekdays": ["tue"]})"));
  EXPECT_THAT(Toggles(town, "d9 23:00"), ElementsAre("d2 22:00 on", "d3 06:00 off", "d9 22:00 on"));
}

TEST(ClockFlag, ThatLastsAllDayStaysOnBetweenTwoDays) {
  Town town("00:00", NightOwl("08:00", "08:00", R"("when": {"weekdays": ["mon", "tue"]})"));
  EXPECT_THAT(Toggles(town, "d5 00:00"), ElementsAre("d1 08:00 on", "d3 08:00 off"));
}

TEST(ClockFlag, WithAChanceIsOnForWholeNightsOnThatShareOfDays) {
  const Bakery bakery = NightOwl("22:00", "06:00", R"("chance": 0.3)");
  Town run("12:00", bakery);
  Town jumped("12:00", bakery);
  int nights = 0;
  for (int day = 1; day <= 500; ++day) {
    run.Run(absl::StrFormat("d%d 23:00", day));
    jumped.Set(run.now() + 4h);
    ASSERT_EQ(jumped.IsOn("night"), run.IsOn("night")) << day;
    nights += run.IsOn("night") ? 1 : 0;
  }
  EXPECT_NEAR(nights, 150, 35);
}

TEST(ClockFlag, FollowsAFlagOfTheGameThatItsWhenNames) {
  Town town("23:00", NightOwl("22:00", "06:00", R"("when": {"flags": ["rain"]})"));
  EXPECT_FALSE(town.IsOn("night"));
  town.Toggle("rain");
  EXPECT_TRUE(town.IsOn("night"));
  EXPECT_EQ(town.Doing(), "walking to tavern");
  EXPECT_THAT(Toggles(town, "d2 07:00"), ElementsAre("d2 06:00 off"));
}

TEST(ClockFlag, IsNotForeseenAndIsNoCauseToHurry) {
  Town town("21:00", NightOwl());
  EXPECT_EQ(SetOffTime(town.simulation(), kBaker), At("22:00"));
  town.Run("d2 07:00");
  EXPECT_THAT(town.TakeLog(), ElementsAre("d1 22:00 walking to tavern", "d1 22:15 at tavern",
                                          "d2 06:00 walking to square", "d2 06:15 at square"));
}

TEST(ClockFlag, ChangesBeforeAnythingElseInItsMillisecond) {
  Bakery bakery = NightOwl("21:45");
  bakery.entries = {
      Entry("12:00", "work", "bakery"),
      EntryOf("22:00", {PlanAt("visit", "square", R"("when": {"not_flags": ["night"]})"),
                        PlanAt("sit", "tavern")})};
  Town town("21:00", bakery);
  town.Run("23:00");
  EXPECT_THAT(town.TakeLog(), ElementsAre("d1 21:45 walking to tavern", "d1 22:00 at tavern"));
}

TEST(ClockFlag, ThatShutsAWayMakesAWalkerTakeADetour) {
  Town town("11:00",
            {.world_fields = kSixMetresAMinute,
             .entries = {Entry("06:00", "home", "home"), Entry("12:00", "visit", "square")},
             .others = {Flag("night", "11:40", "13:00"), Road("home", "bakery"),
                        Road("bakery", "square", R"("when": {"not_flags": ["night"]})"),
                        Road("bakery", "tavern"), Road("tavern", "square")}});
  town.Run("11:55");
  EXPECT_THAT(town.TakeLog(),
              ElementsAre("d1 11:37:30 walking to square", "d1 11:40 walking to square"));
  EXPECT_LT(Distance(town.Position(), kTavern), 5);
}

TEST(ClockFlag, ThatChangesAtMidnightLeavesNoWalkerOnAWayThatTheDateCloses) {
  for (const char* flags : {R"("flags": ["night"], )", ""}) {
    const std::string when = absl::StrFormat(R"("when": {%s"weekdays": ["mon"]})", flags);
    const std::string by_night = R"("when": {"flags": ["night"]})";
    Town town("23:00",
              {.world_fields = kSixMetresAMinute,
               .entries = {EntryOf("06:00", {PlanAt("visit", "home", by_night)}, Until("23:57")),
                           Entry("24:30", "visit", "square")},
               .others = {Flag("night", "22:00", "24:00"), Road("home", "bakery"),
                          Road("bakery", "square", when), Road("bakery", "tavern"),
                          Road("tavern", "square")}});
    town.Run("d2 00:10");
    EXPECT_THAT(town.TakeLog(),
                ElementsAre("d1 23:57 walking to square", "d2 00:00 walking to square"))
        << when;
  }
}

TEST(ClockFlag, IsSetByAJumpBeforeAnyoneIsPlaced) {
  Town town("12:00", NightOwl());
  town.Set("d3 03:00");
  EXPECT_EQ(town.Doing(), "at tavern");
  town.Set("d2 21:59");
  EXPECT_EQ(town.Doing(), "at square");
  EXPECT_THAT(Toggles(town, "d2 23:00"), ElementsAre("d2 22:00 on"));
  EXPECT_EQ(Town("d0 05:59:59.999", NightOwl()).Doing(), "at tavern");
  EXPECT_EQ(Town("d0 06:00", NightOwl()).Doing(), "at square");
}

TEST(ClockFlag, KeepsTheGamesValueUntilItIsReset) {
  for (const bool on : {false, true}) {
    Town town(on ? "23:00" : "12:00", NightOwl());
    town.SetFlag("night", on);  // Which it is already.
    EXPECT_THAT(Toggles(town, "d3 12:00"), IsEmpty());
    town.Restart();
    town.Set(on ? "d5 12:00" : "d5 23:00");
    EXPECT_EQ(town.IsOn("night"), on);
    town.SetFlag("night", std::nullopt);
    EXPECT_EQ(town.IsOn("night"), !on);
    EXPECT_EQ(town.Doing(), on ? "walking to square" : "walking to tavern");
    EXPECT_EQ(Toggles(town, "d6 07:00").back(), "d6 06:00 off");
  }
}

TEST(ClockFlag, ChangesAtItsTimeInTheReplayAfterACrash) {
  Town town("21:00", NightOwl());
  for (const char* time : {"22:05", "d2 03:00", "d2 06:05", "d3 22:10"}) {
    Town run("21:00", NightOwl());
    run.Run(time);
    const Simulation replayed = Replayed(town, time);
    EXPECT_EQ(replayed.npc(kBaker).state, run.npc().state) << time;
    EXPECT_EQ(replayed.PositionOf(kBaker), run.Position()) << time;
  }
}

TEST(ClockFlag, GoesOnChangingAfterARestart) {
  Town town("23:00", NightOwl());
  town.Restart();
  EXPECT_EQ(town.Doing(), "at tavern");
  EXPECT_THAT(Toggles(town, "d2 07:00"), ElementsAre("d2 06:00 off"));
}

TEST(ClockFlag, TakesItsNewHoursFromAReload) {
  Town town("21:00", NightOwl());
  town.Reload(NightOwl("20:00", "21:30").Documents());
  EXPECT_EQ(town.Doing(), "walking to tavern");
  EXPECT_THAT(Toggles(town, "23:00"), ElementsAre("d1 21:30 off"));
}

}  // namespace
}  // namespace belfry::sim::days
