#include "insight/check/check_world.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <stdexcept>

#include "content/load.h"
#include "unit/insight/street.h"
#include "unit/sim/support/bakery.h"

namespace belfry::insight {
namespace {

using sim::Entry;
using sim::EntryOf;
using sim::PlanAt;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

TEST(CheckWorld, WarnsOfAnEntryCloserThanItsWalkButNotOfOneThatJustFits) {
  EXPECT_THAT(
      (Street{{Entry("08:00", "work", "shop"), Entry("08:15", "visit", "bench")}}.Warnings()),
      IsEmpty());
  EXPECT_THAT(
      (Street{{Entry("08:00", "work", "shop"), Entry("08:14", "visit", "bench")}}.Warnings()),
      ElementsAre(
          R"(3 tight-entry: this entry starts 14 min after the one at a.json:2, but the walk from "shop" )"
          R"(to "bench" takes 15 min; for example t:ann at d1 08:14 (mon, day 1 of core:spring))"));
}

TEST(CheckWorld, FindsTheOneDayAndTheFlagsThatMakeAnEntryTight) {
  const Street street{
      {Entry("08:00", "work", "shop"),
       EntryOf(
           "08:05", {PlanAt("visit", "bench")},
           R"("when": {"seasons": ["core:autumn"], "days": [13], "flags": ["rain", "fair"]})")}};
  EXPECT_THAT(
      street.Warnings(),
      ElementsAre(HasSubstr("at d69 08:05 (sat, day 13 of core:autumn) with fair and rain on")));
}

TEST(CheckWorld, FindsAWalkThatIsTightOnlyOnTheNightBetweenTwoSeasons) {
  const Street street{.entries = {Entry("04:00", "work", "shop")},
                      .routine = R"(, "shifts": [{"season": "core:summer", "minutes": -350}])"};
  EXPECT_THAT(street.Warnings(),
              ElementsAre(AllOf(HasSubstr("starts 10 min after"), HasSubstr("at d28 22:10"))));
}

TEST(CheckWorld, WarnsOfAPlanBehindOneThatAlwaysWins) {
  EXPECT_THAT(
      (Street{{EntryOf("08:00", {PlanAt("work", "shop"), PlanAt("visit", "bench", kInRain)})}}
           .Warnings()),
      ElementsAre(AllOf(
          StartsWith("2 never-wins: this plan never wins: whenever it could, another comes first"),
          HasSubstr("with rain on"))));
  EXPECT_THAT(
      (Street{{EntryOf("08:00", {PlanAt("visit", "bench", kInRain), PlanAt("work", "shop")})}}
           .Warnings()),
      IsEmpty());
}

TEST(CheckWorld, WarnsOfAFallbackForPlansThatBetweenThemCoverEveryCase) {
  const Street street{
      {EntryOf("08:00", {PlanAt("visit", "bench", kInRain),
                         PlanAt("work", "shop", R"("when": {"not_flags": ["rain"]})"),
                         PlanAt("home", "home")})}};
  EXPECT_THAT(street.Warnings(), ElementsAre(StartsWith("2 never-wins")));
}

TEST(CheckWorld, WarnsOfAPlanWhoseMarkerIsClosedWheneverItIsTried) {
  const Street street{
      {EntryOf("08:00", {PlanAt("work", "stall")}, R"("when": {"weekdays": ["tue"]})")}};
  EXPECT_THAT(street.Warnings(),
              ElementsAre(HasSubstr("stall is closed since it is tue, not sat")));
}

TEST(CheckWorld, LeavesAloneWhatRestsOnSeatsOrAnimals) {
  const Street street{
      {EntryOf("08:00", {PlanAt("sit", "bench"), PlanAt("pet", "shop"), PlanAt("work", "shop")})}};
  EXPECT_THAT(street.Warnings(), IsEmpty());
}

TEST(CheckWorld, WarnsOfAnEntryOrAVariantThatNeverWinsButNotOfItsParts) {
  const Street entries{
      {EntryOf("08:00", {PlanAt("work", "shop")}, kInRain),
       EntryOf("08:00", {PlanAt("visit", "bench")}, R"("when": {"flags": ["rain", "fair"]})"),
       EntryOf("12:00", {PlanAt("visit", "bench")},
               R"("when": {"days": [1], "weekdays": ["sun"]})")}};
  EXPECT_THAT(entries.Warnings(), ElementsAre(StartsWith("3 never-wins: this entry"),
                                              StartsWith("4 never-wins: this entry")));

  const Street variants{.ann = R"(, "variants": [{"routine": "t:day"}, {"routine": "t:day", )" +
                               kInRain + "}]"};
  EXPECT_THAT(variants.Warnings(),
              ElementsAre(StartsWith("3 never-wins: this variant never wins")));
}

TEST(CheckWorld, WithTooManyFlagsToCombineTriesThoseThatEachPartWantsAndSaysSo) {
  Street street;
  for (int i = 0; i < 20; ++i) {
    absl::StrAppend(&street.flags, R"(, "a)", i, R"(", "b)", i, R"(")");
    street.entries.push_back(
        EntryOf("08:00", {PlanAt("work", "shop")},
                absl::StrCat(R"("when": {"flags": ["a)", i, R"(", "b)", i, R"("]})")));
  }
  EXPECT_THAT(street.Warnings(), IsEmpty());
  street.entries.push_back(street.entries.back());
  EXPECT_THAT(
      street.Warnings(),
      ElementsAre(StartsWith("22 never-wins: this entry wins with none of the flags tried")));
}

TEST(CheckWorld, WarnsOfSeatsThatAreWantedAtOnceCountingTheWalkThere) {
  Street street{{Entry("08:00", "sit", "bench"), Entry("10:00", "work", "shop")}};
  street.others = Bo({Entry("10:00", "sit", "bench"), Entry("12:00", "home", "home")});
  EXPECT_THAT(street.Warnings(), IsEmpty());
  street.others =
      Bo({EntryOf("09:59", {PlanAt("sit", "bench")}, kInRain), Entry("12:00", "home", "home")});
  EXPECT_THAT(
      street.Warnings(),
      ElementsAre(HasSubstr(
          R"(overbooked: marker "bench" seats 1, but 2 NPCs want to sit there at once (t:ann, t:bo); )"
          "for example t:bo at d1 09:44 (mon, day 1 of core:spring) with rain on")));
}

TEST(CheckWorld, WarnsOfAFallbackThatIsTooFarOnlyIfTheSeatIsOverbooked) {
  Street street{{EntryOf("08:00", {PlanAt("sit", "bench"), PlanAt("work", "shop")}),
                 Entry("08:10", "visit", "bench")}};
  EXPECT_THAT(street.Warnings(), IsEmpty());
  street.others = "," + sim::Resident("t:bo", "t:day");
  EXPECT_THAT(
      street.Warnings(kTightEntry),
      ElementsAre(HasSubstr(R"(for one who finds no seat the walk from "shop" to "bench")")));
}

TEST(CheckWorld, CountsTheMembersOfACrowdForSeats) {
  const Street street{
      .entries = {Entry("08:00", "sit", "bench")},
      .others = R"(, {"kind": "crowd", "id": "t:folk", "count": 30, "routines": ["t:day"]})"};
  EXPECT_THAT(street.Warnings(), ElementsAre(HasSubstr("but 31 NPCs want")));
}

TEST(CheckWorld, WarnsOfAPartnerWhoIsNeverThereButNotOfOneWhoSometimesIs) {
  Street street{{Entry("08:00", "chat", "shop", R"("with": ["t:ann", "t:bo"])"),
                 Entry("10:00", "home", "home")}};
  street.others = Bo({Entry("10:00", "work", "shop"), Entry("12:00", "home", "home")});
  EXPECT_THAT(street.Warnings(),
              ElementsAre(StartsWith(R"(2 absent-partner: partner "t:bo" is never there)")));
  street.others = Bo({EntryOf("09:00", {PlanAt("work", "shop")},
                              R"("when": {"flags": ["fair"], "weekdays": ["sun"]})"),
                      Entry("12:00", "home", "home")});
  EXPECT_THAT(street.Warnings(), IsEmpty());
}

TEST(CheckWorld, WarnsOfUnusedContentButNotOfAMarkerThatIsPassed) {
  const Street street{.entries = {Entry("08:00", "work", "shop", kInRain)},
                      .others = "," + sim::Routine("t:spare", {Entry("08:00", "home", "home")}) +
                                "," + sim::Road("home", "bench") + "," +
                                sim::Road("bench", "shop")};
  EXPECT_THAT(street.Warnings(kUnused),
              ElementsAre(HasSubstr(R"(flag "fair")"), HasSubstr(R"(marker "stall")"),
                          HasSubstr(R"(routine "t:spare")")));
}

// A patrol of `stops` from 08:00 until an entry at `until`.
Street PatrolOf(const std::string& stops, const std::string& until = "12:00") {
  return {{EntryOf("08:00", {R"({"mode": "patrol", "places": )" + stops + "}"}),
           Entry(until, "work", "shop")}};
}

TEST(CheckWorld, WarnsOfAPatrolThatNeverLeavesItsFirstStopAndSaysWhy) {
  const auto stuck = [](const std::string& why) {
    return ElementsAre(
        StartsWith("2 stuck-patrol: this patrol never leaves its first stop: " + why));
  };
  EXPECT_THAT(PatrolOf(R"(["shop", "bench"])", "08:29").Warnings(),
              stuck("the next entry starts after 29 min"));
  EXPECT_THAT(PatrolOf(R"(["shop", "shop"])").Warnings(), stuck("its stops are all at one point"));

  Street instant = PatrolOf(R"(["shop", "bench"])");
  instant.ann = R"(, "travel_hours": 0)";
  EXPECT_THAT(instant.Warnings(), stuck("its round takes under a second a stop"));

  Street shut = PatrolOf(R"(["shop", "stall"])");
  shut.entries[0].insert(1, R"("when": {"weekdays": ["mon"]}, )");
  EXPECT_THAT(shut.Warnings(), stuck("only one of its stops is open"));
}

TEST(CheckWorld, DoesNotWarnOfAPatrolThatJustFitsOrMovesOnSomeDays) {
  EXPECT_THAT(PatrolOf(R"(["shop", "bench"])", "08:30").Warnings(), IsEmpty());
  EXPECT_THAT(PatrolOf(R"(["shop", "stall"])").Warnings(), IsEmpty());
}

// The warnings about the shape of a map with a marker at each point, and one file for each list.
Lines MapWarnings(const std::vector<std::vector<base::Point>>& files) {
  std::vector<content::SourceFile> sources = {{"w.json", R"({"kind": "world", "id": "t:map"})"}};
  int count = 0;
  for (const std::vector<base::Point>& points : files) {
    Lines markers;
    for (const auto& [x, y, z, space] : points) {
      markers.push_back(absl::StrCat(R"({"kind": "marker", "id": "m)", count++, R"(", "at_mm": [)",
                                     x, ",", y, ",", z, R"(], "space": ")", space == 0 ? "" : "inn",
                                     R"("})"));
    }
    sources.push_back(
        {absl::StrCat(sources.size(), ".json"), "[" + absl::StrJoin(markers, ",") + "]"});
  }
  Lines lines;
  for (const v1::Warning& each : CheckWorld(content::ParseWorld(sources).world)) {
    if (each.code() == kUnused) continue;
    lines.push_back(absl::StrCat(each.source().file(), " ", each.code(), ": ", each.message()));
  }
  return lines;
}

TEST(CheckWorld, AsksWhetherYWasMeantForUpButNotOfATowerAHillOrStoreys) {
  EXPECT_THAT(
      MapWarnings({{{-30'000, 0, 0}, {30'000, 1200, 0}, {0, 300, 24'000}}}),
      ElementsAre(HasSubstr("span 24000 mm in z but only 1200 mm in y; was y meant for up")));
  EXPECT_THAT(MapWarnings({{{-30, 0, 0}, {30, 1, 0}, {0, 0, 24}}}),
              testing::UnorderedElementsAre(HasSubstr(" units: "), HasSubstr(" up-axis: ")));
  EXPECT_THAT(MapWarnings({{{0, 0, 0}, {6000, 2000, 12'000}}}), IsEmpty());
  EXPECT_THAT(MapWarnings({{{0, 0, 0}, {3000, 0, 40'000}}}), IsEmpty());
  EXPECT_THAT(MapWarnings({{{0, 0, 0}, {300'000, 0, 30'000}}}), IsEmpty());
  EXPECT_THAT(MapWarnings({{{0, 0, 0}, {12'000, 0, 3000}, {0, 0, 6000}}}), IsEmpty());
}

TEST(CheckWorld, AsksWhetherYWasMeantForUpOfAFlatStreetAlongEitherAxis) {
  const auto asks = ElementsAre(HasSubstr(" up-axis: "));
  EXPECT_THAT(MapWarnings({{{0, 0, 0}, {100'000, 0, 15'000}, {50'000, 0, -3000}}}), asks);
  EXPECT_THAT(MapWarnings({{{0, 0, 0}, {10'000, 0, 150'000}, {5000, 0, 70'000}}}), asks);
  EXPECT_THAT(MapWarnings({{{0, 0, 0}, {100'000, 0, 15'000}, {50'000, 0, 7000}}}), IsEmpty());
  EXPECT_THAT(MapWarnings({{{0, 0, 0}, {200'000, 4000, 0}, {200'000, 0, 20'000}}}), IsEmpty());
}

// The advice of each small-hours warning about entries at these times, each with the fields that
// follow its time. `npc` is more fields of the NPC that has them.
Lines SmallHoursAdvice(const std::vector<std::pair<std::string, std::string>>& times,
                       const std::string& npc = "") {
  Lines entries;
  for (const auto& [at, fields] : times) {
    entries.push_back(
        absl::StrCat(R"({"plans": [{"mode": "home"}], "at": ")", at, "\"", fields, "}"));
  }
  const std::string text = absl::StrCat(
      R"([{"kind": "world", "id": "t:inn", "flags": ["rain"]},
          {"kind": "marker", "id": "inn", "at_mm": [0, 0]},
          {"kind": "npc", "id": "t:ann", "routine": "t:day")",
      npc, R"(}, {"kind": "routine", "id": "t:day", "home": "inn", "entries": [)",
      absl::StrJoin(entries, ","), "]}]");
  Lines advice;
  for (const v1::Warning& each : CheckWorld(content::ParseWorld({{"w.json", text}}).world)) {
    if (each.code() != kSmallHours) continue;
    advice.push_back(each.message().substr(each.message().find("write \""), 13));
  }
  return advice;
}

constexpr char kOnFriday[] = R"(, "when": {"weekdays": ["fri"]})";
constexpr char kOnSaturday[] = R"(, "when": {"weekdays": ["sat"]})";

TEST(CheckWorld, WarnsOfASmallHoursEntryAfterAnEveningsIfTheDayMatters) {
  const auto asks = ElementsAre(R"(write "24:30")");
  EXPECT_THAT(SmallHoursAdvice({{"6 AM", ""}, {"10 PM", kOnFriday}, {"12:30 AM", kOnFriday}}),
              asks);
  EXPECT_THAT(SmallHoursAdvice({{"10 PM", kOnFriday}, {"12:30 AM", kOnFriday}, {"6 AM", ""}}),
              asks);
  EXPECT_THAT(SmallHoursAdvice({{"6 AM", ""}, {"10 PM", ""}, {"0:30", ""}},
                               R"(, "variants": [{"routine": "t:day", "when": {"days": [3]}}])"),
              asks);
  EXPECT_THAT(SmallHoursAdvice({{"10 PM", ""}, {"1 AM", kOnFriday}, {"1 AM", ""}, {"3 AM", ""}}),
              ElementsAre(R"(write "25:00")", R"(write "25:00")"));
}

TEST(CheckWorld, DoesNotWarnOfASmallHoursEntryThatIsRightAsWritten) {
  const std::string in_rain = R"(, "when": {"flags": ["rain"]})";
  for (const auto& times : std::vector<std::vector<std::pair<std::string, std::string>>>{
           {{"6 AM", ""}, {"10 PM", kOnFriday}, {"24:30", kOnFriday}},
           {{"6 AM", ""}, {"10 PM", kOnFriday}, {"12:30 AM", kOnSaturday}},
           {{"6 AM", ""}, {"10 PM", kOnFriday}, {"12:30 AM", ""}},
           {{"6 AM", ""}, {"10 PM", in_rain}, {"12:30 AM", in_rain}},
           {{"12:30 AM", kOnFriday}, {"6 AM", ""}, {"10 PM", kOnFriday}},
           {{"6 AM", ""}, {"10 PM", ""}, {"4 AM", kOnSaturday}, {"11 AM", kOnSaturday}}}) {
    EXPECT_THAT(SmallHoursAdvice(times), IsEmpty()) << testing::PrintToString(times);
  }
}

TEST(CheckWorld, GivesUpWhenAskedTo) {
  const auto world = sim::Load(sim::Bakery().Documents());
  const std::stop_source source;
  EXPECT_THAT(CheckWorld(world, source.get_token()), testing::Not(IsEmpty()));
  source.request_stop();
  EXPECT_THAT(CheckWorld(world, source.get_token()), IsEmpty());
}

}  // namespace
}  // namespace belfry::insight
