#include <gmock/gmock.h>

#include <chrono>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "unit/content/levels/sketch.h"

namespace belfry::content {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::Field;
using testing::FieldsAre;

// Its bend is the square from (100, 0) to (104, 4), in metres.
const std::string kBentHall = R"({"kind": "room", "id": "hall",
    "outline_m": [[100, 0], [130, 0], [130, 4], [104, 4], [104, 30], [100, 30]]})";
const std::string kSquareYard =
    R"({"kind": "room", "id": "yard", "outline_m": [[27, -4], [33, -4], [33, 4], [27, 4]]})";

std::string Wandering(const std::string& fields) {
  return RoutineDoing(R"({"mode": "wander", )" + fields + "}");
}

// The marker's id, the middle and the radius of a plan in the first routine.
std::tuple<std::string, Point, int32_t> AreaOfRoom(const LoadResult& result) {
  const World world = Loaded(result);
  const Place& place = world.routines.at(0).entries.at(0).plans[0].places[0];
  const Marker& marker = world.markers.at(place.marker.value_or(-1));
  return {
      marker.id,
      {marker.at.x + place.offset.x, marker.at.y + place.offset.y, marker.at.z + place.offset.z},
      place.radius};
}

TEST(Wander, WaitsOneToThreeMinutesUnlessItSaysOtherwise) {
  const auto waits = [](const std::string& field) {
    const Plan plan =
        LoadedPlans(R"({"mode": "wander", "place": {"marker": "home", "radius_m": 6}, )" + field +
                    "}")
            .at(0);
    return std::pair(plan.waits->shortest, plan.waits->longest);
  };
  EXPECT_THAT(waits(""), FieldsAre(1min, 3min));
  EXPECT_THAT(waits(R"("wait_minutes": 5)"), FieldsAre(5min, 5min));
  EXPECT_THAT(waits(R"("wait_minutes": 0)"), FieldsAre(0min, 0min));
  EXPECT_THAT(waits(R"("wait_minutes": [0.5, 10])"), FieldsAre(30s, 10min));
}

TEST(Wander, ARoomIsCoveredFromItsMarker) {
  EXPECT_THAT(AreaOfRoom(ParseTown(ListOf({kSquareYard, Wandering(R"("room": "yard")")}))),
              FieldsAre("bakery", Point{30000, 0}, 5001));
}

TEST(Wander, TheMiddleOfABentRoomIsInItsBend) {
  for (const char* at : {"[128, 2]", "[140, 2]"}) {
    const auto [marker, middle, radius] = AreaOfRoom(ParseTown(ListOf(
        {kBentHall, MarkerWith(std::string(R"("at_m": )") + at), Wandering(R"("room": "hall")")})));
    EXPECT_EQ(marker, "well");
    EXPECT_TRUE(middle.x > 100'000 && middle.x < 104'000 && middle.y > 0 && middle.y < 4000) << at;
    EXPECT_GT(radius, 26'000);
  }
}

TEST(Wander, AMarkerThatClosesDoesNotCloseItsRoom) {
  const std::string closing = MarkerWith(R"("at_m": [102, 2], "when": {"days": [1]})");
  EXPECT_EQ(std::get<0>(AreaOfRoom(
                ParseTown(ListOf({kBentHall, closing, Wandering(R"("room": "hall")")})))),
            "bakery");
}

TEST(Wander, TheMiddleOfAnUpperRoomIsOnItsStorey) {
  const std::string loft = R"({"kind": "room", "id": "loft", "height_m": [3, 6],
                               "outline_m": [[27, -4], [33, -4], [33, 4], [27, 4]]})";
  EXPECT_EQ(std::get<1>(AreaOfRoom(ParseTown(ListOf({loft, Wandering(R"("room": "loft")")})))).z,
            3000);
}

