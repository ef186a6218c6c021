#include <gmock/gmock.h>

#include "unit/sim/days/couple.h"

namespace belfry::sim::days {
namespace {

using testing::Each;
using testing::ElementsAre;

constexpr std::pair<int, int> kOffsets[] = {{-1000, 0},    {1500, 0},    {0, 1000}, {0, -1000},
                                            {-2000, 1000}, {2000, -700}, {0, 0}};

TEST(Follow, StandsAtItsOffsetAndFacesAsItsLeaderDoes) {
  const Town town("10:00",
                  Couple(2000, 500, {.marker_fields = {{"bakery", R"("facing_deg": 90)"}}}));
  EXPECT_EQ(town.Position(kCook), (Point{-500, 2000}));
  EXPECT_EQ(town.Faces(kCook), 90);
  EXPECT_EQ(town.simulation().LeaderOf(kCook), kBaker);
  EXPECT_EQ(town.npc(kCook).act->mode, Mode::kFollow);
}

TEST(Follow, StandsInTheRoomOfItsLeader) {
  const std::string room = R"({"kind": "room", "id": "shop", "outline_mm":
                               [[-300, -3000], [3000, -3000], [3000, 3000], [-300, 3000]]})";
  const Town town("10:00", Couple(-1000, 0, {.others = {room}}));
  EXPECT_GE(town.Position(kCook).x, -300);
  EXPECT_TRUE(Gap(town) > 0 && Gap(town) <= 1001);
}

