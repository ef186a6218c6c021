#include "content/model/calendar.h"

#include <gmock/gmock.h>

namespace belfry::content {
namespace {

using namespace std::chrono_literals;
using testing::FieldsAre;

GameTime StartOfDay(int64_t number) { return GameTime((number - 1) * base::kDay); }

TEST(Calendar, StartsOnTheFirstDayOfTheFirstSeasonAndTheFirstWeekday) {
  EXPECT_THAT(Calendar().DateOf(StartOfDay(1)), FieldsAre(0, 1, 0, 0));
  EXPECT_THAT(Calendar().DateOf(StartOfDay(2) - 1ms), FieldsAre(0, 1, 0, 0));
  EXPECT_THAT(Calendar().DateOf(StartOfDay(28)), FieldsAre(0, 28, 6, 27));
  EXPECT_THAT(Calendar().DateOf(StartOfDay(29)), FieldsAre(1, 1, 0, 28));
}

TEST(Calendar, RepeatsInBothDirections) {
  EXPECT_THAT(Calendar().DateOf(StartOfDay(113)), FieldsAre(0, 1, 0, 112));
  EXPECT_THAT(Calendar().DateOf(StartOfDay(1) - 1ms), FieldsAre(3, 28, 6, -1));
  EXPECT_THAT(Calendar().DateOf(StartOfDay(2 - 112 * 100'000)),
              FieldsAre(0, 2, 1, 1 - 112 * 100'000));
}

TEST(Calendar, LetsWeeksRunOnAcrossSeasons) {
  const Calendar calendar{
      .seasons = {"t:wet", "t:dry"}, .days_per_season = 5, .weekdays = {"a", "b", "c"}};
  EXPECT_THAT(calendar.DateOf(StartOfDay(6)), FieldsAre(1, 1, 2, 5));
  EXPECT_THAT(calendar.DateOf(StartOfDay(11)), FieldsAre(0, 1, 1, 10));
}

TEST(Condition, HoldsAlwaysIfEmpty) {
  EXPECT_TRUE(Condition().empty());
  EXPECT_TRUE(Condition().Holds({.season = 15, .day = 1000, .weekday = 31}, {true}));
}

TEST(Condition, HoldsOnlyOnADateThatFitsEveryPart) {
  const Condition when{.seasons = 0b110, .weekdays = 1U << 31, .days = {3, 9}};
  EXPECT_FALSE(when.empty());
  EXPECT_TRUE(when.Holds({1, 3, 31}, {}));
  EXPECT_TRUE(when.Holds({2, 9, 31}, {}));
  EXPECT_FALSE(when.Holds({0, 3, 31}, {}));
  EXPECT_FALSE(when.Holds({1, 4, 31}, {}));
  EXPECT_FALSE(when.Holds({1, 3, 0}, {}));
}

TEST(Condition, NeedsAllItsFlagsAndNoneOfItsNotFlags) {
  const Condition when{.flags = {0, 1}, .not_flags = {2, 3}};
  EXPECT_TRUE(when.Holds({}, {true, true, false, false}));
  EXPECT_FALSE(when.Holds({}, {true, false, false, false}));
  EXPECT_FALSE(when.Holds({}, {true, true, false, true}));
}

}  // namespace
}  // namespace belfry::content
