// What any daily schedule must do, and the ways in which one usually goes wrong.

#include <gmock/gmock.h>

#include "unit/sim/support/town.h"

namespace belfry::sim {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::IsEmpty;

TEST(ScheduleCheck, TheBakerIsAtEachPlaceOfHisDayInTurn) {
  Town town("07:00");
  EXPECT_EQ(town.Doing(), "at bakery");
  town.Run("12:01");
  EXPECT_EQ(town.Doing(), "at square");
  town.Run("19:01");
  EXPECT_EQ(town.Doing(), "at tavern");
}

TEST(ScheduleCheck, HeIsAtHomeAtThreeInTheMorning) {
  const Town town("03:00");
  EXPECT_EQ(town.Doing(), "at home");
  EXPECT_EQ(town.Position(), kHome);
}

TEST(ScheduleCheck, HeLeavesAQuarterOfAnHourEarlyAndArrivesAtNoon) {
  Town town("11:00");
  town.Run("11:44:59.999");
  EXPECT_EQ(town.Doing(), "at bakery");
  town.Run("11:59:59.999");
  EXPECT_EQ(town.Doing(), "walking to square");
  town.Run("12:00");
  EXPECT_EQ(town.Doing(), "at square");
}

TEST(ScheduleCheck, HeSleepsThroughMidnightAndGoesToWorkInTheMorning) {
  Town town("23:30");
  town.SetHour(23.98);
  town.SetHour(0.02);
  EXPECT_EQ(town.now(), At("d2 00:01:12"));
  town.Run("d2 07:00");
  EXPECT_THAT(town.TakeLog(), ElementsAre("d2 05:45 walking to bakery", "d2 06:00 at bakery"));
}

TEST(ScheduleCheck, ATalkHoldsHimExactlyWhereHeIsOnTheWay) {
  Town town("11:00");
  town.Run("11:49");
  town.Talk();
  for (const char* time : {"11:49", "11:55", "12:00", "16:00"}) {
    town.Run(time);
    EXPECT_EQ(town.Doing(), "talking") << time;
    EXPECT_EQ(town.Position(), TowardTheSquare(24)) << time;
  }
}

TEST(ScheduleCheck, KeptAtTheBakeryPastNoonHeHurriesOffAsTheTalkEnds) {
  Town town("11:30");
  town.Talk();
  town.Run("12:02");
  EXPECT_EQ(town.Position(), kBakery);
  town.EndTalk();
  EXPECT_THAT(town.TakeLog(), ElementsAre("d1 11:30 talking", "d1 12:02 hurrying to square"));
}

TEST(ScheduleCheck, MadeLateHeGoesTwiceAsFastUntilHeArrives) {
  Town town("11:30");
  town.Talk();
  town.Run("12:02");
  town.EndTalk();
  town.Run("12:03");
  EXPECT_EQ(town.Position(), TowardTheSquare(12));
  town.Run("13:00");
  EXPECT_EQ(town.TakeLog().back(), "d1 12:09:30 at square");
}

TEST(ScheduleCheck, AMinutesTalkDoesNotMakeHimHurry) {
  Town town("11:00");
  town.Run("11:49");
  town.Talk();
  town.Run("11:50");
  town.EndTalk();
  town.Run("11:51");
  EXPECT_EQ(town.Doing(), "walking to square");
  EXPECT_EQ(town.Position(), TowardTheSquare(30));
}

TEST(ScheduleCheck, AJumpPlacesHimAtOnceWhetherHeStandsOrWalks) {
  Town standing("07:00");
  standing.Set("20:00");
  EXPECT_EQ(standing.Doing(), "at tavern");
  EXPECT_EQ(standing.Position(), kTavern);

  Town walking("11:00");
  walking.Run("11:53");
  walking.Set("15:00");
  EXPECT_EQ(walking.Doing(), "at bakery");
  EXPECT_EQ(walking.Position(), kBakery);
}

TEST(ScheduleCheck, TheSmallestMoveBackPlacesHimByTheTimetable) {
  Town town("15:00");
  town.Set("14:59:59.999");
  EXPECT_EQ(town.Doing(), "at bakery");
  town.Run("19:00");
  town.Set("18:59:59.999");
  EXPECT_EQ(town.Doing(), "at bakery");
  EXPECT_EQ(town.Position(), kBakery);
}

TEST(ScheduleCheck, WithNoWalkingTimeHeIsThereInTheSameStep) {
  Town town("11:00", {.world_fields = R"("travel_hours": 0)"});
  town.Run("12:00");
  EXPECT_THAT(town.TakeLog(), ElementsAre("d1 12:00 at square"));
  EXPECT_EQ(town.Position(), kSquare);
}

TEST(ScheduleMistake, NobodyIsMissingBeforeTheFirstEntry) {
  const Bakery night_owl{
      .entries = {Entry("06:00", "work", "bakery"), Entry("19:00", "chat", "tavern")}};
  for (const char* time : {"d1 00:00", "d1 05:00", "d9 03:00", "d-4 03:00"}) {
    EXPECT_EQ(Town(time, night_owl).Doing(), "at tavern") << time;
  }
}

TEST(ScheduleMistake, MidnightDoesNotBreakTheClock) {
  Town town("23:00",
            {.entries = {Entry("00:08", "visit", "square"), Entry("06:00", "work", "bakery")}});
  town.SetHour(23.9);
  EXPECT_EQ(town.Position(), TowardTheSquare(6));
  town.SetHour(0.1);
  EXPECT_EQ(town.now(), At("d2 00:06"));
  EXPECT_EQ(town.Position(), TowardTheSquare(78));
}

TEST(ScheduleMistake, NobodyWalksThroughASkippedNight) {
  Town town("22:00");
  town.Set("d2 06:30");
  EXPECT_THAT(town.TakeLog(), ElementsAre("d2 06:30 at bakery"));
  town.Set("d1 22:00");
  EXPECT_THAT(town.TakeLog(), ElementsAre("d1 22:00 at tavern"));
}

TEST(ScheduleMistake, NobodyPopsInAtTheStartTime) {
  Town town("11:00");
  for (int minute = 0; minute <= 15; ++minute) {
    town.Set(At("11:45") + minute * 1min);
    EXPECT_EQ(town.Position(), TowardTheSquare(6 * minute));
  }
}

TEST(ScheduleMistake, NobodyIsLostAfterATalk) {
  Town town("11:00");
  town.Run("11:50");
  town.Talk();
  town.Run("12:50");
  town.EndTalk();
  EXPECT_EQ(town.Position(), TowardTheSquare(30));
  town.Run("13:00");
  EXPECT_THAT(town.TakeLog(), ElementsAre("d1 11:45 walking to square", "d1 11:50 talking",
                                          "d1 12:50 hurrying to square", "d1 12:55 at square"));
}

TEST(ScheduleMistake, NobodyTurnsRoundBetweenEntriesCloserThanTheWalk) {
  Town town("11:00",
            {.entries = {Entry("06:00", "work", "bakery"), Entry("12:00", "visit", "square"),
                         Entry("12:10", "chat", "tavern")}});
  town.Run("13:00");
  EXPECT_THAT(town.TakeLog(), ElementsAre("d1 11:45 walking to square", "d1 12:00 at square",
                                          "d1 12:00 walking to tavern", "d1 12:15 at tavern"));
}

TEST(Jump, IsAStepOfMoreThanSkipHours) {
  const Town town("10:00");
  EXPECT_FALSE(town.simulation().IsJump(At("10:00")));
  EXPECT_FALSE(town.simulation().IsJump(At("12:00")));
  EXPECT_TRUE(town.simulation().IsJump(At("12:00:00.001")));
}

TEST(Jump, IsFollowedAMillisecondLaterByAnyWalkThatIsDue) {
  Town town("07:00");
  town.Set("11:57");
  EXPECT_THAT(town.TakeLog(), IsEmpty());
  town.Run("11:58");
  EXPECT_THAT(town.TakeLog(), ElementsAre("d1 11:57:00.001 hurrying to square"));
}

TEST(Jump, LeavesATalkerWhereItIsAndDropsItsWalk) {
  Town town("11:00");
  town.Run("11:50");
  town.Talk();
  town.Set("15:00");
  EXPECT_EQ(town.Position(), TowardTheSquare(30));
  town.EndTalk();
  town.Run("16:00");
  EXPECT_EQ(town.TakeLog().back(), "d1 15:03:45 at bakery");
}

}  // namespace
}  // namespace belfry::sim
