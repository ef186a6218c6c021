#include <gmock/gmock.h>

#include "unit/sim/days/fixtures.h"

namespace belfry::sim::days {
namespace {

using testing::ElementsAre;

constexpr char kChairAndAnvil[] =
    R"("seats": [{"offset_mm": [1000, 0]}, {"offset_mm": [30000, 0], "for": ["work", "visit"]}])";
constexpr Point kChair{1000, 0};
constexpr Point kAnvil{30'000, 0};

std::vector<std::string> AtTheBakery(std::string_view mode) {
  return {Entry("01:00", "home", "home"),
          EntryOf("09:00", {PlanAt(mode, "bakery"), PlanAt("visit", "square")})};
}

Bakery Smithy(std::string_view bakers_mode, std::string_view cooks_mode) {
  return With({.world_fields = kSixMetresAMinute,
               .marker_fields = {{"bakery", kChairAndAnvil}},
               .entries = AtTheBakery(bakers_mode)},
              "t:cook", AtTheBakery(cooks_mode));
}

std::vector<Point> PositionsAtTen(const Bakery& bakery) {
  Town town("02:00", bakery);
  town.Run("10:00");
  EXPECT_EQ(Positions(town.simulation()), Positions(Town("10:00", bakery).simulation()));
  return Positions(town.simulation());
}

TEST(SeatForAMode, IsTakenOnlyByPlansOfThatMode) {
  EXPECT_THAT(PositionsAtTen(Smithy("work", "sit")), ElementsAre(kAnvil, kChair));
}

TEST(SeatForAMode, HoldsOneNpcAndTheOthersPlanFailsThoughOtherSeatsAreFree) {
  EXPECT_THAT(PositionsAtTen(Smithy("work", "visit")), ElementsAre(kAnvil, kSquare));
  EXPECT_THAT(PositionsAtTen(Smithy("sit", "sit")), ElementsAre(kChair, kSquare));
}

TEST(SeatForAMode, IsNotNeededByAPlanOfAnotherMode) {
  EXPECT_THAT(PositionsAtTen(Smithy("chat", "chat")), ElementsAre(kBakery, kBakery));
}

TEST(SeatForAMode, SetsTheSetOffTime) {
  Town town("02:00", Smithy("work", "sit"));
  town.Run("10:00");
  EXPECT_EQ(town.TakeLog().back(), "d1 09:00 at bakery");
}

TEST(SeatForAMode, IsKeptForAnotherOfItsModesAndGivenUpForOneThatItIsNotFor) {
  Bakery smithy = Smithy("work", "chat");
  smithy.entries.push_back(Entry("11:00", "visit", "bakery"));
  smithy.entries.push_back(Entry("13:00", "sit", "bakery"));
  Town town("10:00", smithy);
  town.Run("12:00");
  EXPECT_EQ(town.simulation().seats().NumberOf(kBaker), 1);
  town.Run("13:00");
  EXPECT_EQ(town.simulation().seats().NumberOf(kBaker), 0);
  EXPECT_EQ(town.Position(), kChair);
}

TEST(SeatForAMode, AtHomeIsTakenByASleeperThatNamesNoPlace) {
  const std::string beds = R"("seats": [{"offset_mm": [1000, 0], "for": ["sleep"]},
                                        {"offset_mm": [2000, 0], "for": ["sleep"]}])";
  Town town("12:00", {.marker_fields = {{"home", beds}},
                      .entries = {Entry("09:00", "work", "bakery"),
                                  EntryOf("22:00", {R"({"mode": "sleep"})"})},
                      .others = {Folk(2)}});
  town.Run("23:00");
  const std::vector<Point> in_bed = {{1000, kHome.y}, {2000, kHome.y}, kHome};
  EXPECT_EQ(Positions(town.simulation()), in_bed);
  EXPECT_EQ(town.npc(2).act->mode, Mode::kHome);
  town.Restart();
  EXPECT_EQ(Positions(town.simulation()), in_bed);
}

TEST(SeatForAMode, HoldsOneOfThoseWhoGoHomeBecauseEveryPlanFailed) {
  Town town("12:00",
            {.marker_fields = {{"home", R"("seats": [{"offset_mm": [1000, 0], "for": ["home"]}])"}},
             .entries = {Entry("09:00", "work", "bakery"), Entry("18:00", "pet", "square")},
             .others = {Folk(2)}});
  town.Run("20:00");
  const std::vector<Point> points = Positions(town.simulation());
  EXPECT_LE(std::ranges::count(points, Point{1000, kHome.y}), 1);
  for (const NpcIndex npc : {0, 1, 2}) EXPECT_EQ(town.Doing(npc), "at home");
}

TEST(SeatForAMode, IsTakenUnderAnOrder) {
  Town town("02:00", Smithy("work", "work"));
  town.Give({.npc_ids = {"t:cook"}, .plans = {town.PlanTo(Mode::kVisit, "bakery")}});
  town.Run("10:00");
  EXPECT_THAT(Positions(town.simulation()), ElementsAre(kSquare, kAnvil));
}

}  // namespace
}  // namespace belfry::sim::days
