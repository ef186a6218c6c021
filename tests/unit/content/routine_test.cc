#include <gmock/gmock.h>

#include <string>

#include "unit/content/small_town.h"

namespace belfry::content {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::Field;
using testing::IsEmpty;

constexpr char kWinter[] = R"("seasons": ["core:winter"])";
constexpr char kMonday[] = R"("when": {"weekdays": ["mon"]})";

// An entry at 06:00, which its plan's `data` tells from others.
std::string AtSix(const std::string& fields = "", int label = 0) {
  return R"({"at": "06:00", "plans": [{"mode": "home", "data": )" + std::to_string(label) + "}], " +
         fields + "}";
}

std::string RoutineOfEntries(const std::vector<std::string>& entries) {
  return RoutineOf(absl::StrJoin(entries, ",\n"));
}

Routine LoadedRoutine(const std::string& text) { return Loaded(ParseTown(text)).routines.at(0); }

TEST(Routine, HasEveryFieldOfItsContract) {
  const Routine routine = LoadedRoutine(RoutineWith(R"(
      "defends": true, "idle": ["idle_look", "Rig/Idle.001"], "topics": ["bread"], "data": [1],
      "shifts": [{"season": "core:winter", "minutes": 720}, {"season": "core:summer"},
                 {"season": "core:spring", "minutes": -720}])"));
  EXPECT_TRUE(routine.habits->defends);
  EXPECT_THAT(routine.habits->idle, ElementsAre("idle_look", "Rig/Idle.001"));
  EXPECT_THAT(routine.habits->topics, ElementsAre("bread"));
  EXPECT_EQ(routine.habits->data, "[1]");
  EXPECT_EQ(*routine.shifts, (std::array<GameDuration, kMaxSeasons>{-12h, 0h, 0h, 12h}));
}

TEST(Routine, KeepsToTheLimitsOfItsContract) {
  const auto shifts = [](const std::string& items) {
    return RoutineWith(R"("shifts": [)" + items + "]");
  };
  ExpectErrors({
      {RoutineWith(R"("defends": "yes")"), "must be true or false"},
      {RoutineWith(R"("idle": )" + Repeated(17, R"("nod")")), "at most 16, not a list of 17"},
      {RoutineWith(R"("topics": ["the weather"])"), R"(like "idle_look")"},
      {shifts(R"({"season": "core:winter", "minutes": 721})"), "from -720 to 720"},
      {shifts(R"({"minutes": 1})"), R"(this shift needs "season")"},
      {shifts(R"({"season": "winter"})"), R"(did you mean "core:winter"?)"},
      {shifts(R"({"season": "core:winter"}, {"season": "core:winter"})"), "already has a shift"},
  });
}

TEST(Routine, SortsItsEntriesAndKeepsThosePastMidnightThere) {
  const Routine routine = LoadedRoutine(RoutineOf(R"(
      {"at": "29:59", "plans": [{"mode": "home"}]},
      {"at": "5:59", "plans": [{"mode": "home"}]},
      {"minute": 360.0, "plans": [{"mode": "home"}]})"));
  EXPECT_THAT(routine.entries,
              ElementsAre(Field(&Entry::start, 5h + 59min), Field(&Entry::start, 6h),
                          Field(&Entry::start, 29h + 59min)));
}

TEST(Routine, PutsTheWinnerOfAMinuteFirst) {
  const Routine routine = LoadedRoutine(
      RoutineOfEntries({AtSix("", 5), AtSix(kWinter, 4), AtSix(kMonday, 1),
                        AtSix(std::string(kWinter) + "," + kMonday, 2), AtSix(kMonday, 3)}));
  std::string order;
  for (const Entry& entry : routine.entries) order += *entry.plans[0].act->data;
  EXPECT_EQ(order, "12345");
  EXPECT_EQ(routine.entries[1].seasons, 0b1000);
  EXPECT_EQ(*routine.entries[1].when, Condition{.weekdays = 1});
}

TEST(Routine, RefusesAnyOtherTie) {
  const std::string cold = R"("seasons": ["core:autumn", "core:winter"])";
  ExpectErrors({
      {RoutineOfEntries({AtSix(), AtSix()}),
       "2:1: error: two entries start at 06:00; the other is at a.json:1:48"},
      {RoutineOfEntries({AtSix(), AtSix(R"("when": {}, "seasons": [])")}),
       "two entries start at 06:00;"},
      {RoutineOfEntries({AtSix(), AtSix(kWinter), AtSix(cold)}),
       R"(start at 06:00 in "core:winter"; the other is at a.json:2:1)"},
  });
}

TEST(Routine, NeedsAnEntryFreeOfWhenInEverySeason) {
  const std::string warm = AtSix(R"("seasons": ["core:spring", "core:summer"])");
  const std::string autumn = AtSix(R"("seasons": ["core:autumn"])");
  EXPECT_THAT(Errors(ParseTown(RoutineOfEntries({warm, autumn, AtSix(kWinter)}))), IsEmpty());
  ExpectErrors({
      {RoutineOfEntries({AtSix(kMonday)}), R"(needs an entry with no "when" for every season)"},
      {RoutineOfEntries({warm, AtSix(kMonday)}), R"(no "when" for "core:autumn", "core:winter")"},
  });
}

TEST(Routine, BlamesAMisspeltEntryForNoTieAndNoBareSeason) {
  const std::string warm = AtSix(R"("seasons": ["core:spring", "core:summer", "core:autumn"])");
  ExpectErrors({
      {RoutineOfEntries({AtSix(), AtSix(R"("season": ["core:winter"])")}),
       R"(did you mean "seasons"?)"},
      {RoutineOfEntries({AtSix(), AtSix(R"("when": {"day": [1]})")}), R"(did you mean "days"?)"},
      {RoutineOfEntries({warm, AtSix(R"("seasons": ["core:wintre"])")}),
       R"(did you mean "core:winter"?)"},
  });
}

}  // namespace
}  // namespace belfry::content