TEST(Wander, OnALevelTheMiddleIsGroundThatTheMarkerLeadsTo) {
  const auto load = [](int column) {
    return ParseLevel(Tmx({"..#......", "..#.###..", "..#.###..", "..#......"},
                          ObjectLayer(ObjectAt("marker", "step", column, 0) +
                                      ObjectAt("room", "shed", 3, 0, {}, 5, 4))),
                      kWalls, Wandering(R"("room": "shed")"));
  };
  const auto [marker, middle, radius] = AreaOfRoom(load(8));
  const World world = Loaded(load(8));
  EXPECT_TRUE(GroundAt(world, middle).has_value());
  EXPECT_NE(world.rooms.At(middle), nullptr);
  EXPECT_THAT(Errors(load(0)), OneError(R"(no marker leads into room "shed"; put one in it)"));
}

TEST(Wander, APlaceInTheRoomIsItsMiddleAndKeepsARadiusOfItsOwn) {
  const std::vector<Plan> plans = LoadedPlans(R"(
      {"mode": "wander", "room": "yard", "place": {"marker": "bakery", "offset_m": [3, 4]}},
      {"mode": "wander", "room": "yard", "place": {"marker": "bakery", "radius_m": 2}})",
                                              kSquareYard);
  EXPECT_THAT(plans[0].places, ElementsAre(Field(&Place::radius, 10'001)));
  EXPECT_THAT(plans[1].places, ElementsAre(Field(&Place::radius, 2000)));
}

TEST(Wander, RefusesAPlanWithNoAreaOrABadWait) {
  const auto in_yard = [](const std::string& fields) {
    return ListOf({kSquareYard, Wandering(fields)});
  };
  ExpectErrors({
      {Wandering(""), R"(this plan needs "place" or "room")"},
      {Wandering(R"("place": "home")"),
       R"(give this place a radius, as in {"marker": "home", "radius_m": 5}, or the plan a "room")"},
      {Wandering(R"("place": {"marker": "home", "radius_mm": 0})"), "a wanderer needs an area"},
      {Wandering(R"("place": {"marker": "home", "radius_mm": -1})"), "must be a number of"},
      {Wandering(R"("any_of": [{"marker": "home", "radius_m": 4}, "bakery"])"), "needs an area"},
      {Wandering(R"("place": "home", "radius_m": 5)"), "put this inside the place"},
      {in_yard(R"("room": "yrd")"), R"(no room "yrd" (did you mean "yard"?))"},
      {in_yard(R"("rom": "yard")"), R"(did you mean "room"?)"},
      {in_yard(R"("room": "yard", "place": "home")"), R"(this place is not in room "yard")"},
      {in_yard(R"("room": "yard", "wait_minutes": [3, 1])"), "must be [least, most]; swap the two"},
      {in_yard(R"("room": "yard", "wait_minutes": [3])"), "must be a number, or [least, most]"},
      {in_yard(R"("room": "yard", "wait_minutes": "1-3")"), "must be a number, or [least, most]"},
      {in_yard(R"("place": {"marker": "yard", "radius_m": 4})"),
       R"("yard" is a room, and a place is a marker; to wander in it, write "room": "yard")"},
      {in_yard(R"("room": "yard", "wait_minutes": [3, 1441])"), "from 0 to 1440"},
      {ListOf({kSquareYard, RoutineDoing(R"({"mode": "work", "room": "yard"})")}),
       R"(only the mode "wander" takes "room")"},
  });
}

TEST(Wander, ARoomMustBeReachableFromTheRestOfItsRoutine) {
  const std::string grotto = R"({"kind": "room", "id": "grotto", "space": "cave",
                                 "outline_m": [[-5, -5], [5, -5], [0, 5]]})";
  const std::string routine =
      RoutineDoing(R"({"mode": "work", "place": "home"}, {"mode": "wander", "room": "grotto"})");
  ExpectErrors({{ListOf({grotto, kCave, routine}), R"(routine "t:day" has no way from)"},
                {ListOf({grotto, routine}), R"(no marker leads into room "grotto")"}});
}

}  // namespace
}  // namespace belfry::content
