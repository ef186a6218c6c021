#include <gmock/gmock.h>

#include <string>

#include "unit/content/small_town.h"

namespace belfry::content {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;

TEST(Map, PutsSeatsAroundTheirMarker) {
  const World world = Loaded(ParseTown(MarkerWith(R"(
      "at_mm": [10, 20, 30], "space": "cave", "facing_deg": 90,
      "seats": [{}, {"offset_mm": [1, -2, 3], "facing_deg": 0}])")));
  EXPECT_THAT(MarkerOf(world, "well").seats,
              ElementsAre(FieldsAre(Point{10, 20, 30, 1}, 90, Seat().modes),
                          FieldsAre(Point{11, 18, 33, 1}, 0, Seat().modes)));
}

TEST(Map, ASeatIsForSittingUnlessItNamesItsModes) {
  const World world = Loaded(ParseTown(MarkerWith(
      R"("at_mm": [0, 0], "seats": [{"for": []}, {"for": ["Sleep", "home"]}, {"for": ["work"]}])")));
  const Marker& well = MarkerOf(world, "well");
  EXPECT_EQ(well.FirstSeatFor(Mode::kSit), 0);
  EXPECT_EQ(well.FirstSeatFor(Mode::kSleep), 1);
  EXPECT_EQ(well.FirstSeatFor(Mode::kHome), 1);
  EXPECT_EQ(well.FirstSeatFor(Mode::kWork), 2);
  EXPECT_EQ(well.FirstSeatFor(Mode::kVisit), std::nullopt);
  EXPECT_FALSE(well.seats.at(1).IsFor(Mode::kSit));
  EXPECT_FALSE(well.queue);
}

TEST(Map, AQueueIsSeatsThatAreAllForTheSameModes) {
  const auto well = [](const std::string& fields) {
    return MarkerWith(R"("at_mm": [0, 0], )" + fields);
  };
  EXPECT_TRUE(
      MarkerOf(Loaded(ParseTown(well(R"("queue": true, "seats": [{}, {}])"))), "well").queue);
  ExpectErrors({
      {well(R"("queue": true)"), R"(a queue needs "seats": the places in its line, front first)"},
      {well(R"("queue": true, "seats": [{"for": ["visit"]}, {}])"),
       R"(this one needs the same "for" as the first)"},
      {well(R"("queue": true, "seats": [{"for": ["visit"]}, {"for": "visit"}])"),
       R"("for" must be a list of modes, like ["sleep"], not the text "visit")"},
      {well(R"("seats": [{"for": ["slep"]}])"), R"(unknown mode "slep" (did you mean "sleep"?))"},
      {well(R"("seats": [{"for": ["wander"]}])"), "must be a mode that stays in one place"},
  });
}

TEST(Map, GivesAMarkerItsAnimals) {
  const World world = Loaded(ParseTown(MarkerWith(R"("at_mm": [0, 0], "animals": ["t:frog"])")));
  EXPECT_THAT(MarkerOf(world, "well").animals, ElementsAre("t:frog"));
}

TEST(Map, RefusesBadSeatsAndAnimals) {
  const auto well = [](const std::string& field) {
    return MarkerWith(R"("at_mm": [0, -1], )" + field);
  };
  ExpectErrors({
      {well(R"("seats": [{"offset_mm": [0, -500000000]}])"), "is 500000001 mm from the origin"},
      {well(R"("seats": [{"offset": [0, 0]}])"), R"(in this seat (did you mean "offset_mm"?))"},
      {well(R"("seats": 4)"), "must be a list"},
      {well(R"("seats": )" + Repeated(1001, "{}")), "at most 1000"},
      {well(R"("animals": ["frog"])"), R"(like "core:baker")"},
      {well(R"("animals": )" + Repeated(65, R"("t:frog")")), "at most 64"},
  });
}

TEST(Map, KeepsTheSpacesOfTheWorldThatItReplaces) {
  const World before{.spaces = {"", "gone", "cave"}};
  const std::string attic = R"({"kind": "marker", "id": "bed", "at_mm": [0, 0], "space": "attic"})";
  const World world = Loaded(ParseWorld({{"a.json", ListOf({kWorld, kCave, attic})}}, &before));
  EXPECT_THAT(world.spaces, ElementsAre("", "gone", "cave", "attic"));
  EXPECT_EQ(MarkerOf(world, "well").at.space, 2);
  EXPECT_EQ(MarkerOf(world, "bed").at.space, 3);
}

TEST(Map, SortsRoadsByWhereTheyStartAndBendsThemInTheirOwnSpace) {
  const World world = Loaded(ParseTown(ListOf({
      kCave,
      R"({"kind": "marker", "id": "pool", "at_mm": [9, 9], "space": "cave"})",
      RoadWith(R"("from": "well", "to": "pool", "via_mm": [[1, 2], [3, 4, 5]], "one_way": true)"),
      RoadWith(R"("from": "home", "to": "well", "door": true, "via_mm": [], "data": {"key": 1})"),
  })));
  const auto at = [&](std::string_view id) { return world.FindMarker(id); };
  EXPECT_THAT(world.roads, ElementsAre(FieldsAre(at("home"), at("well"), ElementsAre(), false, true,
                                                 kNeverCloses, R"({"key":1})"),
                                       FieldsAre(at("well"), at("pool"),
                                                 ElementsAre(Point{1, 2, 0, 1}, Point{3, 4, 5, 1}),
                                                 true, false, kNeverCloses, "")));
}

TEST(Map, RefusesBadRoads) {
  const auto road = [](const std::string& fields) {
    return ListOf({kCave, RoadWith(R"("from": "home", )" + fields)});
  };
  ExpectErrors({
      {road(""), R"(this road needs "to")"},
      {road(R"("to": "home")"), R"(this road ends where it starts, at "home")"},
      {road(R"("to": "well")"), R"("home" is in the unnamed space and "well" is in space "cave")"},
      {road(R"("to": "well", "door": true, "via_mm": [[0, 0]])"), R"(takes no "via_mm")"},
      {road(R"("to": "well", "door": "yes")"), "must be true or false"},
      {road(R"("to": "well", "dor": true)"), R"(did you mean "door"?)"},
      {road(R"("to": "bakery", "one_way": 1)"), "must be true or false"},
      {road(R"("to": "bakery", "via_mm": [[1]])"), R"(each item of "via_mm" must be [x, y])"},
  });
}

TEST(Map, ReportsAMissingMarkerThatOnlyRoadsName) {
  const std::string road = RoadWith(R"("from": "home", "to": "mill")");
  EXPECT_THAT(Errors(ParseTown(ListOf({road, road}))), testing::SizeIs(2));
}

}  // namespace
}  // namespace belfry::content
