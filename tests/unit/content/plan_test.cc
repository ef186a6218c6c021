#include <gmock/gmock.h>

#include <string>

#include "unit/content/small_town.h"

namespace belfry::content {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::Field;
using testing::FieldsAre;
using testing::IsEmpty;

constexpr MarkerIndex kBakery = 0;
constexpr MarkerIndex kHome = 1;

TEST(Plan, HasAnActAPlaceAndACondition) {
  const Plan plan = LoadedPlans(R"({
      "mode": "pet", "talk": "serve", "animations": ["pat"], "topics": ["wool"],
      "animals": ["t:ewe"], "with": ["t:ann"], "data": [1], "when": {"days": [2]},
      "place": {"marker": "bakery", "offset_mm": [1, 2, 3], "radius_mm": 4, "facing_deg": 360}})")
                        .at(0);
  EXPECT_EQ(*plan.act, (Act{Mode::kPet,
                            TalkPolicy::kServe,
                            {"pat"},
                            {"wool"},
                            {"t:ewe"},
                            {"t:ann"},
                            std::string("[1]")}));
  EXPECT_THAT(plan.places, ElementsAre(FieldsAre(kBakery, FieldsAre(1, 2, 3), 4, 0)));
  EXPECT_EQ(*plan.when, Condition{.days = {2}});
}

TEST(Plan, KeepsFallbacksInOrderAndGivesEachAPlace) {
  const std::vector<Plan> plans =
      LoadedPlans(R"({"mode": "sit", "place": "bakery"}, {"mode": "sleep"})");
  ASSERT_EQ(plans.size(), 2);
  EXPECT_THAT(plans[0].places,
              ElementsAre(FieldsAre(kBakery, FieldsAre(0, 0, 0), 0, std::nullopt)));
  EXPECT_THAT(plans[1].places, ElementsAre(Field(&Place::marker, std::nullopt)));
}

TEST(Plan, SharesAnActWithAnyEqualOne) {
  const World world = Loaded(ParseTown(
      RoutineDoing(R"({"mode": "sleep", "place": "bakery"}, {"mode": "sleep", "talk": "none"})")));
  const SharedList<Plan>& plans = world.routines.at(0).entries.at(0).plans;
  EXPECT_EQ(plans[0].act.get(), world.routines.at(1).entries.at(0).plans[0].act.get());
  EXPECT_NE(plans[0].act.get(), plans[1].act.get());
}

TEST(Plan, IsSharedAmongEntriesThatEachKnowWhereTheirsIsWritten) {
  const std::string plans = R"({"mode": "sit", "place": "bakery"},
  {"mode": "sleep"}]})";
  const World world = Loaded(ParseTown(RoutineOf("\n{\"at\": \"06:00\", \"plans\": [" + plans +
                                                 ", {\"minute\": 600, \"plans\": [" + plans)));
  const std::vector<Entry>& entries = world.routines.at(0).entries;
  ASSERT_EQ(entries.at(0).plans.data(), entries.at(1).plans.data());
  std::vector<std::pair<int, int>> positions;
  for (const Entry& entry : entries) {
    for (const Plan& plan : entry.plans) {
      positions.emplace_back(entry.SourceOf(plan).line, entry.SourceOf(plan).column);
    }
  }
  using testing::Pair;
  EXPECT_THAT(positions, ElementsAre(Pair(2, 27), Pair(3, 3), Pair(3, 50), Pair(4, 3)));
}

TEST(Plan, MayPatrolWithOrWithoutAWait) {
  const std::vector<Plan> plans = LoadedPlans(R"(
      {"mode": "patrol", "places": ["home", {"marker": "bakery"}], "wait_minutes": 0.5},
      {"mode": "patrol", "places": ["home", "bakery"]})");
  EXPECT_EQ(plans[0].act->mode, Mode::kPatrol);
  EXPECT_THAT(plans[0].places,
              ElementsAre(Field(&Place::marker, kHome), Field(&Place::marker, kBakery)));
  EXPECT_EQ(plans[0].waits->at_stops.front(), 30s);
  EXPECT_EQ(plans[1].waits->at_stops.front(), 0s);
}

TEST(Plan, AStopMayHaveAWaitOfItsOwn) {
  EXPECT_THAT(LoadedPlans(R"({"mode": "patrol", "wait_minutes": 2, "places": [
      "home", {"marker": "bakery", "wait_minutes": 10}, {"marker": "home", "wait_minutes": 0}]})")
                  .at(0)
                  .waits->at_stops,
              ElementsAre(2min, 10min, 0min));
  ExpectErrors(
      {{RoutineDoing(R"({"mode": "work", "place": {"marker": "home", "wait_minutes": 1}})"),
        R"(only a stop of a patrol has "wait_minutes" of its own)"}});
}

TEST(Plan, MayLeaveTheWorldAtAPlaceOrAtHomeAndMayNeverTalk) {
  const std::vector<Plan> plans =
      LoadedPlans(R"({"mode": "away", "place": "bakery", "talk": "never"}, {"mode": "away"})");
  EXPECT_EQ(*plans[0].act, (Act{Mode::kAway, TalkPolicy::kNever}));
  EXPECT_THAT(plans[0].places, ElementsAre(Field(&Place::marker, kBakery)));
  EXPECT_THAT(plans[1].places, ElementsAre(Field(&Place::marker, std::nullopt)));
}

