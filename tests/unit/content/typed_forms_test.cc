// Content as people and exporters write it gives the same world as the clean form.

#include <gmock/gmock.h>

#include <chrono>
#include <string>

#include "unit/content/small_town.h"

namespace belfry::content {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

Marker WellWith(const std::string& fields) {
  return MarkerOf(Loaded(ParseTown(MarkerWith(fields))), "well");
}

Entry OnlyEntryOf(const std::string& routine) {
  return Loaded(ParseTown(routine)).routines.at(0).entries.at(0);
}

TEST(TypedForms, EveryLengthMayBeInMetres) {
  const World world = Loaded(ParseTown(
      ListOf({MarkerWith(R"("at_m": [30.25, -2, 1.0005], "seats": [{"offset_m": [0.6, 0]}])"),
              RoadWith(R"("from": "home", "to": "well", "via_m": [[15, 4.35]])"),
              NpcWith(R"("walk_m_per_minute": 80.5)"), RoutineDoing(R"({"mode": "visit",
                  "place": {"marker": "well", "offset_m": [1, -1.5], "radius_m": 2.5}})"),
              R"({"kind": "room", "id": "hall", "outline_m": [[0, 0], [4.2, 0], [0, 3]],
                  "height_m": [0, 2.8]})"}),
      WorldWith(R"("earshot_m": 12, "walk_m_per_minute": 6)")));
  EXPECT_EQ(MarkerOf(world, "well").at, (Point{30'250, -2000, 1001}));
  EXPECT_EQ(MarkerOf(world, "well").seats.at(0).at.x, 30'850);
  EXPECT_THAT(world.roads.at(0).via, ElementsAre(Point{15'000, 4350}));
  EXPECT_EQ(world.npcs.at(0).traits->walk_mm_per_minute, 80'500);
  const Place& place = world.routines.at(0).entries.at(0).plans[0].places[0];
  EXPECT_EQ(place.offset.y, -1500);
  EXPECT_EQ(place.radius, 2500);
  const Room& hall = world.rooms.all().at(0);
  EXPECT_THAT(hall.outline, ElementsAre(Corner{0, 0}, Corner{4200, 0}, Corner{0, 3000}));
  EXPECT_EQ(hall.height.value_or(Storey()).high, 2800);
  EXPECT_EQ(world.tuning.earshot_mm, 12'000);
  EXPECT_EQ(world.default_traits.walk_mm_per_minute, 6000);
  EXPECT_THAT(world.warnings, IsEmpty());
}

TEST(TypedForms, ErrorsAboutMetresAreInMetresAndNameTheFieldsAsWritten) {
  ExpectErrors({
      {MarkerWith(R"("at_mm": [0, 0], "at_m": [0, 0])"), R"(both "at_mm" and "at_m"; keep one)"},
      {MarkerWith(R"("at_m": [500001, 0])"), "metres from -500000 to 500000, not 500001"},
      {MarkerWith(R"("at_m": 3)"), "[x, y, z] in metres"},
      {MarkerWith(R"("ta_m": [0, 0])"), R"(did you mean "at_m"?)"},
      {RoadWith(R"("from": "home", "to": "bakery", "door": true, "via_m": [[1, 1]])"),
       R"(takes no "via_m")"},
  });
}

TEST(TypedForms, AFractionOfAMillimetreIsRounded) {
  EXPECT_EQ(WellWith(R"("at_mm": [30000.000000000004, -1999.5, 1e-13])").at,
            (Point{30'000, -2000}));
  const Entry entry = OnlyEntryOf(
      RoutineDoing(R"({"mode": "visit", "place": {"marker": "home", "radius_mm": -1e-13}})"));
  EXPECT_EQ(entry.plans[0].places[0].radius, 0);
}

TEST(TypedForms, TimesMayHaveAmOrPmAndACapitalDay) {
  const auto at = [](const std::string& time) {
    return RoutineOf(R"({"plans": [{"mode": "home"}], "at": ")" + time + R"("})");
  };
  EXPECT_EQ(OnlyEntryOf(at("6:40 PM")).start, std::chrono::minutes(18 * 60 + 40));
  EXPECT_EQ(base::FormatTime(Loaded(ParseTown("[]", WorldWith(R"("start": "D3 9 pm")"))).start),
            "d3 21:00");
  ExpectErrors({{at("13:00 AM"), R"(from "12:00 AM" to "11:59 PM", not the text "13:00 AM")"}});
}

TEST(TypedForms, AnEnglishWeekdayMayBeInFullOrShortInAnyCase) {
  const auto on = [](const std::string& days, const std::string& world) {
    return ParseTown(MarkerWith(R"("at_mm": [0, 0], "when": {"weekdays": )" + days + "}"), world);
  };
  const auto weekdays = [&](const std::string& days, const std::string& world = kWorld) {
    return MarkerOf(Loaded(on(days, world)), "well").when.weekdays;
  };
  EXPECT_EQ(weekdays(R"(["Monday", "Tues", "SUN"])"), 0b1000011);
  EXPECT_EQ(weekdays(R"(["sun"])", WorldWith(R"("weekdays": ["Sunday", "Monday"])")), 0b1);

  const std::string alike = WorldWith(R"("weekdays": ["mon", "Mon", "fireday"])");
  EXPECT_EQ(weekdays(R"(["Mon"])", alike), 0b10);
  EXPECT_THAT(Errors(on(R"(["Monday"])", alike)), OneError(R"(no weekday "Monday")"));
  EXPECT_THAT(Errors(on(R"(["Fireday"])", alike)), OneError(R"(did you mean "fireday"?)"));
}

TEST(TypedForms, KeywordsMayBeInAnyLetterCaseButIdsMayNot) {
  const World world = Loaded(ParseTown(R"([
      {"kind": "Routine", "id": "t:day", "defends": True, "home": NULL, "entries": [
        {"at": "6:00", "plans": [{"mode": "WORK", "place": "bakery", "talk": " Serve "}]}]},
      {"kind": "DEMEANOUR", "id": "t:busy", "words": "busy", "states": ["At-Place"]}])"));
  const Act& act = *world.routines.at(0).entries.at(0).plans[0].act;
  EXPECT_EQ(act.mode, Mode::kWork);
  EXPECT_EQ(act.talk, TalkPolicy::kServe);
  EXPECT_TRUE(world.routines.at(0).habits->defends);
  EXPECT_EQ(world.demeanours.at(0).states, 1);
  ExpectErrors(
      {{NpcWith(R"("home": "Bakery")"), R"(did you mean "bakery"?)"},
       {R"({"kind": "npc", "id": "T:Ann", "routine": "t:rest"})", R"(like "core:baker")"}});
}

TEST(TypedForms, NullLeavesAFieldOut) {
  const Marker well = WellWith(R"("at_mm": null, "at_m": [1, 2], "space": null, "zone": null,
      "facing_deg": null, "seats": null, "animals": null, "when": {"flags": null})");
  EXPECT_EQ(well.at, (Point{1000, 2000}));
  EXPECT_TRUE(well.when.empty());
  const Entry entry = OnlyEntryOf(RoutineOf(R"({"at": null, "minute": 90, "when": null,
      "plans": [{"mode": "home", "place": null, "places": null, "wait_minutes": null}]})"));
  EXPECT_EQ(entry.start, std::chrono::minutes(90));
  ExpectErrors({{MarkerWith(R"("at_mm": null)"), R"(this marker needs "at_mm" or "at_m")"},
                {R"({"kind": null})", R"(this document needs "kind")"},
                {NpcWith(R"("hoem": null)"), R"(unknown field "hoem")"}});
}

TEST(TypedForms, ANumberMayBeInQuotesUnlessItsSeparatorIsAmbiguous) {
  const Marker well = WellWith(R"("at_mm": ["30000", " -2e3 ", "+1500.25"], "facing_deg": "90")");
  EXPECT_EQ(well.at, (Point{30'000, -2000, 1500}));
  EXPECT_EQ(well.facing, 90);
  EXPECT_EQ(WellWith(R"("at_m": ["1.500", "0"])").at.x, 1500);
  EXPECT_TRUE(
      Loaded(ParseTown(RoutineWith(R"("defends": "TRUE")"))).routines.at(0).habits->defends);
  ExpectErrors({
      {MarkerWith(R"("at_mm": ["30,000", 0])"), R"(and no comma, not the text "30,000")"},
      {MarkerWith(R"("at_mm": ["30.000", 0])"), "a point that may separate thousands"},
      {NpcWith(R"("max_talkers": "1.000")"), "a point that may separate thousands"},
      {NpcWith(R"("max_talkers": "1001")"), R"(from 1 to 1000, not the text "1001")"},
      {NpcWith(R"("travel_hours": "nan")"), R"(not the text "nan")"},
      {MarkerWith(R"("at_m": ["1e999", 0])"), R"(not the text "1e999")"},
  });
}

}  // namespace
}  // namespace belfry::content
