#include <gmock/gmock.h>

#include <algorithm>
#include <set>

#include "unit/sim/days/fixtures.h"

namespace belfry::sim::days {
namespace {

using testing::Each;
using testing::ElementsAre;

using Draws = std::vector<bool>;

std::string ByChance(double chance) {
  return absl::StrFormat(R"("when": {"chance": %g}, )", chance);
}

// Five hundred NPCs who are at the bakery from six, and have these entries too.
Bakery FiveHundred(std::vector<std::string> entries) {
  entries.push_back(Entry("06:00", "work", "bakery"));
  return {.entries = std::move(entries), .others = {Folk(499)}};
}

std::string Perhaps(std::string_view at, std::string_view marker, double chance) {
  return EntryOf(at, {PlanAt("visit", marker, ByChance(chance)), PlanAt("work", "bakery")});
}

Draws WhoIsAt(const Town& town, std::string_view marker) {
  Draws draws;
  for (const NpcIndex npc : town.simulation().roster().by_id()) {
    draws.push_back(town.npc(npc).place.marker == town.MarkerNamed(marker));
  }
  return draws;
}

Draws WhoIsAt(const Bakery& bakery, std::string_view time, std::string_view marker) {
  return WhoIsAt(Town(time, bakery), marker);
}

// Whether the baker is there at this time on each of 500 days.
Draws DaysAt(const Bakery& bakery, std::string_view time, std::string_view marker) {
  Town town(time, bakery);
  Draws draws;
  while (draws.size() < 500) {
    draws.push_back(town.npc().place.marker == town.MarkerNamed(marker));
    town.Set(town.now() + 24h);
  }
  return draws;
}

double Share(const Draws& draws) {
  return static_cast<double>(std::ranges::count(draws, true)) / static_cast<double>(draws.size());
}

double ShareOfBoth(Draws a, const Draws& b) {
  for (size_t i = 0; i < a.size(); ++i) a[i] = a[i] && b[i];
  return Share(a);
}

constexpr double kSamplingError = 0.07;  // Over three standard deviations, for 500 draws.

TEST(Chance, OfAPlanIsDrawnForEachNpcAndDay) {
  const std::string noon = Perhaps("12:00", "square", 0.3);
  EXPECT_NEAR(Share(WhoIsAt(FiveHundred({noon}), "13:00", "square")), 0.3, kSamplingError);
  EXPECT_NEAR(Share(DaysAt({.entries = {noon}}, "13:00", "square")), 0.3, kSamplingError);
}

TEST(Chance, OfAnEntryLeavesTheOneBeforeInForce) {
  const Bakery town = FiveHundred({EntryOf("12:00", {PlanAt("visit", "square")}, ByChance(0.3))});
  EXPECT_NEAR(Share(WhoIsAt(town, "13:00", "square")), 0.3, kSamplingError);
  EXPECT_NEAR(Share(WhoIsAt(town, "13:00", "bakery")), 0.7, kSamplingError);
}

TEST(Chance, OfAnEntryLeavesItsMinuteToThePlainOne) {
  const Bakery town = FiveHundred({EntryOf("12:00", {PlanAt("visit", "square")}, ByChance(0.3)),
                                   Entry("12:00", "visit", "tavern")});
  EXPECT_NEAR(Share(WhoIsAt(town, "13:00", "tavern")), 0.7, kSamplingError);
  EXPECT_EQ(Share(WhoIsAt(town, "13:00", "bakery")), 0);
}

TEST(Chance, OfAVariantIsDrawnForEachNpc) {
  const Bakery town{
      .others = {Folk(499, R"("variants": [{"when": {"chance": 0.3}, "routine": "t:off"}])"),
                 Routine("t:off", {Entry("06:00", "visit", "tavern")})}};
  EXPECT_NEAR(Share(WhoIsAt(town, "10:00", "tavern")), 0.3, kSamplingError);
}

TEST(Chance, OfNoneNeverHoldsAndOfOneAlwaysDoes) {
  EXPECT_THAT(WhoIsAt(FiveHundred({Perhaps("12:00", "square", 0)}), "13:00", "square"),
              Each(false));
  EXPECT_THAT(WhoIsAt(FiveHundred({Perhaps("12:00", "square", 1)}), "13:00", "square"), Each(true));
}

TEST(Chance, OfAMarkerIsTheSameForEveryoneAndDrawnForEachDay) {
  Bakery bakery{.marker_fields = {{"square", ByChance(0.3)}}, .others = {Folk(9)}};
  const Draws days = DaysAt(bakery, "13:00", "square");
  EXPECT_NEAR(Share(days), 0.3, kSamplingError);
  for (int day = 0; day < 10; ++day) {
    EXPECT_THAT(WhoIsAt(bakery, absl::StrFormat("d%d 13:00", day + 1), "square"), Each(days[day]));
  }
}

TEST(Chance, OfARoadIsTheSameForEveryoneAndDrawnForEachDay) {
  const Bakery bakery{.others = {Folk(9), Road("home", "bakery"), Road("bakery", "tavern"),
                                 Road("bakery", "square", ByChance(0.3))}};
  const Draws days = DaysAt(bakery, "13:00", "square");
  EXPECT_NEAR(Share(days), 0.3, kSamplingError);
  Town town("10:00", bakery);
  for (int day = 0; day < 10; ++day) {
    town.Run(absl::StrFormat("d%d 13:00", day + 1));
    EXPECT_THAT(WhoIsAt(town, "square"), Each(days[day])) << day;
  }
}

TEST(Chance, IsIndependentBetweenLinesDaysAndSeeds) {
  Bakery town = FiveHundred({Perhaps("12:00", "square", 0.5), Perhaps("15:00", "square", 0.5)});
  const Draws first = WhoIsAt(town, "13:00", "square");
  EXPECT_NEAR(ShareOfBoth(first, WhoIsAt(town, "16:00", "square")), 0.25, kSamplingError);
  EXPECT_NEAR(ShareOfBoth(first, WhoIsAt(town, "d2 13:00", "square")), 0.25, kSamplingError);
  town.world_fields = R"("seed": 1)";
  EXPECT_NEAR(ShareOfBoth(first, WhoIsAt(town, "13:00", "square")), 0.25, kSamplingError);
}

TEST(Chance, OfAnEntryAndOfItsPlanAreIndependent) {
  const Bakery town =
      FiveHundred({EntryOf("12:00", {PlanAt("visit", "square", ByChance(0.5))}, ByChance(0.5))});
  EXPECT_NEAR(Share(WhoIsAt(town, "13:00", "square")), 0.25, kSamplingError);
}

TEST(Chance, IsDrawnForEachRepetition) {
  const Bakery town =
      FiveHundred({EntryOf("12:00", {PlanAt("visit", "square", ByChance(0.5))},
                           R"("repeat": {"every_minutes": 60, "until": "15:00"})")});
  EXPECT_NEAR(ShareOfBoth(WhoIsAt(town, "12:30", "square"), WhoIsAt(town, "13:30", "square")), 0.25,
              kSamplingError);
}

TEST(Chance, IsDrawnForTheDayThatAnEntryBelongsTo) {
  const Bakery town = FiveHundred({Perhaps("23:00", "square", 0.5)});
  EXPECT_EQ(WhoIsAt(town, "23:30", "square"), WhoIsAt(town, "d2 02:00", "square"));
}

TEST(Chance, IsNotChangedByAnEditToAnotherLine) {
  const Bakery before = FiveHundred({Perhaps("12:00", "square", 0.5)});
  Bakery after = FiveHundred(
      {Perhaps("09:00", "square", 0.5),
       EntryOf("12:00", {PlanAt("visit", "abbey", ByChance(0)),
                         PlanAt("visit", "square", ByChance(0.5)), PlanAt("sit", "tavern")})});
  after.others.push_back(Marker("abbey", {5000, 5000}, ByChance(0.5)));
  after.others.push_back(Routine("t:another", {Perhaps("12:00", "square", 0.5)}));
  EXPECT_EQ(WhoIsAt(before, "13:00", "square"), WhoIsAt(after, "13:00", "square"));
}

TEST(Chance, IsTheSameAfterARunAJumpAndARestart) {
  const Bakery bakery = FiveHundred({Perhaps("12:00", "square", 0.5)});
  Town town("10:00", bakery);
  town.Run("d2 11:50");
  town.Restart();
  town.Run("d2 13:00");
  EXPECT_EQ(WhoIsAt(town, "square"), WhoIsAt(bakery, "d2 13:00", "square"));
}

// When each NPC first arrives at the marker between six and midnight.
std::map<NpcIndex, GameTime> Arrivals(const Bakery& bakery, std::string_view marker) {
  std::map<NpcIndex, GameTime> arrivals;
  Town town("06:00", bakery);
  town.listeners.transition = [&](const Transition& step) {
    EXPECT_NE(step.to, State::kHurrying);
    if (step.to == State::kAtPlace && town.npc(step.npc).place.marker == town.MarkerNamed(marker)) {
      arrivals.emplace(step.npc, step.time);
    }
  };
  town.Run("23:59");
  return arrivals;
}

// The earliest and the latest.
std::pair<GameTime, GameTime> RangeOf(const std::map<NpcIndex, GameTime>& arrivals) {
  std::pair range(kNever, kLongAgo);
  for (const auto& [npc, time] : arrivals) {
    range = {std::min(range.first, time), std::max(range.second, time)};
  }
  return range;
}

std::string Varied(std::string_view at, std::string_view marker, int minutes,
                   std::string_view more = "") {
  return EntryOf(at, {PlanAt("visit", marker)},
                 absl::StrFormat(R"("vary_minutes": %d, %s)", minutes, more));
}

TEST(Variation, IsEarlierOrLaterByWholeSecondsOverAllOfItsRange) {
  const auto arrivals = Arrivals(FiveHundred({Varied("12:00", "square", 10)}), "square");
  ASSERT_EQ(arrivals.size(), 500);
  const auto [earliest, latest] = RangeOf(arrivals);
  EXPECT_TRUE(earliest >= At("11:50") && earliest < At("11:51"));
  EXPECT_TRUE(latest > At("12:09") && latest <= At("12:10"));
  for (const auto& [npc, time] : arrivals) EXPECT_EQ(base::ToMillis(time) % 1000, 0);
}

TEST(Variation, IsDrawnAfreshEachDay) {
  Town town("07:00",
            {.entries = {Entry("06:00", "work", "bakery"), Varied("12:00", "square", 10)}});
  town.Run("d21 00:00");
  std::set<GameDuration> times_of_day;
  for (const Transition& step : town.transitions()) {
    times_of_day.insert(step.time - base::MidnightBefore(step.time));
  }
  EXPECT_GT(times_of_day.size(), 35);
}

TEST(Variation, NeverMovesAStartPastHalfwayToItsNeighbours) {
  Bakery town = FiveHundred({Entry("11:00", "visit", "tavern"), Varied("12:00", "square", 120),
                             Entry("12:40", "visit", "tavern")});
  town.world_fields = R"("travel_hours": 0)";
  const auto arrivals = Arrivals(town, "square");
  EXPECT_EQ(arrivals.size(), 500);
  EXPECT_GE(RangeOf(arrivals).first, At("11:30"));
  EXPECT_LE(RangeOf(arrivals).second, At("12:20"));
}

TEST(Variation, NeverMovesAStartPastHalfwayToANeighbourOnTheNextDay) {
  const Bakery town{.world_fields = R"("travel_hours": 0)",
                    .entries = {Varied("00:20", "bakery", 300), Varied("23:00", "square", 300)},
                    .others = {Folk(99)}};
  EXPECT_THAT(WhoIsAt(town, "11:39", "bakery"), Each(true));
  const auto arrivals = Arrivals(town, "square");
  EXPECT_EQ(arrivals.size(), 100);
  EXPECT_LE(RangeOf(arrivals).second, At("23:40"));
}

TEST(Variation, StaysAfterTheUntilBeforeAndWithinHalfwayToItsOwn) {
  Bakery town =
      FiveHundred({EntryOf("09:00", {PlanAt("visit", "tavern")}, Until("11:50")),
                   Varied("12:00", "square", 60, Until("12:20")), Entry("18:00", "home", "home")});
  town.world_fields = R"("travel_hours": 0)";
  Town run("06:00", town);
  std::set<GameTime> untils;
  run.Run("12:19");
  for (const NpcIndex npc : run.simulation().roster().by_id()) {
    EXPECT_EQ(run.Doing(npc), "at square");
    untils.insert(run.simulation().UntilOf(npc).value_or(kNever));
  }
  EXPECT_THAT(untils, ElementsAre(At("12:20")));
  EXPECT_THAT(WhoIsAt(town, "11:49:59", "tavern"), Each(true));
  EXPECT_THAT(WhoIsAt(town, "12:10", "square"), Each(true));
}

TEST(Variation, IsNotChangedByAnEditToAnotherLine) {
  EXPECT_EQ(Arrivals(FiveHundred({Varied("12:00", "square", 10)}), "square"),
            Arrivals(FiveHundred({Varied("09:00", "tavern", 30), Varied("12:00", "square", 10)}),
                     "square"));
}

std::string AnyOf(std::string_view at, std::string_view markers, std::string_view more = "") {
  return EntryOf(at, {absl::StrFormat(R"({"mode": "sit", "any_of": [%s], %s})", markers, more),
                      PlanAt("work", "bakery")});
}

constexpr char kThreePlaces[] = R"("square", "tavern", "home")";

TEST(AnyOf, IsAnEvenChoiceForEachNpcAndDay) {
  const std::string noon = AnyOf("12:00", kThreePlaces);
  for (const char* marker : {"square", "tavern", "home"}) {
    EXPECT_NEAR(Share(WhoIsAt(FiveHundred({noon}), "13:00", marker)), 0.333, kSamplingError);
    EXPECT_NEAR(Share(DaysAt({.entries = {noon}}, "13:00", marker)), 0.333, kSamplingError);
  }
}

TEST(AnyOf, SharesAClosedPlacesVisitorsAmongTheOthers) {
  Bakery town = FiveHundred({AnyOf("12:00", kThreePlaces)});
  const Draws regulars = WhoIsAt(town, "13:00", "tavern");
  town.marker_fields["square"] = R"("when": {"flags": ["rain"]})";
  const Draws all = WhoIsAt(town, "13:00", "tavern");
  EXPECT_NEAR(Share(all), 0.5, kSamplingError);
  EXPECT_EQ(ShareOfBoth(regulars, all), Share(regulars));
  EXPECT_EQ(Share(WhoIsAt(town, "13:00", "bakery")), 0);
}

TEST(AnyOf, FillsEveryPlaceBeforeTheNextPlanIsTried) {
  constexpr char kSeats[] = R"("seats": [{"offset_mm": [500, 0]}, {"offset_mm": [1000, 0]}])";
  Town town("10:00",
            {.marker_fields = {{"square", kSeats}, {"tavern", kSeats}},
             .entries = {Entry("06:00", "work", "bakery"), AnyOf("12:00", R"("square", "tavern")")},
             .others = {Folk(4)}});
  town.Run("13:00");
  EXPECT_EQ(Share(WhoIsAt(town, "square")), 0.4);
  EXPECT_EQ(Share(WhoIsAt(town, "tavern")), 0.4);
  EXPECT_EQ(Share(WhoIsAt(town, "bakery")), 0.2);
}

TEST(AnyOf, GivesTheSameListTheSameOrderAllDay) {
  const Bakery town =
      FiveHundred({AnyOf("12:00", kThreePlaces), AnyOf("19:00", R"("home", "tavern", "square")")});
  EXPECT_EQ(WhoIsAt(town, "13:00", "tavern"), WhoIsAt(town, "20:00", "tavern"));
}

TEST(AnyOf, SendsNpcsWhoseWithNameEachOtherToTheSamePlace) {
  Town town("13:00", With({.entries = {AnyOf("12:00", kThreePlaces, R"("with": ["t:cook"])")}},
                          "t:cook", {AnyOf("12:30", kThreePlaces, R"("with": ["t:baker"])")}));
  std::set<std::string> places;
  for (int day = 0; day < 20; ++day) {
    EXPECT_EQ(town.Doing(kBaker), town.Doing(kCook));
    places.insert(town.Doing());
    town.Set(town.now() + 24h);
  }
  EXPECT_EQ(places.size(), 3);
}

}  // namespace
}  // namespace belfry::sim::days
