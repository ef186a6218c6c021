#include <gmock/gmock.h>

#include "sim/lookahead.h"
#include "sim/snapshot.h"
#include "unit/sim/support/river.h"
#include "unit/sim/support/town.h"

namespace belfry::sim {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::IsEmpty;

constexpr char kNotOnTuesday[] = R"("weekdays": ["mon", "wed", "thu", "fri", "sat", "sun"])";

Town ByTheRiver(std::string_view start, const River& river = {}) {
  return {Load(river.Documents()), At(start)};
}

void CloseBoth(Town& town) {
  town.Toggle("bridge_down");
  town.Toggle("flood");
}

TEST(ClosedWays, MoveTheSetOffTimeToThatOfTheDetour) {
  Town town = ByTheRiver("07:00");
  town.Toggle("bridge_down");
  town.Run("07:50:50");
  EXPECT_EQ(town.Position(), kFord);
  town.Run("09:00");
  EXPECT_THAT(town.TakeLog(), ElementsAre("d1 07:41:40 walking to mill", "d1 08:00 at mill"));
}

TEST(ClosedWays, TurnAWalkerAsideWhoHurriesNeitherAfterATalkNorAfterARestart) {
  Town town =
      ByTheRiver("07:00", {.world_fields = std::string(River::kSpeed) + R"("late_minutes": 1)"});
  town.Run("07:48");
  town.Toggle("bridge_down");
  EXPECT_EQ(town.Position(), (Point{18'000, 0}));
  EXPECT_EQ(town.npc().arrival, At("08:03:20"));
  town.Restart();
  EXPECT_EQ(town.npc().arrival, At("08:03:20"));
  town.Talk();
  town.Run("07:48:30");
  town.EndTalk();
  EXPECT_EQ(town.Doing(), "walking to mill");
  EXPECT_EQ(town.npc().arrival, At("08:03:50"));
}

TEST(ClosedWays, LeaveAHurryingNpcHurrying) {
  Town town = ByTheRiver("07:00");
  town.Give({.plans = {town.PlanTo(Mode::kWork, "mill")}, .hurry = true});
  town.Run("07:01");
  town.Toggle("bridge_down");
  EXPECT_EQ(town.Doing(), "hurrying to mill");
  EXPECT_EQ(town.npc().arrival, At("07:09:10"));
}

TEST(ClosedWays, KeepThePaceEvenWhereThereIsNoWalkingSpeed) {
  Town town = ByTheRiver("07:00", {.world_fields = ""});
  town.Run("07:48");
  town.Toggle("bridge_down");
  EXPECT_EQ(town.npc().arrival, At("08:03:20"));
}

TEST(ClosedWays, DoNotTouchAWalkerWhoIsOnOneOrDoesNotNeedIt) {
  Town town = ByTheRiver("07:00");
  town.Run("07:48");
  town.TakeLog();
  town.Toggle("flood");
  town.Run("07:52");
  town.Toggle("bridge_down");
  town.Run("09:00");
  EXPECT_THAT(town.TakeLog(), ElementsAre("d1 08:00 at mill"));
}

TEST(ClosedWays, ShortenAWalkWhenTheyOpen) {
  Town town = ByTheRiver("07:00");
  town.Toggle("bridge_down");
  town.Run("07:43");
  town.Toggle("bridge_down");
  EXPECT_EQ(town.npc().arrival, At("07:56:40"));
}

TEST(ClosedWays, SendAFrozenWalkOnByAnOpenRoute) {
  Town town = ByTheRiver("07:00");
  town.Run("07:48");
  town.Talk();
  town.Toggle("bridge_down");
  town.Run("07:50");
  town.EndTalk();
  town.Run("07:56:10");
  EXPECT_EQ(town.Doing(), "walking to mill");
  EXPECT_EQ(town.Position(), kFord);
}

TEST(ClosedWays, MakeAWalkerWithNoWayTakeHisNextPlan) {
  Town town = ByTheRiver("07:00");
  town.Toggle("flood");
  town.Run("07:48");
  town.Toggle("bridge_down");
  EXPECT_EQ(town.Position(), (Point{18'000, 0}));
  town.Run("08:00");
  EXPECT_EQ(town.Doing(), "at west");
}

TEST(ClosedWays, LeaveOneWhoIsCutOffAtWorkUntilHeIsStrandedThere) {
  Town town = ByTheRiver("12:00");
  CloseBoth(town);
  EXPECT_THAT(town.TakeLog(), IsEmpty());
  EXPECT_EQ(town.npc().act->mode, Mode::kWork);
  EXPECT_EQ(SetOffTime(town.simulation(), kBaker), std::nullopt);
  town.Run("20:00");
  EXPECT_THAT(town.TakeLog(), ElementsAre("d1 17:45 cut off from home"));
  EXPECT_EQ(town.npc().act->mode, Mode::kVisit);
  town.Restart();
  EXPECT_EQ(town.Doing(), "cut off from home");
  town.Run("d2 19:00");
  EXPECT_THAT(town.TakeLog(), ElementsAre("d2 07:45 at mill", "d2 17:45 cut off from home"));
  town.Toggle("flood");
  EXPECT_EQ(town.Doing(), "walking to home");
}

TEST(ClosedWays, StopAWalkerBetweenThemWhereHeIs) {
  Town town = ByTheRiver("12:00");
  town.Give({.plans = {town.PlanTo(Mode::kHome, "home")}});
  town.Run("12:02");
  CloseBoth(town);
  town.Run("22:00");
  EXPECT_EQ(town.Doing(), "cut off from home");
  EXPECT_EQ(town.Position(), (Point{78'000, 0}));
  town.Talk();
  EXPECT_FALSE(IsKept(town.simulation(), kBaker));
  town.Toggle("bridge_down");
  EXPECT_FALSE(town.npc().stranded);
  town.EndTalk();
  EXPECT_EQ(town.Doing(), "walking to home");
  EXPECT_EQ(town.npc().arrival, At("22:13"));
}

TEST(ClosedWays, LetOneWhoIsBeyondThemSetOffInTime) {
  Town town = ByTheRiver(
      "12:00", {.entries = {Entry("08:00", "work", "mill"), Entry("14:00", "visit", "east"),
                            Entry("18:00", "home", "home")}});
  CloseBoth(town);
  town.Run("15:00");
  EXPECT_THAT(town.TakeLog(), ElementsAre("d1 13:55 walking to east", "d1 14:00 at east"));
}

TEST(ClosedWays, LeaveAWalkerOnOrPastThemDueOverARestart) {
  for (const char* time : {"07:52", "07:56"}) {
    Town town = ByTheRiver("07:00");
    town.Run(time);
    CloseBoth(town);
    town.Restart();
    EXPECT_EQ(town.Doing(), "walking to mill") << time;
    EXPECT_EQ(town.npc().arrival, At("08:00")) << time;
  }
}

// The flag "flood" closes each of the three roads from home to the mill, and none beyond.
Town OnTheMarsh(std::string_view start, const std::vector<std::string>& entries) {
  const std::string dry = R"("when": {"not_flags": ["flood"]})";
  return {Load({R"({"kind": "world", "id": "t:town", "flags": ["flood"],
                    "walk_mm_per_minute": 6000})",
                Marker("home", {0, 0}), Marker("west", {30'000, 0}), Marker("east", {60'000, 0}),
                Marker("mill", {90'000, 0}), Marker("field", {690'000, 0}),
                Road("home", "west", dry), Road("west", "east", dry), Road("east", "mill", dry),
                Road("mill", "field"), Resident("t:baker", "t:day"), Routine("t:day", entries)}),
          At(start)};
}

const std::vector<std::string> kDayAtTheMill = {Entry("08:00", "work", "mill"),
                                                Entry("18:00", "home", "home")};

TEST(ClosedWays, ThatOpenAgainTurnOneWhoWasLeavingThem) {
  Town town = OnTheMarsh("07:00", kDayAtTheMill);
  town.Run("07:51");
  town.Toggle("flood");
  EXPECT_EQ(town.Doing(), "cut off from mill");
  town.Run("07:51:30");
  town.Toggle("flood");
  EXPECT_EQ(town.Doing(), "walking to mill");
  EXPECT_EQ(town.npc().arrival, At("08:01"));
}

TEST(ClosedWays, DoNotSendAWalkerBackOverThemToTheEntryThatHeHasLeft) {
  Town town = OnTheMarsh("09:00", {Entry("08:00", "work", "west"), Entry("12:00", "visit", "field"),
                                   Entry("18:00", "home", "home")});
  town.Run("10:14");
  town.Toggle("flood");
  town.Run("11:00");
  EXPECT_EQ(town.Position(), (Point{60'000, 0}));
  EXPECT_EQ(town.Doing(), "cut off from field");
}

TEST(ClosedWays, LetOneWhoIsStrandedSetOffInTimeFromWhereHeIs) {
  Town town = OnTheMarsh("13:00", {Entry("08:00", "work", "mill"), Entry("12:00", "work", "field"),
                                   Entry("18:00", "home", "home")});
  town.Toggle("flood");
  town.Run("d2 01:00");
  town.TakeLog();
  town.Run("d2 09:00");
  EXPECT_THAT(town.TakeLog(), ElementsAre("d2 06:20 walking to mill", "d2 08:00 at mill"));
}

TEST(ClosedWays, AreLeftAtTheNearerEndByOneWhoIsStrandedOnThem) {
  Town town = OnTheMarsh("07:00", kDayAtTheMill);
  town.Run("07:53");
  town.Toggle("flood");
  town.Run("07:54");
  town.Restart();
  town.Run("09:00");
  EXPECT_EQ(town.Position(), (Point{60'000, 0}));
  EXPECT_EQ(town.Doing(), "cut off from mill");
  EXPECT_EQ(town.npc().place.marker, town.MarkerNamed("home"));
  town.Toggle("flood");
  EXPECT_EQ(town.Doing(), "walking to mill");
}

TEST(ClosedWays, AreJudgedFromHomeForAJumpAndASpawn) {
  Town town = ByTheRiver("12:00");
  CloseBoth(town);
  town.Set("11:00");
  EXPECT_EQ(town.Doing(), "at west");
  EXPECT_EQ(town.Doing(town.Spawn("t:guest")), "at west");
}

TEST(ClosedWays, HoldForOrdersRaidsAndTheWayBackFromTheGame) {
  Town town = ByTheRiver("12:00");
  CloseBoth(town);
  const Serial order = town.Give({.plans = {town.PlanTo(Mode::kVisit, "west")}});
  EXPECT_EQ(town.Doing(), "cut off from west");
  town.Cancel(order);
  const Serial raid = town.Start({.area = nav::Everything(), .until = At("13:00")});
  EXPECT_EQ(town.Doing(), "cut off from home");
  town.Cancel(raid);
  town.Take();
  town.Move({10'000, 2'000});
  town.LetGo();
  EXPECT_EQ(town.Doing(), "walking to west");
}

TEST(ClosedWays, LeaveOutThePatrolStopsBehindThem) {
  Town town = ByTheRiver("07:00", {.entries = {EntryOf("08:00", {R"({"mode": "patrol",
      "places": ["home", "mill", "west"], "wait_minutes": 10})"}),
                                               Entry("18:00", "home", "home")}});
  CloseBoth(town);
  town.Run("08:30");
  EXPECT_THAT(town.TakeLog(),
              ElementsAre("d1 08:00 at home", "d1 08:10 walking to west", "d1 08:15 at west",
                          "d1 08:25 walking to home", "d1 08:30 at home"));
}

TEST(ClosedWays, FreeTheSeatOfOneWhoIsStranded) {
  Town town = ByTheRiver(
      "12:00", {.mill_fields = R"("seats": [{}])",
                .entries = {Entry("08:00", "sit", "mill"), Entry("18:00", "home", "home")}});
  CloseBoth(town);
  EXPECT_TRUE(town.simulation().seats().SeatOf(kBaker));
  town.Run("19:00");
  EXPECT_FALSE(town.simulation().seats().SeatOf(kBaker));
}

TEST(ClosedWays, ThatFollowTheCalendarTurnAWalkerAsideAtMidnightAlsoInAReplay) {
  Town town = ByTheRiver("23:00", {.bridge_when = kNotOnTuesday});
  Snapshot snapshot{.last_jump = kLongAgo};
  town.Run("23:57");
  town.Give({.plans = {town.PlanTo(Mode::kWork, "mill")}});
  snapshot.places = {PlaceToSave(town.simulation().state(), kBaker)};
  snapshot.extras[kBaker] = ExtrasToSave(town.simulation().state(), kBaker);
  town.TakeLog();
  town.Run("d2 00:06:10");
  EXPECT_THAT(town.TakeLog(), ElementsAre("d2 00:00 walking to mill"));
  EXPECT_EQ(town.Position(), kFord);
  const Simulation replayed =
      Restore(town.simulation().context(), town.directions(), snapshot, town.now());
  EXPECT_EQ(replayed.PositionOf(kBaker), kFord);
}

TEST(ClosedWays, ThatOpenAtMidnightLetAStrandedNpcWalkHome) {
  Town town = ByTheRiver("12:00", {.bridge_when = kNotOnTuesday});
  town.Toggle("flood");
  town.Give({.plans = {town.PlanTo(Mode::kWork, "mill")}, .until = At("d2 20:00")});
  town.Run("d2 21:00");
  EXPECT_EQ(town.Doing(), "cut off from home");
  EXPECT_EQ(SetOffTime(town.simulation(), kBaker), At("d3 00:00"));
  town.TakeLog();
  town.Run("d3 01:00");
  EXPECT_THAT(town.TakeLog(), ElementsAre("d3 00:00 walking to home", "d3 00:15 at home"));
}

TEST(ClosedWays, PutOffAWalkUntilTheMidnightAtWhichItsWayOpens) {
  Town town = ByTheRiver(
      "d2 22:00", {.bridge_when = kNotOnTuesday,
                   .entries = {Entry("00:05", "work", "mill"), Entry("08:00", "home", "home")}});
  town.Toggle("flood");
  town.Run("d3 01:00");
  EXPECT_THAT(town.TakeLog(), ElementsAre("d3 00:00 walking to mill", "d3 00:15 at mill"));
}

TEST(ClosedWays, ThatAReloadAddsTurnAWalkerAside) {
  Town town = ByTheRiver("07:00");
  town.Run("07:48");
  town.TakeLog();
  town.Reload(River().Documents());
  EXPECT_THAT(town.TakeLog(), IsEmpty());
  town.Reload(River{.bridge_when = R"("flags": ["flood"])"}.Documents());
  town.Run("07:54:10");
  EXPECT_EQ(town.Position(), kFord);
}

}  // namespace
}  // namespace belfry::sim
