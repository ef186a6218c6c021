#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "sim/state/walk.h"
#include "support/seeded_random.h"
#include "unit/sim/support/town.h"

namespace belfry::sim {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;

constexpr char kSixMetresAMinute[] = R"("walk_mm_per_minute": 6000)";
constexpr Point kFirstBend{0, 30'000};
constexpr Point kSecondBend{90'000, 30'000};

// The road from the bakery to the square goes round three sides of a block: 150 m, or 25 minutes.
Bakery Streets(std::string_view more = "") {
  return {.world_fields = kSixMetresAMinute,
          .others = {Road("bakery", "square",
                          R"("via_mm": [[0, 30000], [90000, 30000]], )" + std::string(more)),
                     Road("home", "bakery"), Road("home", "tavern", R"("via_mm": [[-90000, 0]])"),
                     Road("square", "home", R"("via_mm": [[400000, -45000]])")}};
}

// What is left of the baker's walk, without repeats.
std::vector<Point> RemainingPoints(const Town& town) {
  std::vector<Point> points;
  const Walk walk = town.simulation().ViewOf(kBaker).walk();
  for (size_t i = 0; i < walk.size(); ++i) {
    if (points.empty() || points.back() != walk.PointOf(i)) points.push_back(walk.PointOf(i));
  }
  return points;
}

TEST(Roads, AreWalkedRoundTheirBendsFromATrueSetOffTime) {
  Town town("11:00", Streets());
  town.Run("11:40");
  EXPECT_EQ(town.Position(), kFirstBend);
  town.Run("11:56");
  EXPECT_EQ(town.Position(), (Point{90'000, 24'000}));
  EXPECT_EQ(town.Faces(), 270);
  town.Run("13:35");
  EXPECT_THAT(town.TakeLog(), ElementsAre("d1 11:35 walking to square", "d1 12:00 at square",
                                          "d1 13:35 walking to bakery"));
  EXPECT_THAT(RemainingPoints(town), ElementsAre(kSquare, kSecondBend, kFirstBend, kBakery));
}

TEST(Roads, TakeTravelHoursHoweverLongTheyAreIfThereIsNoSpeed) {
  Bakery streets = Streets();
  streets.world_fields = "";
  Town town("11:00", streets);
  town.Run("11:48");
  EXPECT_EQ(town.Position(), kFirstBend);
  EXPECT_EQ(town.npc().arrival, At("12:00"));
}

TEST(Roads, ThatAreOneWayAreNotWalkedBack) {
  Town town("12:00", Streets(R"("one_way": true)"));
  town.Run("13:00");
  EXPECT_THAT(RemainingPoints(town), ElementsAre(kSquare, Point{400'000, -45'000}, kHome, kBakery));
}

TEST(Roads, AreReachedAndLeftAtTheMarkersOfTheSpotsExceptWithinOneMarker) {
  Bakery streets = Streets();
  streets.entries = {Entry("06:00", "work", R"({"marker": "home", "offset_mm": [3000, 0]})"),
                     Entry("08:00", "work", R"({"marker": "bakery", "offset_mm": [6000, 0]})"),
                     Entry("09:00", "work", R"({"marker": "bakery", "offset_mm": [6000, 3000]})")};
  Town town("07:00", streets);
  town.Run("07:51");
  EXPECT_THAT(RemainingPoints(town),
              ElementsAre(Point{3000, -45'000}, kHome, kBakery, Point{6000, 0}));
  town.Run("08:59:30");
  EXPECT_THAT(RemainingPoints(town), ElementsAre(Point{6000, 0}, Point{6000, 3000}));
}

TEST(Roads, AreSetOffForFromTheSpotThoughTheFirstLegTakesUnderAMillisecond) {
  Bakery streets = Streets();
  streets.world_fields = R"("walk_mm_per_minute": 600000)";
  streets.entries[0] = Entry("06:00", "work", R"({"marker": "bakery", "offset_mm": [5, 0]})");
  Town town("11:00", streets);
  town.Run("11:59:44.999");
  EXPECT_EQ(town.Doing(), "walking to square");
  EXPECT_EQ(town.Position(), (Point{5, 0}));
}

TEST(Roads, AreSharedByAllWhoWalkBetweenTwoMarkers) {
  Bakery streets = Streets();
  streets.entries[1] = Entry("12:00", "visit", R"({"marker": "square", "radius_mm": 3000})");
  Town town("11:00", streets);
  const NpcIndex cook = town.Spawn("t:cook");
  town.Run("11:50");
  EXPECT_NE(town.npc().goal, town.npc(cook).goal);
  const auto route = town.simulation().ViewOf(kBaker).route();
  EXPECT_NE(route, nullptr);
  EXPECT_EQ(route, town.simulation().ViewOf(cook).route());
}

TEST(Roads, AreTakenUpAfterATalkWhereTheNpcStopped) {
  Town town("11:00", Streets());
  town.Run("11:45");
  town.Talk();
  town.Run("11:47");
  town.EndTalk();
  EXPECT_THAT(RemainingPoints(town), ElementsAre(Point{30'000, 30'000}, kSecondBend, kSquare));
  EXPECT_EQ(town.npc().arrival, At("12:02"));
}

TEST(Roads, AreTakenUpAfterARestartWhereTheNpcStopped) {
  Town town("11:00", Streets());
  town.Run("11:45");
  town.Restart();
  EXPECT_THAT(RemainingPoints(town), ElementsAre(Point{30'000, 30'000}, kSecondBend, kSquare));
  EXPECT_EQ(town.npc().arrival, At("12:00"));
}

TEST(Roads, AreWalkedBackAfterADroppedWalkIfThatIsShorter) {
  Town town("11:00", Streets());
  town.Run("11:45");
  town.Give({.plans = {town.PlanTo(Mode::kVisit, "home")}});
  EXPECT_THAT(RemainingPoints(town),
              ElementsAre(Point{30'000, 30'000}, kFirstBend, kBakery, kHome));
  EXPECT_EQ(town.npc().arrival, At("12:02:30"));
}

TEST(Roads, ThatAreOneWayAreWalkedToTheirEndAfterADroppedWalk) {
  Town town("11:00", Streets(R"("one_way": true)"));
  town.Run("11:45");
  town.Give({.plans = {town.PlanTo(Mode::kVisit, "home")}});
  EXPECT_THAT(RemainingPoints(town), ElementsAre(Point{30'000, 30'000}, kSecondBend, kSquare,
                                                 Point{400'000, -45'000}, kHome));
}

TEST(Roads, ShareOutTravelHoursByTheRoutesAheadAndBehind) {
  Bakery streets = Streets();
  streets.world_fields = "";
  Town town("11:00", streets);
  town.Run("11:51");  // 60 m from the bakery, and so 105 m from home.
  town.Give({.plans = {town.PlanTo(Mode::kVisit, "home")}});
  EXPECT_EQ(town.npc().arrival - town.now(), 572'728ms);
}

TEST(Roads, AreRejoinedAtTheNearestPointUnlessTheSpotIsNearer) {
  Bakery streets = Streets();
  streets.entries = {Entry("06:00", "work", R"({"marker": "square", "offset_mm": [-9000, 5000]})")};
  Town town("07:00", streets);
  const auto way_from = [&](const Point& point) {
    town.Take();
    town.Move(point);
    town.LetGo();
    return RemainingPoints(town);
  };
  EXPECT_THAT(way_from({50'000, 36'000}), ElementsAre(Point{50'000, 36'000}, Point{50'000, 30'000},
                                                      kSecondBend, kSquare, Point{81'000, 5000}));
  EXPECT_THAT(way_from({78'000, 6000}), ElementsAre(Point{78'000, 6000}, Point{81'000, 5000}));
}

TEST(Roads, ThatAReloadBringsAreJoinedAtTheNearestPointByOneWhoWalkedStraight) {
  Town town("11:00", {.world_fields = kSixMetresAMinute});
  town.Run("11:59");
  town.Talk();
  town.Reload(Streets().Documents());
  town.Restart();
  EXPECT_LT(town.npc().arrival, At("12:02"));
}

constexpr Point kPorch{0, 0, 0, 1};
constexpr Point kOven{12'000, 0, 0, 1};

// The oven is 12 m inside the bakery's door.
Bakery Indoors() {
  Bakery streets = Streets();
  streets.entries = {Entry("06:00", "work", "oven"), Entry("23:00", "sleep", "home")};
  streets.others.insert(streets.others.end(),
                        {Marker("porch", kPorch, R"("space": "inside")"),
                         Marker("oven", kOven, R"("space": "inside")"),
                         Road("bakery", "porch", R"("door": true)"), Road("porch", "oven")});
  return streets;
}

TEST(Door, ThatOnlyLeadsOutIsTakenByOneWhomTheGameLeftBehindIt) {
  constexpr Point kDepths{12'000, 0, 0, 1};
  constexpr Point kHatch{0, 0, 0, 1};
  Bakery streets = Streets();
  streets.others.insert(
      streets.others.end(),
      {Marker("depths", kDepths, R"("space": "cave")"),
       Marker("hatch", kHatch, R"("space": "cave")"), Road("depths", "hatch", R"("one_way": true)"),
       Road("hatch", "home", R"("door": true, "one_way": true)")});
  Town town("07:00", streets);
  town.Take();
  town.Move(kDepths);
  town.LetGo();
  EXPECT_THAT(RemainingPoints(town), ElementsAre(kDepths, kHatch, kHome, kBakery));
  EXPECT_EQ(town.npc().arrival, At("07:09:30"));
}

TEST(Door, IsCrossedInNoTimeAndAnnounced) {
  Town town("05:00", Indoors());
  town.Run("05:57:59.999");
  EXPECT_EQ(town.Position().space, 0);
  town.Run("05:58");
  EXPECT_EQ(town.Position(), kPorch);
  EXPECT_EQ(town.transitions().back().cause, Cause::kCrossed);
  town.Run("07:00");
  EXPECT_THAT(town.TakeLog(), ElementsAre("d1 05:50:30 walking to oven", "d1 05:58 walking to oven",
                                          "d1 06:00 at oven"));
}

TEST(Door, IsNotCrossedAgainAfterATalkOrARestartOnItsThreshold) {
  Town town("05:00", Indoors());
  town.Run("05:58");
  town.Talk();
  town.EndTalk();
  EXPECT_THAT(RemainingPoints(town), ElementsAre(kPorch, kOven));
  town.Restart();
  EXPECT_THAT(RemainingPoints(town), ElementsAre(kPorch, kOven));
}

TEST(Door, IsTheWayOutOfASpaceInWhichTheGameLeftAnNpc) {
  Town town("23:30", Indoors());
  town.Take();
  town.Move({6000, 3000, 0, 1});
  town.LetGo();
  EXPECT_THAT(RemainingPoints(town),
              ElementsAre(Point{6000, 3000, 0, 1}, Point{6000, 0, 0, 1}, kPorch, kBakery, kHome));
}

TEST(Space, WithNoWayOutHasAnNpcPutOnItsSpot) {
  Town town("07:00", {.others = {Marker("cell", {}, R"("space": "dungeon")")}});
  town.Take();
  town.Move({500, 0, 0, 1});
  town.LetGo();
  EXPECT_EQ(town.Position(), kBakery);
  EXPECT_EQ(town.Doing(), "at bakery");
}

constexpr int kMarkers = 12;
using Lengths = std::array<std::array<double, kMarkers>, kMarkers>;
constexpr double kNoWay = 1e18;

// Fills in the length of the shortest road from each marker to each other.
std::shared_ptr<const World> RandomMap(test::SeededRandom& rng, Lengths& lengths) {
  const auto point = [&] {
    return Point{rng.Uniform<int32_t>(0, 99'999), rng.Uniform<int32_t>(0, 99'999)};
  };
  const auto id = [](size_t i) { return "m" + std::to_string(10 + i); };
  const auto length = [](const Point& a, const Point& b) {
    return std::hypot(a.x - b.x, a.y - b.y);
  };
  std::vector<std::string> documents = {R"({"kind": "world", "id": "t:map"})"};
  std::array<Point, kMarkers> at;
  for (size_t i = 0; i < kMarkers; ++i) {
    documents.push_back(Marker(id(i), at.at(i) = point()));
    lengths.at(i).fill(kNoWay);
    lengths.at(i).at(i) = 0;
  }
  for (int64_t left = rng.Uniform(10, 30); left > 0; --left) {
    const auto a = rng.Uniform<size_t>(0, kMarkers - 1);
    const size_t b = (a + rng.Uniform<size_t>(1, kMarkers - 1)) % kMarkers;
    const Point bend = point();
    const bool door = rng.OneIn(12);
    const bool one_way = rng.OneIn(3);
    const std::string via =
        "\"via_mm\": [[" + std::to_string(bend.x) + ", " + std::to_string(bend.y) + "]]";
    documents.push_back(Road(
        id(a), id(b), (one_way ? R"("one_way": true, )" : "") + (door ? R"("door": true)" : via)));
    const double whole = door ? 0 : length(at.at(a), bend) + length(bend, at.at(b));
    lengths.at(a).at(b) = std::min(lengths.at(a).at(b), whole);
    if (!one_way) lengths.at(b).at(a) = std::min(lengths.at(b).at(a), whole);
  }
  return Load(documents);
}

// Floyd and Warshall's way.
void TryEveryDetour(Lengths& lengths) {
  for (size_t by = 0; by < kMarkers; ++by) {
    for (auto& from : lengths) {
      for (size_t to = 0; to < kMarkers; ++to) {
        from.at(to) = std::min(from.at(to), from.at(by) + lengths.at(by).at(to));
      }
    }
  }
}

TEST(Router, FindsRoutesAsShortAsASearchOfEveryDetourDoes) {
  int compared = 0;
  for (uint64_t seed = 0; seed < 200; ++seed) {
    test::SeededRandom rng(seed);
    Lengths lengths{};
    const std::shared_ptr<const World> map = RandomMap(rng, lengths);
    TryEveryDetour(lengths);
    nav::Router router(map);
    for (MarkerIndex pair = 0; pair < kMarkers * kMarkers; ++pair) {
      const MarkerIndex a = pair / kMarkers;
      const MarkerIndex b = pair % kMarkers;
      if (lengths.at(a).at(b) >= kNoWay || lengths.at(b).at(a) >= kNoWay) continue;
      const auto way = router.Find({map->markers[a].at, a}, {b, map->markers[b].at});
      const int64_t length = way ? way->length : -1000;
      ASSERT_NEAR(static_cast<double>(length), lengths.at(a).at(b), kMarkers) << "seed " << seed;
      ++compared;
    }
  }
  EXPECT_GT(compared, 10'000);
}

}  // namespace
}  // namespace belfry::sim
