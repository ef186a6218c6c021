#include <gmock/gmock.h>

#include "content/level/editor_ids.h"
#include "unit/content/levels/sketch.h"

namespace belfry::content {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

LoadResult ParseObjects(const std::string& objects, const std::string& documents = "") {
  return ParseLevel(Tmx({"......", "......", "#....."}, ObjectLayer(objects)), kWalls, documents);
}

TEST(EditorIds, ComeFromNamesInAnyScript) {
  EXPECT_EQ(IdFrom("To Hurnscald Inn", "marker"), "to-hurnscald-inn");
  EXPECT_EQ(IdFrom("Custom_Ridgeside_3Bros", "map"), "custom_ridgeside_3bros");
  EXPECT_EQ(IdFrom("009-1", "map"), "map-009-1");
  EXPECT_EQ(IdFrom(" Inn - upstairs (old) ", "map"), "inn-upstairs-old");
  EXPECT_EQ(IdFrom("B\u00e4ckerei", "map"), "backerei");
  EXPECT_EQ(IdFrom("Ba\u0308ckerei", "map"), "backerei");
  EXPECT_EQ(IdFrom("\u6751", "map"), "u6751");
  EXPECT_EQ(IdFrom("\xFF", "map"), "map");
}

TEST(EditorObjects, AMarkerHasItsPropertiesAndItsPlaceInTheFile) {
  const World world = Loaded(ParseObjects(ObjectAt("marker", "Old Well", 2, 1,
                                                   {{"facing_deg", "90"},
                                                    {"zone", "east"},
                                                    {"animals", "core:cat, core:dog"},
                                                    {"data", R"({"a": 1})"},
                                                    {"not_flags", "rain"}})));
  const Marker& well = MarkerOf(world, "old-well");
  EXPECT_EQ(well.at, TileCentre(2, 1));
  EXPECT_EQ(well.facing, 90);
  EXPECT_EQ(well.zone, "east");
  EXPECT_THAT(well.animals, ElementsAre("core:cat", "core:dog"));
  EXPECT_EQ(well.data, R"({"a":1})");
  EXPECT_FALSE(well.when.empty());
  EXPECT_FALSE(well.generated);
  EXPECT_EQ(world.files[well.source.file], "town.tmx");
  EXPECT_EQ(well.source.line, 2);
}

TEST(EditorObjects, ASeatBelongsToTheMarkerThatItNamesOrElseTheNearest) {
  const World world =
      Loaded(ParseObjects(ObjectAt("marker", "a", 0, 0, {{"facing_deg", "180"}}) +
                          ObjectAt("marker", "b", 5, 0) + ObjectAt("seat", "", 1, 0) +
                          ObjectAt("seat", "", 1, 1, {{"marker", "B"}, {"facing_deg", "45"}})));
  ASSERT_EQ(MarkerOf(world, "a").seats.size(), 1);
  EXPECT_EQ(MarkerOf(world, "a").seats[0].facing, 180);
  ASSERT_EQ(MarkerOf(world, "b").seats.size(), 1);
  EXPECT_EQ(MarkerOf(world, "b").seats[0].at, TileCentre(1, 1));
  EXPECT_EQ(MarkerOf(world, "b").seats[0].facing, 45);
}

TEST(EditorObjects, AMarkerMayBeAQueueOfSeatsForSomeModes) {
  const EditorValues modes = {{"for", "visit, work"}};
  const std::string seats = ObjectAt("seat", "", 1, 0, modes) + ObjectAt("seat", "", 2, 0, modes);
  for (const World& world :
       {Loaded(ParseObjects(ObjectAt("marker", "till", 0, 0, {{"queue", "true"}}) + seats)),
        Loaded(ParseObjects(ObjectAt("marker", "till", 0, 0) + seats,
                            R"({"kind": "marker", "id": "till", "queue": true})"))}) {
    const Marker& till = MarkerOf(world, "till");
    EXPECT_TRUE(till.queue);
    EXPECT_EQ(till.seats.at(0).at, TileCentre(1, 0));
    EXPECT_EQ(till.FirstSeatFor(Mode::kWork), 0);
    EXPECT_EQ(till.FirstSeatFor(Mode::kSit), std::nullopt);
  }
}

TEST(EditorObjects, ADocumentWithNoPointAddsToTheLevelsMarker) {
  const World world = Loaded(ParseObjects(
      ObjectAt("marker", "bench", 2, 1, {{"facing_deg", "90"}}) + ObjectAt("seat", "", 3, 1),
      R"({"kind": "marker", "id": "bench", "seats": [{"offset_mm": [-400, 0]}], "when": {"flags": ["rain"]}})"));
  ASSERT_EQ(world.markers.size(), 1);
  const Marker& bench = world.markers[0];
  ASSERT_EQ(bench.seats.size(), 2);
  EXPECT_EQ(bench.seats[1].at, (Point{2100, -1500}));
  EXPECT_EQ(bench.seats[1].facing, 90);
  EXPECT_FALSE(bench.when.empty());
}

TEST(EditorObjects, ARoomKeepsItsNameAndOutline) {
  const World world =
      Loaded(ParseObjects(ObjectAt("room", "The Bakery", 1, 0, {{"id", "my:bakery"}}, 2, 2)));
  const Room* room = world.rooms.At(TileCentre(2, 1));
  ASSERT_NE(room, nullptr);
  EXPECT_EQ(room->id, "my:bakery");
  EXPECT_EQ(room->name, "The Bakery");
  EXPECT_EQ(world.rooms.At(TileCentre(3, 1)), nullptr);
}

TEST(EditorObjects, TheLevelCanChooseOtherObjectsAndGiveAZone) {
  const World world = Loaded(ParseLevel(
      Tmx({"..#"},
          ObjectLayer(ObjectAt("area", "lounge", 0, 0) + ObjectAt("marker", "theirs", 1, 0))),
      R"("blocked": "Walls", "zone": "office", "objects": {"marker": {"class": "area"}})"));
  ASSERT_EQ(world.markers.size(), 1);
  EXPECT_EQ(MarkerOf(world, "lounge").zone, "office");
}

TEST(EditorObjects, TwoDoorsThatNameEachOtherAreOneThatClosesBothWays) {
  const World world = Loaded(ParseObjects(
      ObjectAt("door", "in", 0, 0, {{"to", "out"}}) +
      ObjectAt("door", "out", 5, 0, {{"to", "in"}, {"when", R"({"not_flags": ["curfew"]})"}}) +
      ObjectAt("door", "", 3, 0)));
  EXPECT_THAT(RoadsOf(world), ElementsAre("in = out"));
  EXPECT_EQ(world.markers.size(), 2);
  EXPECT_TRUE(world.roads[0].door);
  EXPECT_NE(world.roads[0].closable, kNeverCloses);
}

TEST(EditorObjects, AGamesOwnDoorsThatLeadNowhereMayShareAName) {
  const World world =
      Loaded(ParseObjects(ObjectAt("door", "Door", 0, 0) + ObjectAt("door", "Door", 1, 0) +
                          ObjectAt("door", "back", 2, 0)));
  ASSERT_EQ(world.markers.size(), 1);
  EXPECT_EQ(world.markers[0].id, "back");
}

TEST(EditorObjects, ASyntaxErrorBesideTheLevelIsNotBlamedOnThoseWhoUseItsMarkers) {
  EXPECT_THAT(Errors(ParseWorld({{"a.json", R"({"kind": "level" "id": "town"})"},
                                 {"b.json", RoutineDoing(R"({"mode": "work", "place": "well"})")},
                                 {"world.json", kWorld}})),
              OneError("a.json:1:18"));
}

TEST(EditorObjects, ADoorCanReferToAnotherThatHasNoName) {
  const World world = Loaded(ParseObjects(
      "<object id='1' type='door' x='5' y='5'><properties><property name='to' type='object' "
      "value='2'/>"
      "<property name='one_way' type='bool' value='true'/></properties></object><object id='2' "
      "type='door' x='45' y='15'/>"));
  EXPECT_THAT(RoadsOf(world), ElementsAre("door:0_0 > door:4_1"));
  EXPECT_TRUE(world.markers[0].generated);
}

TEST(EditorObjects, MistakesAreReportedAtTheObject) {
  const std::string well = ObjectAt("marker", "well", 1, 1);
  const std::vector<std::pair<std::string, std::string>> cases = {
      {ObjectAt("marker", "", 0, 0), "town.tmx:2:1: error: this marker needs a name"},
      {well + well, R"(town.tmx:3:1: error: marker "well" is already defined at town.tmx:2:1)"},
      {ObjectAt("marker", "a", 0, 0, {{"facing_deg", "north"}}),
       R"(town.tmx:2:1: error: "facing_deg" must be a number)"},
      {ObjectAt("marker", "a", 0, 0, {{"flags", "rian"}}),
       R"(town.tmx:2:1: error: no flag "rian" (did you mean "rain"?))"},
      {ObjectAt("marker", "a", 0, 0, {{"when", "rain"}}),
       R"(town.tmx:2:1: error: in the JSON of the property "when": )"},
      {ObjectAt("marker", "a", 0, 0, {{"data", "{"}}), R"(the property "data" must be)"},
      {well + ObjectAt("door", "", 0, 0, {{"to", "wel"}}),
       R"(town.tmx:3:1: error: no marker "wel" (did you mean "well"?))"},
      {well + ObjectAt("seat", "", 0, 0, {{"marker", "wel"}}),
       R"(no marker "wel" (did you mean "well"?))"},
      {ObjectAt("seat", "", 0, 0), "this seat's map has no marker"},
      {ObjectAt("gate", "g", 0, 0, {}, 0, 0), "a gate is an area"},
  };
  for (const auto& [objects, error] : cases) {
    EXPECT_THAT(Errors(ParseObjects(objects)), OneError(error)) << objects;
  }
}

TEST(EditorObjects, ADocumentMustAddToSomethingAndOnlyOnce) {
  const std::string objects = ObjectAt("marker", "well", 1, 1) + ObjectAt("gate", "north", 3, 0);
  const std::vector<std::pair<std::string, std::string>> cases = {
      {R"({"kind": "marker", "id": "wel"})",
       R"(since no level has a marker "wel" (did you mean "well"?))"},
      {R"({"kind": "marker", "id": "well", "tile": [0, 0]})", "is already defined"},
      {R"({"kind": "marker", "id": "well"}, {"kind": "marker", "id": "well"})",
       "is already added to"},
      {R"({"kind": "marker", "id": "well", "space": "cave"})", "in the unnamed space"},
      {R"({"kind": "marker", "id": "a", "space": "cave", "tile": [0, 0]})",
       R"(space "cave" has no tile map)"},
      {R"({"kind": "gate", "id": "nort"})",
       R"(no level has a gate "nort" (did you mean "north"?))"},
      {R"({"kind": "gate", "id": "north", "tiles": [0, 0]})", "is already defined"},
      {R"({"kind": "gate", "id": "g", "space": "cave", "outline_m": [[0, 0], [1, 0], [0, 1]]})",
       R"(space "cave" has none)"},
  };
  for (const auto& [documents, error] : cases) {
    EXPECT_THAT(Errors(ParseObjects(objects, documents)), OneError(error)) << documents;
  }
}

TEST(Gates, ComeFromTheEditorOrFromJsonAndPrecedeTheRoadsThatClose) {
  const LoadResult result =
      ParseObjects(ObjectAt("gate", "B", 1, 0, {{"not_flags", "curfew"}}) +
                       ObjectAt("gate", "B", 1, 2) + ObjectAt("gate", "c", 3, 0),
                   R"({"kind": "gate", "id": "c", "when": {"flags": ["rain"]}, "data": 7},
         {"kind": "gate", "id": "a", "tiles": [[5, 2], [5, 1]], "when": {"weekdays": ["mon"]}},
         {"kind": "marker", "id": "x", "tile": [0, 0]}, {"kind": "marker", "id": "y", "tile": [0, 1]},
         {"kind": "road", "from": "x", "to": "y", "when": {"flags": ["rain"]}})");
  EXPECT_THAT(Warnings(result), IsEmpty());
  const World world = Loaded(result);
  std::vector<std::string> names;
  for (const Closable& closable : world.closables) {
    EXPECT_FALSE(closable.when.empty()) << closable.name;
    names.push_back(closable.name);
  }
  EXPECT_THAT(names, ElementsAre(R"(the gate "a")", R"(the gate "b")", R"(the gate "b")",
                                 R"(the gate "c")", R"(the road from "x" to "y")"));
  EXPECT_EQ(world.gates[3].data, "7");
  const auto gates_at = [&](int column, int row) {
    return world.levels[0]
        .mesh
        ->gate_sets()[GroundAt(world, TileCentre(column, row)).value_or(ground::Triangle()).gates];
  };
  EXPECT_THAT(gates_at(5, 1), ElementsAre(0));
  EXPECT_THAT(gates_at(3, 0), ElementsAre(3));
  EXPECT_THAT(gates_at(5, 0), IsEmpty());
}

TEST(Gates, ThatStopNobodyGetAWarning) {
  EXPECT_THAT(Warnings(ParseObjects(ObjectAt("gate", "g", 1, 0))), OneError("never closes"));
  EXPECT_THAT(Warnings(ParseObjects(ObjectAt("gate", "g", 9, 9, {{"flags", "rain"}}))),
              OneError("covers no walkable ground"));
}

}  // namespace
}  // namespace belfry::content