TEST(Follow, MakesItsLeadersWalkAtItsOffsetWhateverItsOwnSpeed) {
  for (const auto& [x, y] : kOffsets) {
    Town town("11:00", With({}, "t:cook", Following("t:baker", x, y), R"("travel_hours": 3)"));
    town.Run("11:50");
    EXPECT_LT(Distance(town.Position(kCook), {30'000 + x, y}), 5) << x << "," << y;
    town.Run("13:00");
    EXPECT_THAT(town.TakeLog(kCook),
                ElementsAre("d1 11:45 walking to square", "d1 12:00 at square"));
    EXPECT_EQ(town.Position(kCook), (Point{kSquare.x + x, y}));
  }
}

TEST(Follow, ChangesSidesWhenItsLeaderSetsOffTheOtherWay) {
  Town town("13:00", Couple(-1000, 500));
  ExpectCompany(town, "13:50", 1200);
  EXPECT_LT(Distance(town.Position(kCook), {61'000, -500}), 5);
  ExpectCompany(town, "14:01", 1200);
  EXPECT_EQ(town.Position(kCook), (Point{-1000, 500}));
}

TEST(Follow, KeepsToItsLeadersRoadRoundCorners) {
  for (const auto& [x, y] : kOffsets) {
    const Bakery roads{
        .entries = {Entry("06:00", "work", "bakery"), Entry("12:00", "visit", "square")},
        .others = {Road("home", "bakery"), Road("bakery", "tavern"),
                   Road("bakery", "square", R"("via_mm": [[0, 12000], [90000, 12000]])")}};
    Town town("11:40", Couple(x, y, roads));
    ExpectCompany(town, "11:48", std::hypot(x, y));
    EXPECT_LT(Distance(town.Position(kCook), {town.Position().x + x, 12'000 + y}), 50)
        << x << "," << y;
    ExpectCompany(town, "12:01", std::hypot(x, y));
    EXPECT_EQ(town.Position(kCook), (Point{kSquare.x + x, y}));
  }
}

// The least distance between the two until `end`.
int64_t LeastGap(Town& town, std::string_view end) {
  int64_t least = Gap(town);
  RunInSteps(town, end, 200ms, [&] { least = std::min(least, Gap(town)); });
  return least;
}

TEST(Follow, GoesRoundItsLeaderToChangeSides) {
  Town town("13:40", Couple());  // He walks west, and faces east at both ends.
  EXPECT_GT(LeastGap(town, "14:05"), 400);
  EXPECT_EQ(town.Position(kCook), (Point{-1000, 0}));
}

TEST(Follow, StandsOnNoSeatOfItsLeadersMarker) {
  const Town town(
      "10:00",
      Couple(-1000, 0, {.marker_fields = {{"bakery", R"("seats": [{"offset_mm": [-900, 0]}])"}}}));
  EXPECT_GE(Distance(town.Position(kCook), {-900, 0}), 500);
  EXPECT_GE(Gap(town), 500);
}

TEST(Follow, SetsOffWithALeaderWhoseEntryIsAtTheSameTime) {
  const Bakery varied{
      .world_fields = kSixMetresAMinute,
      .entries = {Entry("01:00", "home", "home"),
                  EntryOf("10:00", {PlanAt("visit", "square")}, R"("vary_minutes": 10)")}};
  Bakery bakery = With(varied, "t:cook",
                       {Entry("01:00", "home", "home"), EntryOf("10:00", {FollowPlan("t:baker")})});
  bakery.baker_fields = R"("walk_mm_per_minute": 4000)";
  Town town("09:00", bakery);
  for (int day = 1; day <= 10; ++day) {
    town.Run(absl::StrFormat("d%d 09:48", day));
    EXPECT_THAT(States(town), Each("walking"));
    EXPECT_LE(Gap(town), 1100);
  }
}

TEST(Follow, SetsOffWithALeaderThatLeavesEarlyAtAnUntil) {
  const Bakery early{.world_fields = kSixMetresAMinute,
                     .entries = {EntryOf("01:00", {PlanAt("home", "home")}, R"("until": "09:00")"),
                                 Entry("10:00", "visit", "square")}};
  Town town("08:00",
            With(early, "t:cook",
                 {Entry("01:00", "home", "home"), EntryOf("10:00", {FollowPlan("t:baker")})}));
  town.Run("09:05");
  EXPECT_THAT(States(town), Each("walking"));
  EXPECT_LE(Gap(town), 1100);
}

TEST(Follow, LeavesInTimeFromWhereAnUntilHasTakenItsLeader) {
  const Bakery early{
      .world_fields = kSixMetresAMinute,
      .entries = {EntryOf("06:00", {PlanAt("work", "bakery")}, R"("until": "10:00")"),
                  Entry("11:00", "visit", "square")}};
  Town town("09:00",
            With(early, "t:cook",
                 {EntryOf("07:00", {FollowPlan("t:baker")}), Entry("11:00", "work", "bakery")}));
  town.Run("10:30");
  EXPECT_EQ(Gap(town), 1000);
  town.Run("10:50");
  EXPECT_EQ(town.Doing(kCook), "walking to bakery");
  EXPECT_EQ(town.npc(kCook).arrival, At("11:00"));
}

TEST(Follow, CrossesTheSameDoors) {
  for (const auto& [x, y] : kOffsets) {
    constexpr char kCellar[] = R"("space": "cellar")";
    const Bakery cellar{
        .entries = {Entry("06:00", "work", "bakery"), Entry("12:00", "work", "vault")},
        .others = {Marker("stairs", {0, 0}, kCellar), Marker("vault", {0, 30'000}, kCellar),
                   Road("home", "bakery"), Road("bakery", "tavern"), Road("bakery", "square"),
                   Road("square", "stairs", R"("door": true)"), Road("stairs", "vault")}};
    Town town("11:00", Couple(x, y, cellar));
    town.Run("11:54");
    EXPECT_LT(Distance(town.Position(kCook), {84'000 + x, y}), 50) << x << "," << y;
    town.Run("11:56");
    EXPECT_EQ(town.Position(kCook).space, town.Position().space);
    EXPECT_LT(Distance(town.Position(kCook), {-y, 6000 + x}), 50) << x << "," << y;
    const auto is_crossing = [](const Transition& step) { return step.cause == Cause::kCrossed; };
    EXPECT_EQ(std::ranges::count_if(town.transitions(), is_crossing), 2);
  }
}

TileYard CoupleIn(std::vector<std::string> rows, int x, int y,
                  const std::string& plan = PlanAt("work", "well")) {
  return {std::move(rows),
          {Resident("t:baker", "t:day"), Resident("t:cook", "t:cook"),
           Routine("t:day", {EntryOf("08:00", {plan}), Entry("08:30", "home", "home")}),
           Routine("t:cook", {EntryOf("01:00", {FollowPlan("t:baker", x, y)})})}};
}

const std::vector<std::string> kTwoGaps = {".....#......#.....",  //
                                           "..H..#............",  //
                                           ".....#......#.....",  //
                                           ".....#......#..W..",  //
                                           "............#.....",  //
                                           ".....#......#....."};

TEST(Follow, OnALevelClosesInThroughGapsOfOneTile) {
  for (const auto& [x, y] : kOffsets) {
    SCOPED_TRACE(absl::StrFormat("offset %d,%d", x, y));
    const TileYard yard = CoupleIn(kTwoGaps, x, y);
    Town town(yard.Load(), At("07:56"));
    ExpectCompany(town, "08:01", std::hypot(x, y), &yard);
    EXPECT_EQ(town.Position(kCook), (Point{15'500 + x, -3500 + y}));
    town.Run("08:26");
    ExpectCompany(town, "08:31", std::hypot(x, y), &yard);
  }
}

TEST(Follow, OnALevelGoesThroughAGapInSingleFile) {
  for (const int y : {1000, -1000}) {
    Town town(CoupleIn(kTwoGaps, 0, y).Load(), At("07:56"));
    EXPECT_GT(LeastGap(town, "08:01"), 400) << y;
  }
}

TEST(Follow, OnALevelKeepsOutOfTheWallsOfAWindingPassage) {
  for (const auto& [x, y] : kOffsets) {
    SCOPED_TRACE(absl::StrFormat("offset %d,%d", x, y));
    const TileYard yard = CoupleIn({"H#...#W", ".#.#.#.", "...#..."}, x, y);
    Town town(yard.Load(), At("07:56"));
    ExpectCompany(town, "08:01", std::hypot(x, y), &yard);
    EXPECT_GE(town.Position(kCook).x, 5000) << Gap(town);
  }
}

TEST(Follow, KeepsWithAWandererAndItsWalksAreHopsToo) {
  const std::string wander = PlanAt("wander", R"({"marker": "well", "radius_mm": 5000})");
  for (const auto& [x, y] : kOffsets) {
    SCOPED_TRACE(absl::StrFormat("offset %d,%d", x, y));
    const TileYard yard = CoupleIn(kTwoGaps, x, y, wander);
    Town town(yard.Load(), At("08:00"));
    ExpectCompany(town, "08:20", std::hypot(x, y), &yard);
    EXPECT_GT(town.transitions().size(), 20);
    EXPECT_THAT(town.transitions(), Each(testing::Field(&Transition::hop, true)));
  }
}

TEST(Follow, KeepsWithAPatrolThatNeverWaits) {
  const std::string patrol = R"({"mode": "patrol", "places": ["bakery", "square", "tavern"]})";
  Town town("08:00", Couple(-1000, 1000, {.entries = {EntryOf("08:00", {patrol})}}));
  ExpectCompany(town, "09:40", 1415);
}

TEST(Follow, KeepsWithALeaderUnderAnOrderThatIsGivenAndCancelledOnTheWay) {
  Town town("11:00", Couple());
  town.Run("11:50");
  const Serial order = town.Give({.plans = {town.PlanTo(Mode::kVisit, "tavern")}});
  EXPECT_EQ(town.Doing(kCook), "walking to tavern");
  ExpectCompany(town, "11:55", 1000);
  town.Cancel(order);
  ExpectCompany(town, "12:30", 1000);
  EXPECT_EQ(town.Doing(kCook), "at square");
}

TEST(Follow, TakesItsLeadersDetour) {
  const Bakery roads{.entries = {Entry("06:00", "home", "home"), Entry("12:00", "visit", "square")},
                     .others = {Road("home", "bakery"), Road("bakery", "tavern"),
                                Road("bakery", "square", R"("when": {"not_flags": ["rain"]})"),
                                Road("tavern", "square")}};
  Town town("11:00", Couple(-1000, 0, roads));
  town.Run("11:40");
  town.Toggle("rain");
  ExpectCompany(town, "12:20", 1000);
  EXPECT_EQ(town.Doing(kCook), "at square");
}

TEST(Follow, GoesAfterALeaderThatTheGameMoves) {
  Town town("10:00", Couple());
  town.Take();
  for (int32_t y = 100; y <= 20'000; y += 100) {
    town.Move({0, y});
    town.simulation().RunTo(town.now() + 1s);
    ASSERT_LE(Gap(town), 4000) << y;
  }
  town.Run("10:05");
  EXPECT_NEAR(Gap(town), 1000, 5);
  town.LetGo();
  ExpectCompany(town, "10:15", 1000);
  EXPECT_EQ(town.Position(kCook), (Point{-1000, 0}));
}

TEST(Follow, InAChainKeepsEachBehindTheOneBefore) {
  Town town("11:00", Procession());
  town.Run("11:50");
  EXPECT_LT(Distance(town.Position(kDog), TowardTheSquare(28)), 5);
  town.Run("12:00");
  EXPECT_THAT(States(town), Each("at_place"));
  EXPECT_THAT(Positions(town.simulation()),
              ElementsAre(kSquare, TowardTheSquare(89), TowardTheSquare(88)));
  EXPECT_THAT(town.simulation().FollowersOf(kBaker), testing::UnorderedElementsAre(kCook, kDog));
}

TEST(Follow, WorksForAFollowerWhoseIdComesFirst) {
  Town town("11:00", With({.entries = Following("t:cook")}, "t:cook", Bakery().entries));
  town.Run("13:00");
  EXPECT_THAT(town.TakeLog(), ElementsAre("d1 11:45 walking to square", "d1 12:00 at square"));
}

TEST(Follow, LetsGuardsShareTheirCaptainsRoutineAndScattersThem) {
  const std::string guard = R"({"mode": "follow", "leader": "t:baker", "radius_mm": 800})";
  const Town town("10:00", {.entries = {EntryOf("06:00", {guard, PlanAt("work", "bakery")})},
                            .others = {Folk(2)}});
  EXPECT_EQ(town.Position(), kBakery);
  EXPECT_NE(town.Position(1), town.Position(2));
  for (const NpcIndex npc : {1, 2}) EXPECT_LE(Distance(town.Position(npc), {-1000, 0}), 801);
}

TEST(Follow, PairsTheMembersOfTwoCrowds) {
  const Town town("10:00", {.others = {Folk(2), Routine("t:pet", Following("t:folk")),
                                       R"({"kind": "crowd", "id": "t:pets", "routines": ["t:pet"],
                                           "count": 3})"}});
  EXPECT_EQ(town.simulation().LeaderOf(town.Find("t:pets_2")), town.Find("t:folk_2"));
  EXPECT_EQ(town.simulation().LeaderOf(town.Find("t:pets_3")), town.Find("t:folk_1"));
}

TEST(Follow, IsPutBesideItsLeaderByAJumpAndSetsOffWithIt) {
  Town town("06:00", Procession());
  town.Set("d3 11:56");
  EXPECT_THAT(Positions(town.simulation()), ElementsAre(kBakery, Point{-1000, 0}, Point{-2000, 0}));
  town.Run("d3 11:57");
  EXPECT_THAT(States(town), Each("hurrying"));
}

TEST(Follow, GoesOnOverARestartInTheMiddleOfAWalk) {
  Town town("11:00", Procession());
  town.Run("11:50");
  const std::vector<Point> before = Positions(town.simulation());
  town.Restart();
  EXPECT_EQ(Positions(town.simulation()), before);
  EXPECT_THAT(States(town), Each("walking"));
  ExpectCompany(town, "12:00:01", 1000);
  EXPECT_THAT(States(town), Each("at_place"));
}

TEST(Follow, IsReplayedAfterACrash) {
  Town town("11:00", Procession());
  const Simulation replayed = Replayed(town, "13:50");
  town.Run("13:50");
  EXPECT_EQ(Positions(replayed), Positions(town.simulation()));
}

TEST(Follow, CanBeOrderedUntilATime) {
  Town town("10:00", CookWho({}));
  town.Give({.npc_ids = {"t:cook"}, .plans = {OrderToFollow("t:baker")}, .until = At("11:50")});
  town.Run("11:00");
  ExpectCompany(town, "11:49:59", 1000);
  town.Run("11:50");
  EXPECT_EQ(town.Doing(kCook), "walking to home");
}

}  // namespace
}  // namespace belfry::sim::days
