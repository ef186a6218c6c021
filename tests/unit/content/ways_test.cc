#include <gmock/gmock.h>

#include <string>

#include "unit/content/small_town.h"

namespace belfry::content {
namespace {

using testing::IsEmpty;

const std::string kWell = MarkerWith(R"("at_mm": [0, 0])");
const std::string kErrand = RoutineDoing(R"({"mode": "patrol", "places": ["bakery", "well"]})");

std::string Way(const std::string& from, const std::string& to, const std::string& fields = "") {
  return RoadWith(R"("from": ")" + from + R"(", "to": ")" + to + R"(", )" + fields);
}
std::string OneWay(const std::string& from, const std::string& to) {
  return Way(from, to, R"("one_way": true)");
}

// A routine, t:day, that goes to `place` and has the well as its home.
std::string AtHomeInTheWell(const std::string& place) {
  return R"({"kind": "routine", "id": "t:day", "home": "well", "entries": [
                {"minute": 0, "plans": [{"mode": "work", "place": ")" +
         place + R"("}]}]})";
}

bool SameRegion(const World& world, std::string_view a, std::string_view b) {
  return MarkerOf(world, a).region == MarkerOf(world, b).region;
}

TEST(Ways, JoinAllOfASpaceWhereThereAreNoRoads) {
  const World world = Loaded(ParseTown(kCave));
  EXPECT_TRUE(SameRegion(world, "home", "bakery"));
  EXPECT_FALSE(SameRegion(world, "home", "well"));
}

TEST(Ways, FollowOnlyRoadsAndDoorsWhereThereAreAny) {
  const World world = Loaded(ParseTown(ListOf({kCave, Way("well", "home", R"("door": true)")})));
  EXPECT_TRUE(SameRegion(world, "home", "well"));
  EXPECT_FALSE(SameRegion(world, "home", "bakery"));
}

TEST(Ways, MayBeALoopOfOneWayRoads) {
  const World world =
      Loaded(ParseTown(ListOf({kWell, kErrand, OneWay("home", "well"), OneWay("well", "bakery"),
                               OneWay("bakery", "home")})));
  EXPECT_TRUE(SameRegion(world, "bakery", "well"));
}

TEST(Ways, ThatAreMissingNameBothMarkersAndTheCause) {
  const std::string gap = R"(routine "t:day" has no way from "bakery" to "well": )";
  const std::string pond = R"({"kind": "marker", "id": "pond", "at_mm": [0, 0]})";
  const std::string street = Way("home", "bakery");
  const std::string no_door = R"(no door joins the unnamed space to space "cave")";
  ExpectErrors({
      {ListOf({kErrand, kCave}), gap + no_door},
      {ListOf({kErrand, kCave, street}), gap + no_door},
      {ListOf({kErrand, kWell, street}), gap + R"(no road starts or ends at "well")"},
      {ListOf({kErrand, kWell, Way("home", "well")}),
       gap + R"(no road starts or ends at "bakery")"},
      {ListOf({kErrand, kWell, street, pond, Way("well", "pond")}), gap + "no road joins them"},
      {ListOf({kErrand, kWell, street, OneWay("well", "home")}), gap + "a one-way road"},
      {ListOf({kErrand, kWell, street, OneWay("home", "well")}),
       R"(no way from "well" to "bakery": a one-way road)"},
  });
}

TEST(Ways, MustReachFallbackPlans) {
  ExpectErrors({{ListOf({kCave, RoutineDoing(R"({"mode": "sit", "place": "home"},
                                                {"mode": "sit", "place": "well"})")}),
                 R"(no way from "home" to "well")"}});
}

TEST(Ways, MustJoinAllTheRoutinesAndHomesOfAnNpc) {
  const std::string variant = R"("variants": [{"when": {"days": [1]}, "routine": "t:day"}])";
  const std::string in_the_cave = RoutineDoing(R"({"mode": "work", "place": "well"})");
  const std::string in_town = R"({"kind": "routine", "id": "t:bake", "entries": [
      {"minute": 0, "plans": [{"mode": "work", "place": "bakery"}]}]})";
  const std::string baker =
      R"({"kind": "npc", "id": "t:ann", "routine": "t:bake", "home": "home", )" + variant + "}";
  ExpectErrors({
      {ListOf({kCave, in_the_cave, in_town, baker}),
       R"("t:ann" has no way from "bakery" to "well")"},
      {ListOf({kCave, in_the_cave, NpcWith(variant)}), R"(no way from "well" to "home")"},
      {ListOf({kCave, in_the_cave, NpcWith(variant + R"(, "home": "bakery")")}),
       R"(no way from "well" to "bakery")"},
      {ListOf({kCave, AtHomeInTheWell("bakery"), NpcWith(variant)}),
       R"(no way from "bakery" to "well")"},
  });
}

TEST(Ways, NeedNotReachAHomeThatTheNpcsOwnBeats) {
  const std::string npc = R"({"kind": "npc", "id": "t:ann", "routine": "t:day", "home": "home"})";
  EXPECT_THAT(Errors(ParseTown(ListOf({kCave, AtHomeInTheWell("bakery"), npc}))), IsEmpty());
}

TEST(Ways, BlameASharedHomeOnce) {
  const std::string text = ListOf({AtHomeInTheWell("bakery"), kCave,
                                   R"({"kind": "npc", "id": "t:al", "routine": "t:day"})",
                                   R"({"kind": "npc", "id": "t:bo", "routine": "t:day"})"});
  EXPECT_THAT(Errors(ParseTown(text)), OneError(R"(a.json:1:45: error: npc "t:al" has no way)"));
}

TEST(Ways, AreNotBlamedForABrokenRoad) {
  ExpectErrors({{ListOf({kErrand, kWell, Way("home", "bakery"), Way("home", "wel")}),
                 R"(no marker "wel")"}});
}

TEST(Ways, MayRunThroughTensOfThousandsOfMarkers) {
  constexpr int kCount = 30'000;
  const auto id = [](int number) { return "m" + std::to_string(number % kCount); };
  std::vector<std::string> documents;
  for (int i = 0; i < kCount; ++i) {
    documents.push_back(R"({"kind": "marker", "at_mm": [0, 0], "id": ")" + id(i) + R"("})");
    documents.push_back(OneWay(id(i), id(i + 1)));
  }
  EXPECT_TRUE(SameRegion(Loaded(ParseTown(ListOf(documents))), id(0), id(kCount / 2)));
}

TEST(Ways, CloseOnlyIfTheyHaveAWhen) {
  const World world = Loaded(ParseTown(
      ListOf({kCave, Way("well", "home", R"("door": true, "when": {"weekdays": ["sun"]})"),
              Way("home", "bakery", R"("when": {})")})));
  ASSERT_EQ(world.closables.size(), 1);
  EXPECT_EQ(world.closables[0].name, R"(the door from "well" to "home")");
  EXPECT_EQ(world.closables[0].when, Condition{.weekdays = 1 << 6});
  for (const Road& road : world.roads) EXPECT_EQ(road.closable, road.door ? 0 : kNeverCloses);
}

TEST(Ways, CannotAskAboutAnUnknownFlag) {
  EXPECT_THAT(Errors(ParseTown(Way("home", "bakery", R"("when": {"flags": ["flood"]})"))),
              OneError(R"(no flag "flood")"));
}

}  // namespace
}  // namespace belfry::content
