#include "sim/schedule/timetable.h"

#include <gmock/gmock.h>

#include <set>
#include <utility>

#include "sim/lookahead.h"
#include "unit/sim/support/town.h"

namespace belfry::sim {
namespace {

using testing::ElementsAre;

constexpr char kRoundTheSquare[] = R"({"marker": "square", "radius_mm": 5000})";

Bakery Market() { return {.entries = {Entry("12:00", "visit", kRoundTheSquare)}}; }

// Where an NPC with this id and the baker's routine starts out.
Point SpotOf(const std::string& id, Town& town) { return town.Position(town.Spawn(id)); }

TEST(Scatter, SpreadsACrowdOverTheCircleAndNoFurther) {
  Town market("12:00", Market());
  std::set<std::pair<int32_t, int32_t>> spots;
  int in_the_inner_half = 0;
  for (int i = 0; i < 1000; ++i) {
    const Point spot = SpotOf("t:npc" + std::to_string(i), market);
    ASSERT_LE(nav::Distance(spot, kSquare), 5000) << i;
    spots.emplace(spot.x, spot.y);
    in_the_inner_half += nav::Distance(spot, kSquare) < 3536 ? 1 : 0;
  }
  EXPECT_EQ(spots.size(), 1000);
  EXPECT_NEAR(in_the_inner_half, 500, 50);
}

TEST(Scatter, DependsOnlyOnTheNpcsIdAndThePlace) {
  Town market("12:00", Market());
  Town other("d40 18:00",
             {.entries = {Entry("06:00", "work", "bakery"),
                          Entry("17:00", "sit", R"({"marker": "abbey", "radius_mm": 5000})")},
              .others = {Marker("abbey", kSquare)}});
  other.Spawn("t:bob");
  EXPECT_EQ(SpotOf("t:ann", other), SpotOf("t:ann", market));
}

// Saved places hold these points, so a change would move every scattered NPC on the next load.
TEST(Scatter, IsTheSameInEveryVersion) {
  Town market("12:00", Market());
  EXPECT_EQ(SpotOf("t:ann", market), (Point{86'708, -3229}));
  EXPECT_EQ(SpotOf("t:bob", market), (Point{90'812, -1437}));
}

TEST(WalkingTime, IsAMinuteWithinAMarker) {
  Town town(
      "07:00",
      {.entries = {Entry("06:00", "work", "bakery"),
                   Entry("08:00", "work", R"({"marker": "bakery", "offset_mm": [900, 0]})")}});
  town.Run("09:00");
  EXPECT_THAT(town.TakeLog(), ElementsAre("d1 07:59 walking to bakery", "d1 08:00 at bakery"));
  EXPECT_EQ(town.Position(), (Point{900, 0}));
}

TEST(WalkingTime, FollowsFromTheSpeedAndIsRoundedUp) {
  Town town("11:00", {.baker_fields = R"("walk_mm_per_minute": 70000)"});
  town.Run("12:00");  // 90 m take 77,142.86 ms.
  EXPECT_THAT(town.TakeLog(),
              ElementsAre("d1 11:58:42.857 walking to square", "d1 12:00 at square"));
}

TEST(SetOffTime, IsWhenTheNpcNextLeavesItsSpot) {
  const Town town("07:00",
                  {.entries = {Entry("06:00", "work", "bakery"), Entry("09:00", "sit", "bakery"),
                               Entry("12:00", "visit", "square")}});
  EXPECT_EQ(SetOffTime(town.simulation(), kBaker), At("11:45"));
}

TEST(SetOffTime, IsNowForAnNpcThatIsKept) {
  Town town("11:00");
  town.Talk();
  town.Run("11:48");
  EXPECT_EQ(SetOffTime(town.simulation(), kBaker), At("11:48"));
}

TEST(SetOffTime, NeverComesInADayWithOneSpot) {
  EXPECT_EQ(SetOffTime(Town("07:00", Market()).simulation(), kBaker), std::nullopt);
}

}  // namespace
}  // namespace belfry::sim
