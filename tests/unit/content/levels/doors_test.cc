#include <gmock/gmock.h>

#include <set>
#include <utility>

#include "unit/content/levels/sketch.h"

namespace belfry::content {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

LoadResult ParseDoors(const std::string& objects, const std::string& fields = "",
                      const std::string& documents = "") {
  return ParseLevel(Tmx({"..#..", "..#.."}, ObjectLayer(objects)),
                    R"("blocked": "Walls", )" + fields, documents);
}

// How many flags must be off for each road to be open.
std::vector<size_t> LocksOfRoads(const LoadResult& result) {
  const World world = Loaded(result);
  std::vector<size_t> locks;
  locks.reserve(world.roads.size());
  for (const Road& road : world.roads) {
    locks.push_back(
        road.closable == kNeverCloses ? 0 : world.closables[road.closable].when.not_flags.size());
  }
  return locks;
}

const std::string kLockedFarEnd = ObjectAt("door", "far", 4, 0, {{"not_flags", "curfew"}});

TEST(DoorConditions, ThatOfAnEndWithNoToClosesTheDoor) {
  EXPECT_THAT(
      LocksOfRoads(ParseDoors(ObjectAt("door", "near", 0, 0, {{"to", "far"}}) + kLockedFarEnd)),
      ElementsAre(1));
  EXPECT_THAT(LocksOfRoads(ParseDoors(
                  "<object id='1' type='door' x='5' y='5'><properties><property name='to' "
                  "type='object' value='2'/></properties></object><object id='2' type='door' "
                  "x='45' y='5'>" +
                  XmlProperties({{"when", R"({"not_flags": ["rain"]})"}}) + "</object>")),
              ElementsAre(1));
}

TEST(DoorConditions, ThoseOfBothEndsMustHold) {
  const std::string near = ObjectAt("door", "near", 0, 0, {{"to", "far"}, {"not_flags", "rain"}});
  EXPECT_THAT(LocksOfRoads(ParseDoors(near + kLockedFarEnd)), ElementsAre(2));
  EXPECT_THAT(
      LocksOfRoads(ParseDoors(
          near + ObjectAt("door", "far", 4, 0, {{"to", "near"}, {"not_flags", "rain, curfew"}}))),
      ElementsAre(2));
}

// How many different draws decide the ways of a level, and how many ways have a chance.
std::pair<size_t, size_t> DrawsOfWays(const LoadResult& result) {
  std::vector<Draw> keys;
  for (const Closable& way : Loaded(result).closables) {
    if (!way.when.chance.is_certain()) keys.push_back(way.when.chance.key);
  }
  return {std::set(keys.begin(), keys.end()).size(), keys.size()};
}

TEST(DoorConditions, TheWaysOfOneDoorwayOrGateShareItsChance) {
  const EditorValues half = {{"chance", "0.5"}};
  const std::string far = ObjectAt("door", "far", 4, 0, half);
  const std::string warps =
      ObjectAt("warp", "", 0, 0, {{"dest", "far"}}) + ObjectAt("warp", "", 0, 1, {{"dest", "far"}});
  const std::string rule = R"("warps": {"properties": {"dest": "{object}"})";
  const std::pair<size_t, size_t> one_for_two(1, 2);
  EXPECT_EQ(DrawsOfWays(ParseDoors(warps + far, rule + "}")), one_for_two);
  EXPECT_EQ(DrawsOfWays(ParseDoors(warps + ObjectAt("door", "far", 4, 0),
                                   rule + R"(, "when": {"chance": 0.5}})")),
            one_for_two);
  EXPECT_EQ(DrawsOfWays(
                ParseDoors(ObjectAt("gate", "g", 0, 0, half) + ObjectAt("gate", "g", 4, 0, half))),
            one_for_two);
  EXPECT_THAT(
      Errors(ParseDoors(ObjectAt("door", "near", 0, 0, {{"to", "far"}, {"chance", "0.2"}}) + far)),
      OneError(R"(the two ends of this door have a different "chance")"));
}

TEST(DoorConditions, ThatOfAOneWayDoorIsOnlyForTheWayFromIt) {
  EXPECT_THAT(
      LocksOfRoads(ParseDoors(
          ObjectAt("door", "a", 0, 0, {{"to", "b"}, {"one_way", "true"}}) +
          ObjectAt("door", "b", 4, 0, {{"to", "a"}, {"one_way", "true"}, {"not_flags", "rain"}}))),
      ElementsAre(0, 1));
}

TEST(DoorConditions, AlsoCloseWarpsAndTheDoorsOfDocuments) {
  EXPECT_THAT(LocksOfRoads(ParseDoors(ObjectAt("warp", "", 0, 0, {{"dest", "Far"}}) + kLockedFarEnd,
                                      R"("warps": {"properties": {"dest": "{object}"}})")),
              ElementsAre(1));
  EXPECT_THAT(
      LocksOfRoads(ParseDoors(kLockedFarEnd, R"("doors": [{"tile": [0, 0], "to_tile": [4, 0]}])")),
      ElementsAre(1));
  EXPECT_THAT(LocksOfRoads(ParseDoors(ObjectAt("marker", "yard", 0, 0) + kLockedFarEnd, "",
                                      RoadWith(R"("from": "yard", "to": "far", "door": true)"))),
              ElementsAre(1));
}

TEST(DoorConditions, ThatOfADoorWithAToAlsoClosesOthersThatEndAtIt) {
  EXPECT_THAT(LocksOfRoads(ParseDoors(
                  ObjectAt("marker", "yard", 0, 1) +
                      ObjectAt("door", "far", 4, 0, {{"to", "yard"}, {"not_flags", "rain"}}),
                  R"("doors": [{"tile": [0, 0], "to_tile": [4, 0]}])")),
              ElementsAre(1, 1));
}

TEST(DoorConditions, ThatOfAOneWayDoorIsNotUndoneByTheDoorThatLeadsBack) {
  const World world = Loaded(ParseDoors(
      ObjectAt("door", "b", 4, 0, {{"to", "a"}}) +
      ObjectAt("door", "a", 0, 0, {{"to", "b"}, {"one_way", "true"}, {"not_flags", "rain"}})));
  EXPECT_THAT(world.roads, testing::AllOf(testing::SizeIs(2),
                                          testing::Each(testing::Field(&Road::one_way, true))));
}

TEST(DoorConditions, ApplyToADoorThatEndsWithinHalfATile) {
  EXPECT_THAT(LocksOfRoads(ParseDoors("<object id='1' type='door' x='46' y='4'>" +
                                          XmlProperties({{"not_flags", "rain"}}) + "</object>",
                                      R"("doors": [{"tile": [0, 0], "to_tile": [4, 0]}])")),
              ElementsAre(1));
}

TEST(DoorConditions, OneThatClosesNothingIsAnErrorThatSuggestsAGate) {
  EXPECT_THAT(Errors(ParseDoors(kLockedFarEnd)),
              OneError(R"(town.tmx:2:1: error: this door has a condition but no "to")"));
  EXPECT_THAT(Errors(ParseDoors(ObjectAt("door", "", 0, 0, {{"flags", "rain"}}))),
              OneError(R"(give it the class "gate")"));
}

TEST(DoorConditions, EndsThatListDifferentDaysAreAnError) {
  const std::string near =
      ObjectAt("door", "near", 0, 0, {{"to", "far"}, {"weekdays", "mon, tue"}});
  EXPECT_THAT(
      Errors(ParseDoors(near + ObjectAt("door", "far", 4, 0, {{"weekdays", "Tuesday, mon"}}))),
      IsEmpty());
  EXPECT_THAT(Errors(ParseDoors(near + ObjectAt("door", "far", 4, 0, {{"weekdays", "wed"}}))),
              OneError(R"(the two ends of this door have different "weekdays")"));
}

TEST(EditorObjects, OneWayOnADoorWithNoToGetsAWarning) {
  EXPECT_THAT(Warnings(ParseDoors(ObjectAt("door", "near", 0, 0, {{"to", "far"}}) +
                                  ObjectAt("door", "far", 4, 0, {{"one_way", "true"}}))),
              OneError(R"("one_way" has no effect on a door with no "to")"));
}

const Rows kTwoYards = {"...#...", "...#...", "...#..."};

// The door "hatch" is at tile (3, 1). The marker "cave" is in another space.
LoadResult ParseHatch(const Rows& walls, const std::string& to, const std::string& markers) {
  return ParseLevel(
      Tmx(walls, ObjectLayer(ObjectAt("door", "hatch", 3, 1, {{"to", to}}) + markers)), kWalls,
      R"({"kind": "marker", "id": "cave", "space": "cave", "at_m": [0, 0]})");
}

const std::string kWestMarker = ObjectAt("marker", "west", 0, 0);
const std::string kEastMarker = ObjectAt("marker", "east", 6, 0);

TEST(DoorInAWall, IsPutOnTheSideThatItDoesNotLeadTo) {
  for (const auto& [to, x] : {std::pair("west", 4250), std::pair("east", 2750)}) {
    const LoadResult result = ParseHatch(kTwoYards, to, kWestMarker + kEastMarker);
    EXPECT_THAT(Warnings(result), IsEmpty());
    EXPECT_EQ(MarkerOf(Loaded(result), "hatch").at.x, x);
  }
}

TEST(DoorInAWall, IsPutOnTheOnlySideThatHasMarkers) {
  for (const auto& [marker, x] : {std::pair(kWestMarker, 2750), std::pair(kEastMarker, 4250)}) {
    const LoadResult result = ParseHatch(kTwoYards, "cave", marker);
    EXPECT_THAT(Warnings(result), IsEmpty());
    EXPECT_EQ(MarkerOf(Loaded(result), "hatch").at.x, x);
  }
}

TEST(DoorInAWall, GetsAWarningIfEitherSideMayBeMeant) {
  const std::string warning = "at tile (3, 1) of town.tmx, is in a wall with ground on both sides";
  EXPECT_THAT(Warnings(ParseHatch(kTwoYards, "cave", kWestMarker + kEastMarker)),
              OneError(warning));
  EXPECT_THAT(
      Warnings(ParseHatch({"...#...", "...#...", "...#...", "......."}, "cave", kWestMarker)),
      OneError(warning));
}

TEST(DoorInAWall, GetsNoWarningOnAPillar) {
  EXPECT_THAT(Warnings(ParseHatch({".......", "...#...", "......."}, "cave", kWestMarker)),
              IsEmpty());
}

}  // namespace
}  // namespace belfry::content
