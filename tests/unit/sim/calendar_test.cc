// Which entry an NPC has on which day.

#include <gmock/gmock.h>

#include "unit/sim/support/town.h"

namespace belfry::sim {
namespace {

using testing::ElementsAre;

constexpr char kInWinter[] = R"("seasons": ["core:winter"])";

std::string When(std::string_view parts) { return "\"when\": {" + std::string(parts) + "}"; }

std::string Visit(std::string_view at, std::string_view place, std::string_view more = "") {
  return EntryOf(at, {PlanAt("visit", place)}, more);
}

std::string Shift(std::string_view season, int minutes) {
  return R"("shifts": [{"season": ")" + std::string(season) + R"(", "minutes": )" +
         std::to_string(minutes) + "}]";
}

std::string Where(const Bakery& bakery, std::string_view time) {
  return Town(time, bakery).Doing();
}

Bakery AtTheSquare(std::string_view when) {
  return {.entries = {Visit("06:00", "bakery"), Visit("06:00", "square", When(when))}};
}

TEST(Calendar, RepeatsItsWeeksInBothDirections) {
  const Bakery market = AtTheSquare(R"("weekdays": ["sat"])");
  for (const char* time : {"d6 07:00", "d13 07:00", "d-1 07:00", "d-7001 07:00", "d7 05:00"}) {
    EXPECT_EQ(Where(market, time), "at square") << time;
  }
  for (const char* time : {"d1 07:00", "d7 07:00", "d0 07:00", "d-2 07:00", "d6 05:00"}) {
    EXPECT_EQ(Where(market, time), "at bakery") << time;
  }
}

TEST(Calendar, RepeatsItsYearsInBothDirections) {
  const Bakery feast = AtTheSquare(R"("seasons": ["core:winter"], "days": [28])");
  for (const char* time : {"d112 07:00", "d224 07:00", "d0 07:00", "d-112 07:00"}) {
    EXPECT_EQ(Where(feast, time), "at square") << time;
  }
  for (const char* time : {"d28 07:00", "d111 07:00", "d113 07:00", "d-1 07:00", "d-28 07:00"}) {
    EXPECT_EQ(Where(feast, time), "at bakery") << time;
  }
}

TEST(Calendar, RunsItsWeeksOnAcrossSeasons) {
  Bakery market = AtTheSquare(R"("weekdays": ["b"], "days": [1])");
  market.world_fields = R"("weekdays": ["a", "b", "c"], "days_per_season": 4)";
  EXPECT_EQ(Where(market, "d2 07:00"), "at bakery");
  EXPECT_EQ(Where(market, "d5 07:00"), "at square");
  EXPECT_EQ(Where(market, "d9 07:00"), "at bakery");
}

TEST(Entries, ApplyOnlyInTheSeasonsThatTheyName) {
  const Bakery bakery{.entries = {Visit("12:00", "tavern", kInWinter), Visit("06:00", "bakery")}};
  EXPECT_EQ(Where(bakery, "d84 13:00"), "at bakery");
  EXPECT_EQ(Where(bakery, "d85 13:00"), "at tavern");
  EXPECT_EQ(Where(bakery, "d1 05:00"), "at tavern");  // Last night was in winter.
}

TEST(Entries, AtOneMinuteGoToTheFirstWithAWhenThenToTheSeasonsThenToThePlainOne) {
  const Bakery bakery{.entries = {Visit("06:00", "bakery"), Visit("06:00", "tavern", kInWinter),
                                  Visit("06:00", "square", When(R"("weekdays": ["mon"])")),
                                  Visit("06:00", "home", When(R"("days": [1, 2])"))}};
  EXPECT_EQ(Where(bakery, "d85 06:00"), "at square");
  EXPECT_EQ(Where(bakery, "d86 06:00"), "at home");
  EXPECT_EQ(Where(bakery, "d87 06:00"), "at tavern");
  EXPECT_EQ(Where(bakery, "d3 06:00"), "at bakery");

  Town town("d85 07:00", bakery);
  town.Run("d87 07:00");
  EXPECT_THAT(town.TakeLog(), ElementsAre("d86 05:45 walking to home", "d86 06:00 at home",
                                          "d87 05:45 walking to tavern", "d87 06:00 at tavern"));
}

TEST(Entries, PastMidnightGoByTheDayThatTheyBelongTo) {
  const std::string on_friday = When(R"("weekdays": ["fri"])");
  const Bakery bakery{.world_fields = R"("days_per_season": 5)",  // Friday ends the spring.
                      .entries = {Visit("06:00", "bakery"), Visit("18:00", "tavern", on_friday),
                                  Visit("26:00", "home", on_friday)}};
  EXPECT_EQ(Where(bakery, "d5 01:00"), "at bakery");
  EXPECT_EQ(Where(bakery, "d5 03:00"), "at bakery");
  EXPECT_EQ(Where(bakery, "d6 01:00"), "at tavern");
  EXPECT_EQ(Where(bakery, "d6 02:00"), "at home");
  EXPECT_EQ(Where(bakery, "d7 02:00"), "at bakery");
}

TEST(Entries, OfTwoDaysInterleave) {
  Town town("23:00", {.entries = {Visit("01:00", "square"), Visit("05:00", "bakery"),
                                  Visit("27:00", "tavern")}});
  town.Run("d2 06:00");
  EXPECT_THAT(town.TakeLog(), ElementsAre("d2 00:45 walking to square", "d2 01:00 at square",
                                          "d2 02:45 walking to tavern", "d2 03:00 at tavern",
                                          "d2 04:45 walking to bakery", "d2 05:00 at bakery"));
}

TEST(Entries, OfTwoDaysThatStartTogetherGoToTheLaterDay) {
  const Bakery bakery{
      .entries = {Visit("01:00", "square"), Visit("06:00", "bakery"), Visit("25:00", "tavern")}};
  EXPECT_EQ(Where(bakery, "d2 01:00"), "at square");
  Town town("23:00", bakery);
  town.Run("d2 02:00");
  EXPECT_THAT(town.TakeLog(), ElementsAre("d2 00:45 walking to square", "d2 01:00 at square"));
}

TEST(Shift, MovesTheEntriesOfItsSeasonAlone) {
  const Bakery bakery{.routine_fields = Shift("core:summer", -30)};
  EXPECT_EQ(Where(bakery, "d28 11:30"), "at bakery");
  EXPECT_EQ(Where(bakery, "d29 11:29"), "at bakery");
  EXPECT_EQ(Where(bakery, "d29 11:30"), "at square");
}

TEST(Shift, MayBringASeasonsFirstEntryIntoTheDayBefore) {
  Town town("d28 20:00", {.routine_fields = Shift("core:summer", -8 * 60)});
  town.Run("d29 00:00");
  EXPECT_THAT(town.TakeLog(), ElementsAre("d28 21:45 walking to bakery", "d28 22:00 at bakery",
                                          "d28 22:45 walking to home", "d28 23:00 at home"));
}

TEST(Shift, MayPutASeasonsLastEntryIntoTheDayAfter) {
  const Bakery bakery{.routine_fields = Shift("core:spring", 8 * 60)};
  EXPECT_EQ(Where(bakery, "d29 03:00"), "at tavern");
  EXPECT_EQ(Where(bakery, "d29 06:00"), "at bakery");
  EXPECT_EQ(Where(bakery, "d29 07:00"), "at home");
  EXPECT_EQ(Where(bakery, "d30 07:00"), "at bakery");
}

Bakery WithDaysOff() {
  return {.baker_fields = R"("variants": [{"when": {"weekdays": ["sun"]}, "routine": "t:sunday"},
                                          {"when": {"days": [7, 8]}, "routine": "t:feast"}])",
          .others = {Routine("t:sunday", {Visit("10:00", "square")}, R"("idle": ["yawn"])"),
                     Routine("t:feast", {Visit("10:00", "tavern")})}};
}

TEST(Variant, IsTheFirstWhoseWhenHolds) {
  EXPECT_EQ(Where(WithDaysOff(), "d7 11:00"), "at square");
  EXPECT_EQ(Where(WithDaysOff(), "d8 11:00"), "at tavern");
  EXPECT_EQ(Where(WithDaysOff(), "d9 11:00"), "at bakery");
}

TEST(Variant, TakesOverFromLastNightsEntryAndBringsItsHabits) {
  Town town("d6 23:30", WithDaysOff());
  town.Run("d7 09:44");
  EXPECT_THAT(town.TakeNoticed(Notice::kProfile), testing::IsEmpty());
  town.Run("d7 23:30");
  EXPECT_THAT(town.TakeLog(), ElementsAre("d7 09:45 walking to square", "d7 10:00 at square"));
  EXPECT_THAT(town.TakeNoticed(Notice::kProfile), ElementsAre(kBaker));
}

}  // namespace
}  // namespace belfry::sim