TEST(Plan, MayHaveAlternativesWhichMayShareAMarker) {
  const Plan plan = LoadedPlans(R"({"mode": "visit",
      "any_of": ["home", "bakery", {"marker": "bakery", "offset_m": [2, 0]}]})")
                        .at(0);
  EXPECT_TRUE(plan.has_alternatives());
  EXPECT_THAT(plan.places, ElementsAre(Field(&Place::marker, kHome), Field(&Place::marker, kBakery),
                                       Field(&Place::marker, kBakery)));
}

TEST(Plan, RefusesBadAlternatives) {
  const auto visit = [](const std::string& fields) {
    return RoutineDoing(R"({"mode": "visit", )" + fields + "}");
  };
  ExpectErrors({
      {visit(R"("any_of": ["home"])"), R"(2 to 64, not a list of 1; for one, write "place")"},
      {visit(R"("any_of": )" + Repeated(65, R"("home")")), "2 to 64, not a list of 65"},
      {visit(R"("any_of": [])"), R"(this plan needs "place")"},
      {visit(R"("any_of": "home")"), R"("any_of" must be a list)"},
      {visit(R"("anyof": ["home", "bakery"])"), R"(did you mean "any_of"?)"},
      {visit(R"("any_of": ["home", "bakery", "home"])"), R"("home" is already in "any_of")"},
      {visit(R"("any_of": ["home", "bakry"])"), R"(no marker "bakry")"},
      {visit(R"("any_of": ["home", "bakery"], "place": "home")"), R"(both "place" and "any_of")"},
      {visit(R"("place": ["home", "bakery"])"), R"(to have one of several drawn, write "any_of")"},
      {visit(R"("places": ["home", "bakery"])"), R"(to have one of them drawn, write "any_of")"},
      {RoutineDoing(R"({"mode": "patrol", "any_of": ["home", "bakery"]})"), R"(takes no "any_of")"},
      {ListOf({kCave, visit(R"("any_of": ["home", "well"])")}), R"(routine "t:day" has no way)"},
  });
}

TEST(Plan, RefusesABadPatrol) {
  const auto patrol = [](const std::string& fields) {
    return RoutineDoing(R"({"mode": "patrol", )" + fields + "}");
  };
  ExpectErrors({
      {patrol(""), R"(this plan needs "places")"},
      {patrol(R"("place": "home")"), R"(takes a list of "places", not a "place")"},
      {patrol(R"("places": ["home"])"), "a list of 2 to 64, not a list of 1"},
      {patrol(R"("places": )" + Repeated(65, R"("home")")), "a list of 2 to 64"},
      {patrol(R"("places": ["home", 7])"), R"(each item of "places" must be a marker's id)"},
      {patrol(R"("places": ["home", "bakery"], "wait_minutes": 1441)"), "from 0 to 1440"},
      {RoutineDoing(R"({"mode": "patrl", "places": ["home", "bakery"]})"), R"(mean "patrol"?)"},
  });
}

TEST(Plan, TakesStopsAndAWaitOnlyOnPatrol) {
  EXPECT_THAT(LoadedPlans(R"({"mode": "home", "places": [], "wait_minutes": 0})").at(0).places,
              testing::SizeIs(1));
  ExpectErrors({
      {RoutineDoing(R"({"mode": "work", "places": ["home"]})"), R"("patrol" takes "places")"},
      {RoutineDoing(R"({"mode": "home", "wait_minutes": 1})"), R"("patrol" takes "wait_minutes")"},
  });
}

TEST(Plan, KeepsToItsPatternsAndLimits) {
  const auto home = [](const std::string& field) {
    return RoutineDoing(R"({"mode": "home", )" + field + "}");
  };
  ExpectErrors({
      {RoutineDoing(R"({"mode": "defend", "place": "home"})"), R"(unknown mode "defend")"},
      {RoutineDoing(R"({"mode": "pet"})"), R"(this plan needs "place")"},
      {RoutineOf(R"({"minute": 0, "plans": )" + Repeated(65, R"({"mode": "home"})") + "}"),
       "a list of 1 to 64"},
      {home(R"("animations": [""])"), R"(like "idle_look")"},
      {home(R"("topics": )" + Repeated(17, R"("ale")")), "at most 16"},
      {home(R"("animals": ["pig"])"), R"(like "core:baker")"},
      {home(R"("with": ["ann"])"), R"(like "core:baker")"},
      {home(R"("with": )" + Repeated(17, R"("t:ann")")), "at most 16"},
  });
}

TEST(Plan, WarnsOfAPartnerWhoDoesNotExist) {
  const auto meeting = [](const std::string& partner) {
    return ParseTown(
        ListOf({NpcWith(""), RoutineDoing(R"({"mode": "chat", "place": "home", "with": [)"
                                          "\n" +
                                          partner + "]}")}));
  };
  EXPECT_THAT(Warnings(meeting(R"("t:ann")")), IsEmpty());
  EXPECT_THAT(Errors(meeting(R"("t:anne")")), IsEmpty());
  EXPECT_THAT(
      Warnings(meeting(R"("t:anne")")),
      ElementsAre(R"(a.json:2:1: warning: no npc "t:anne", so it never counts as a partner )"
                  R"((did you mean "t:ann"?) [unknown-name])"));
}

}  // namespace
}  // namespace belfry::content
