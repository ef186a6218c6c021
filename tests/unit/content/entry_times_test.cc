#include <gmock/gmock.h>

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "unit/content/small_town.h"

namespace belfry::content {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::Field;

std::string AtHome(const std::string& fields) {
  return "{" + fields + R"(, "plans": [{"mode": "home"}]})";
}

std::vector<Entry> EntriesOf(const std::string& entries) {
  return Loaded(ParseTown(RoutineOf(entries))).routines.at(0).entries;
}

auto Lasting(GameDuration start, std::optional<GameDuration> until = {}) {
  return AllOf(Field(&Entry::start, start), Field(&Entry::until, until));
}

TEST(EntryTimes, AnUntilAtOrBeforeTheStartIsOnTheNextDay) {
  EXPECT_THAT(EntriesOf(AtHome(R"("at": "9am", "until": "5pm")")), ElementsAre(Lasting(9h, 17h)));
  EXPECT_THAT(EntriesOf(AtHome(R"("at": "22:00", "until": "02:00")")),
              ElementsAre(Lasting(22h, 26h)));
  EXPECT_THAT(EntriesOf(AtHome(R"("at": "22:00", "until": "26:00")")),
              ElementsAre(Lasting(22h, 26h)));
  EXPECT_THAT(EntriesOf(AtHome(R"("at": "25:00", "until": "02:00")")),
              ElementsAre(Lasting(25h, 26h)));
  EXPECT_THAT(EntriesOf(AtHome(R"("minute": 60, "until": "01:00")")),
              ElementsAre(Lasting(1h, 25h)));
}

TEST(EntryTimes, EachRepetitionIsAnEntryWithItsUntilMovedAlong) {
  const std::vector<Entry> entries = EntriesOf(AtHome(R"("at": "23:00", "until": "23:10",
      "vary_minutes": 2.5, "repeat": {"every_minutes": 60, "until": "01:59"})"));
  EXPECT_THAT(entries, ElementsAre(Lasting(23h, 23h + 10min), Lasting(24h, 24h + 10min),
                                   Lasting(25h, 25h + 10min)));
  EXPECT_THAT(entries, Each(AllOf(Field(&Entry::repeats, true), Field(&Entry::vary, 150s))));
}

TEST(EntryTimes, ARepetitionRoundTheClockStopsBeforeTheNextDaysFirst) {
  EXPECT_THAT(
      EntriesOf(AtHome(R"("at": "06:00", "repeat": {"every_minutes": 480, "until": "06:00"})")),
      ElementsAre(Lasting(6h), Lasting(14h), Lasting(22h)));
}

TEST(EntryTimes, AnEntryThatDoesNotRepeatWinsItsMinute) {
  const std::string hourly = R"("at": "08:00", "repeat": {"every_minutes": 60, "until": "09:00"})";
  for (const std::string& fields : {hourly, hourly + R"(, "when": {"days": [1]})"}) {
    EXPECT_THAT(
        EntriesOf(AtHome(fields) + ", " + AtHome(R"("at": "09:00")")),
        ElementsAre(Lasting(8h), Field(&Entry::repeats, false), Field(&Entry::repeats, true)));
  }
}

TEST(EntryTimes, RefusesBadTimesAndRepetitions) {
  const auto from_eight = [](const std::string& fields) {
    return AtHome(R"("at": "08:00", )" + fields);
  };
  const auto repeating = [&](const std::string& repeat) {
    return from_eight(R"("repeat": )" + repeat);
  };
  const std::string hourly = repeating(R"({"every_minutes": 60, "until": "18:00"})");
  const std::string each_minute =
      AtHome(R"("minute": 0, "repeat": {"every_minutes": 1, "until": "23:59"})");
  EXPECT_EQ(EntriesOf(each_minute).size(), 1440);
  ExpectErrors({
      {RoutineOf(from_eight(R"("until": 17)")), R"("until" must be hours and minutes)"},
      {RoutineOf(AtHome(R"("at": "01:00", "until": "26:00")")), "at most 24 hours after the start"},
      {RoutineOf(from_eight(R"("vary_minutes": -5)")), "a number from 0 to 720"},
      {RoutineOf(from_eight(R"("every_minutes": 60)")), R"(goes inside this entry's "repeat")"},
      {RoutineDoing(R"({"mode": "home", "until": "17:00"})"), R"("until" belongs to the entry)"},
      {RoutineOf(repeating("60")), R"(an object like {"every_minutes": 60, "until": "18:00"})"},
      {RoutineOf(repeating(R"({"every_minutes": 60})")), R"(this repeat needs "until")"},
      {RoutineOf(repeating(R"({"every_minutes": 0, "until": "18:00"})")), "from 1 to 1439"},
      {RoutineOf(repeating(R"({"every_minutes": 90, "until": "09:00"})")),
       "this entry never repeats"},
      {RoutineOf(repeating(R"({"every_minutes": 60, "until": "07:00"})")),
       "would last start at 07:00 on the next day"},
      {RoutineOf(hourly + ", " + hourly), "two entries start at 08:00"},
      {RoutineOf(each_minute + ", " + AtHome(R"("minute": 5)")),
       "with its repetitions this routine has 1441 entries, and the limit is 1440"},
  });
}

}  // namespace
}  // namespace belfry::content
