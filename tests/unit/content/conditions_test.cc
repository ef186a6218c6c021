#include <gmock/gmock.h>

#include <string>

#include "unit/content/small_town.h"

namespace belfry::content {
namespace {

using testing::ElementsAre;

const std::string kTropics = WorldWith(R"(
    "seasons": ["t:wet", "t:dry"], "days_per_season": 10, "weekdays": ["work", "Rest"],
    "flags": ["rain", "quest:bandits_done"])");

std::string WellOpen(const std::string& when) {
  return MarkerWith(R"("at_mm": [0, 0], "when": )" + when);
}

Condition LoadedCondition(const std::string& when) {
  return MarkerOf(Loaded(ParseTown(WellOpen(when), kTropics)), "well").when;
}

std::string Numbered(int count, const std::string& stem) {
  std::vector<std::string> names(count);
  for (int i = 0; i < count; ++i) names[i] = '"' + stem + std::to_string(i) + '"';
  return ListOf(names);
}

TEST(Conditions, UseTheWorldsOwnCalendarAndFlags) {
  const World world = Loaded(ParseTown("[]", kTropics));
  EXPECT_THAT(world.calendar.seasons, ElementsAre("t:wet", "t:dry"));
  EXPECT_EQ(world.calendar.days_per_season, 10);
  EXPECT_THAT(world.calendar.weekdays, ElementsAre("work", "Rest"));
  EXPECT_THAT(world.flags, ElementsAre("quest:bandits_done", "rain"));
  EXPECT_EQ(world.FindFlag("rain"), 1);
}

TEST(Conditions, HaveFiveParts) {
  EXPECT_EQ(
      LoadedCondition(R"({"seasons": ["t:dry"], "weekdays": ["Rest", "work"], "days": [10, 1, 10],
                     "flags": ["rain"], "not_flags": ["quest:bandits_done"]})"),
      (Condition{0b10, 0b11, {1, 10}, {1}, {0}}));
}

TEST(Conditions, MayBeEmpty) {
  for (const char* when : {"{}", "[]", R"({"flags": [], "days": []})"}) {
    EXPECT_TRUE(LoadedCondition(when).empty()) << when;
  }
}

TEST(Conditions, ReachTheLastOfThirtyTwoWeekdays) {
  const World world = Loaded(ParseTown(WellOpen(R"({"weekdays": ["d31"]})"),
                                       WorldWith(R"("weekdays": )" + Numbered(32, "d"))));
  EXPECT_EQ(MarkerOf(world, "well").when.weekdays, 1U << 31);
}

TEST(Conditions, RefuseWhatTheWorldDoesNotHave) {
  ExpectErrors(
      {
          {WellOpen(R"({"seasons": ["wet"]})"), R"(no season "wet" (did you mean "t:wet"?))"},
          {WellOpen(R"({"seasons": ["core:spring"]})"), "(expected one of: t:wet, t:dry)"},
          {WellOpen(R"({"weekdays": ["rest"]})"), R"(no weekday "rest" (did you mean "Rest"?))"},
          {WellOpen(R"({"flags": ["rian"]})"), R"(no flag "rian" (did you mean "rain"?))"},
          {WellOpen(R"({"not_flags": ["fog"]})"),
           R"(no flag "fog"; add it to the world's "flags")"},
          {WellOpen(R"({"days": [11]})"), R"(no day 11, as "days_per_season" is 10)"},
          {WellOpen(R"({"days": [0]})"), "a whole number from 1 to"},
          {WellOpen(R"({"flags": ["rain"], "not_flags": ["rain"]})"), "can never hold"},
          {WellOpen(R"({"flag": ["rain"]})"), R"(did you mean "flags"?)"},
          {WellOpen(R"({"flags": "rain"})"), R"("flags" must be a list)"},
          {WellOpen(R"("rain")"), R"("when" must be an object)"},
      },
      kTropics);
}

TEST(Conditions, AreCheckedOnVariantsEntriesAndPlans) {
  const std::string when = R"("when": {"flags": ["rian"]})";
  const std::string error = R"(no flag "rian")";
  ExpectErrors({{NpcWith(R"("variants": [{"routine": "t:rest", )" + when + "}]"), error},
                {RoutineDoing(R"({"mode": "home", )" + when + "}"), error},
                {RoutineOf(R"({"minute": 0, "plans": [{"mode": "home"}]},
                              {"minute": 0, "plans": [{"mode": "home"}], )" +
                           when + "}"),
                 error}},
               kTropics);
}

TEST(Conditions, NeedASoundCalendar) {
  const std::pair<std::string, std::string> cases[] = {
      {R"("seasons": [])", "a list of 1 to 16"},
      {R"("seasons": )" + Numbered(17, "t:s"), "a list of 1 to 16"},
      {R"("seasons": ["wet"])", R"(like "core:baker")"},
      {R"("seasons": ["t:wet", "t:wet"])", R"(season "t:wet" is already defined)"},
      {R"("weekdays": )" + Numbered(33, "d"), "a list of 1 to 32"},
      {R"("weekdays": ["a", "a"])", R"(weekday "a" is already defined)"},
      {R"("days_per_season": 0)", "from 1 to 1000"},
      {R"("flags": ["a", "b", "a"])", R"(flag "a" is already defined)"},
      {R"("flags": ["heavy rain"])", R"(like "idle_look")"},
  };
  for (const auto& [setting, error] : cases) ExpectErrors({{"[]", error}}, WorldWith(setting));
}

TEST(Conditions, AreNotBlamedForAFaultInTheWorld) {
  const std::string use = WellOpen(R"({"flags": ["rain"], "seasons": ["t:wet"], "days": [30]})");
  ExpectErrors({{use, R"(did you mean "flags"?)"}}, WorldWith(R"("flag": ["rain"])"));
  ExpectErrors({{use, "must be a list"}}, WorldWith(R"("seasons": "t:wet")"));
  ExpectErrors({{use, R"(no "world" document)"}}, "[]");
}

}  // namespace
}  // namespace belfry::content
