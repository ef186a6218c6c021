#include <gmock/gmock.h>

#include <set>
#include <string>
#include <vector>

#include "unit/content/small_town.h"

namespace belfry::content {
namespace {

using testing::SizeIs;

// One of each line that may have a chance, with `entries` and `plans` before the others.
World WorldOfChances(const std::string& seed, const std::string& entries = "",
                     const std::string& plans = "", const std::string& documents = "") {
  const std::string half = R"("when": {"chance": 0.5})";
  const std::string work = R"({"mode": "work", "place": "bakery", )" + half + "}";
  const std::string road = RoadWith(R"("from": "home", "to": "bakery", )" + half);
  const std::string variant = R"({"routine": "t:rest", )" + half + "}";
  return Loaded(
      ParseTown("[" + documents + MarkerWith(R"("at_mm": [0, 9000], )" + half) + "," + road + "," +
                    road + "," + NpcWith(R"("variants": )" + Repeated(2, variant)) +
                    R"(, {"kind": "flag", "id": "well", "chance": 0.5},)" +
                    RoutineOf(entries + R"({"at": "20:00", "plans": [{"mode": "home"}]},
              {"at": "08:00", "repeat": {"every_minutes": 60, "until": "09:00"}, )" +
                              half + R"(, "plans": [)" + work + "," + plans + work + "]}") +
                    "]",
                WorldWith(R"("seed": )" + seed)));
}

std::set<Draw> KeysIn(const World& world) {
  std::set<Draw> keys;
  const auto add = [&](const Condition& when) {
    if (!when.chance.is_certain()) keys.insert(when.chance.key);
  };
  for (const Marker& marker : world.markers) add(marker.when);
  for (const Closable& way : world.closables) add(way.when);
  for (const FlagSchedule& flag : world.flag_schedules) add(flag.when);
  for (const Variant& variant : world.npcs.back().traits->variants) add(variant.when);
  for (const Entry& entry : world.routines.at(0).entries) {
    add(entry.when);
    for (const Plan& plan : entry.plans) add(plan.when);
  }
  return keys;
}

TEST(Chance, EachLineAndRepetitionHasItsOwnDrawWhichTheSeedChanges) {
  std::set<Draw> keys = KeysIn(WorldOfChances("0"));
  EXPECT_THAT(keys, SizeIs(12));
  keys.merge(KeysIn(WorldOfChances("9007199254740992")));
  EXPECT_THAT(keys, SizeIs(24));
}

TEST(Chance, AddingOtherLinesChangesNoDraw) {
  const World edited = WorldOfChances(
      "7", R"({"at": "07:00", "when": {"chance": 0.1}, "plans": [{"mode": "home"}]},)",
      R"({"mode": "work", "place": "home", "when": {"chance": 0.1}},)",
      R"({"kind": "marker", "id": "a", "at_mm": [9000, 0], "when": {"chance": 0.1}},
         {"kind": "road", "from": "a", "to": "home", "when": {"chance": 0.1}},
         {"kind": "npc", "id": "t:a", "routine": "t:rest",
          "variants": [{"routine": "t:rest", "when": {"chance": 0.1}}]},)");
  EXPECT_THAT(KeysIn(edited), testing::IsSupersetOf(KeysIn(WorldOfChances("7"))));
}

TEST(Chance, HoldsOnThatShareOfDays) {
  const auto days_open = [](const std::string& chance) {
    const World world =
        Loaded(ParseTown(MarkerWith(R"("at_mm": [0, 0], "when": {"chance": )" + chance + "}")));
    int days = 0;
    for (int day = 0; day < 1000; ++day) {
      if (MarkerOf(world, "well").when.Holds({.number = day}, {})) ++days;
    }
    return days;
  };
  EXPECT_EQ(days_open("0"), 0);
  EXPECT_NEAR(days_open("0.3"), 300, 50);
  EXPECT_EQ(days_open("1"), 1000);
}

TEST(Chance, OneOfOneIsNoConditionAndAnyOtherIsOne) {
  const auto routine = [](const std::string& chance) {
    return RoutineOf(R"({"minute": 0, "plans": [{"mode": "home"}], "when": {"chance": )" + chance +
                     "}}");
  };
  EXPECT_TRUE(Loaded(ParseTown(routine("1"))).routines.at(0).entries.at(0).when.empty());
  ExpectErrors({{routine("0.99"), R"(needs an entry with no "when")"}});
}

TEST(Chance, RefusesAPercentageAndOneOutsideItsCondition) {
  const auto home = [](const std::string& field) {
    return RoutineDoing(R"({"mode": "home", )" + field + "}");
  };
  ExpectErrors({
      {home(R"("when": {"chance": 30})"), "a number from 0 to 1, such as 0.3 for 30%, not 30"},
      {home(R"("when": {"chance": "30%"})"), "such as 0.3 for 30%"},
      {home(R"("when": {"chance": -0.1})"), "a number from 0 to 1"},
      {home(R"("chance": 0.3)"),
       R"("chance" goes inside this plan's "when", as in "when": {"chance": 0.3})"},
      {RoutineOf(R"({"minute": 0, "chance": 0.3, "plans": [{"mode": "home"}]})"),
       R"(inside this entry's "when")"},
      {home(R"("weekdays": ["fri"])"), R"(as in "when": {"weekdays": ["fri"]})"},
  });
  EXPECT_THAT(Errors(ParseTown("[]", WorldWith(R"("seed": -1)"))),
              OneError("a whole number from 0 to"));
}

}  // namespace
}  // namespace belfry::content
