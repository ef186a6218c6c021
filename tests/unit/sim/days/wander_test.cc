#include <gmock/gmock.h>

#include <set>

#include "unit/sim/days/fixtures.h"

namespace belfry::sim::days {
namespace {

std::string WanderAt(std::string_view marker, int radius_mm, std::string_view more = "") {
  return PlanAt("wander",
                absl::StrFormat(R"({"marker": "%s", "radius_mm": %d})", marker, radius_mm), more);
}

// He wanders within 6 m of the square from eight, and is to be at home at ten at night.
Bakery Pen(std::string_view waits = "[1, 3]", std::string_view more = "") {
  const std::string plan = WanderAt("square", 6000, R"("wait_minutes": )" + std::string(waits));
  return {.world_fields = kSixMetresAMinute,
          .entries = {EntryOf("08:00", {plan}, more), Entry("22:00", "sleep", "home")}};
}

struct Pause {
  Point point;
  GameTime begin;
  GameTime end;
};

// Where and when the baker stands, of the waits that begin and end by `end`.
std::vector<Pause> PausesUntil(Town& town, std::string_view end) {
  std::vector<Pause> pauses;
  std::optional<GameTime> arrived;
  town.listeners.transition = [&](const Transition& step) {
    if (step.npc != kBaker) return;
    EXPECT_NE(step.to, State::kHurrying) << base::FormatTime(step.time);
    if (step.cause == Cause::kArrived) arrived = step.time;
    if (step.cause == Cause::kSetOff && arrived) {
      pauses.push_back({town.Position(), *arrived, step.time});
    }
  };
  town.Run(end);
  town.listeners.transition = nullptr;
  return pauses;
}

// The 1 m tiles in which it stood, as column and row.
std::set<std::pair<int, int>> TilesOf(const std::vector<Pause>& pauses) {
  std::set<std::pair<int, int>> tiles;
  for (const Pause& pause : pauses) {
    tiles.emplace(std::floor(pause.point.x / 1000.0), std::floor(-pause.point.y / 1000.0));
  }
  return tiles;
}

size_t DistinctPoints(const std::vector<Pause>& pauses) {
  std::set<std::pair<int32_t, int32_t>> points;
  for (const Pause& pause : pauses) points.emplace(pause.point.x, pause.point.y);
  return points.size();
}

TEST(Wander, GoesToEverNewPointsAllOverItsArea) {
  Town town("07:00", Pen());
  const std::vector<Pause> pauses = PausesUntil(town, "21:00");
  ASSERT_GT(pauses.size(), 200);
  EXPECT_EQ(DistinctPoints(pauses), pauses.size());
  for (const Pause& pause : pauses) EXPECT_LE(Distance(pause.point, kSquare), 6001);
  EXPECT_GT(TilesOf(pauses).size(), 90);  // Of about 130.
}

TEST(Wander, WaitsWithinItsRangeWithAWalkingSpeedOrWithout) {
  for (const char* speed : {kSixMetresAMinute, ""}) {
    for (const auto& [least, most] : {std::pair(1, 3), {2, 2}, {0, 0}, {0, 10}, {30, 31}}) {
      Bakery pen = Pen(absl::StrFormat("[%d, %d]", least, most));
      pen.world_fields = speed;
      Town town("07:00", pen);
      std::vector<Pause> pauses = PausesUntil(town, "23:00");
      ASSERT_GT(pauses.size(), 20);
      pauses.pop_back();
      for (const Pause& pause : pauses) {
        ASSERT_GE(pause.end - pause.begin, least * 1min) << speed << base::FormatTime(pause.end);
        ASSERT_LE(pause.end - pause.begin, most * 1min) << speed << base::FormatTime(pause.end);
      }
    }
  }
}

TEST(Wander, UsesMostOfTheRangeOfItsWaits) {
  Town town("07:00", Pen());
  std::set<GameDuration> waits;
  for (const Pause& pause : PausesUntil(town, "21:00")) waits.insert(pause.end - pause.begin);
  EXPECT_LT(*waits.begin(), 75s);
  EXPECT_GT(*waits.rbegin(), 165s);
}

TEST(Wander, NeverWalksFasterThanItsSpeedAndMostlyWalksAtIt) {
  Town town("07:00", Pen());
  const std::vector<Pause> pauses = PausesUntil(town, "21:00");
  size_t slow = 0;
  for (size_t i = 1; i < pauses.size(); ++i) {
    const auto at_full_speed =
        static_cast<double>(Distance(pauses[i - 1].point, pauses[i].point) * 10);
    const auto taken = static_cast<double>((pauses[i].begin - pauses[i - 1].end).count());
    EXPECT_GE(taken, at_full_speed - 10);
    slow += taken > at_full_speed * 1.1 ? 1 : 0;
  }
  EXPECT_LT(slow, pauses.size() / 10);
}

TEST(Wander, DiffersForEachNpcDayAndSeed) {
  Bakery pen = Pen();
  pen.others = {Folk(1)};
  const Town town("12:00", pen);
  EXPECT_NE(town.Position(0), town.Position(1));
  EXPECT_NE(town.Position(), Town("d2 12:00", pen).Position());
  pen.world_fields += R"("seed": 1)";
  EXPECT_NE(town.Position(), Town("12:00", pen).Position());
}

TEST(Wander, IsNotChangedByAnEditToAnotherLine) {
  Bakery edited = Pen();
  edited.entries = {Entry("05:00", "work", "abbey"), edited.entries[0],
                    Entry("20:00", "sit", "tavern")};
  edited.others = {Marker("abbey", {5000, 5000})};
  EXPECT_EQ(Town("12:00", Pen()).Position(), Town("12:00", edited).Position());
}

TEST(Wander, FacesTheWayThatItCame) {
  Town town("08:00", Pen());
  Point from = town.Position();
  town.listeners.transition = [&](const Transition& step) {
    if (step.cause != Cause::kArrived) return;
    const Point to = town.Position();
    const double heading = std::atan2(to.y - from.y, to.x - from.x) * 180 / M_PI;
    EXPECT_NEAR(std::remainder(town.Faces() - heading, 360), 0, 1);
    from = to;
  };
  town.Run("12:00");
  EXPECT_GT(town.transitions().size(), 100);
}

TEST(Wander, MarksItsHopsButNotTheWalksThereAndBack) {
  Town town("07:00", Pen());
  town.Run("23:00");
  const std::vector<Transition>& steps = town.transitions();
  for (size_t i = 0; i < steps.size(); ++i) {
    ASSERT_EQ(steps[i].hop, i >= 2 && i + 2 < steps.size()) << base::FormatTime(steps[i].time);
  }
}

TEST(Wander, LeavesFromItsOwnSpotOnTimeForItsNextEntry) {
  Bakery pen = Pen();
  pen.others = {Folk(30)};
  Town town("08:00", pen);
  const std::vector<Point> own = Positions(town.simulation());
  town.listeners.transition = [&](const Transition& step) {
    if (step.hop) return;
    if (step.cause == Cause::kSetOff) {
      EXPECT_EQ(town.Position(step.npc), own[step.npc]);
    } else {
      EXPECT_EQ(step.time, At("22:00"));
    }
  };
  town.Run("23:00");
  EXPECT_THAT(Positions(town.simulation()), testing::Each(kHome));
}

TEST(Wander, LeavesAtItsUntil) {
  Town town("07:00", Pen("[1, 3]", Until("12:00")));
  const std::vector<Pause> pauses = PausesUntil(town, "13:00");
  EXPECT_EQ(pauses.back().end, At("12:00"));
  EXPECT_EQ(pauses.back().point, pauses.front().point);
  EXPECT_EQ(town.Doing(), "at home");
}

TEST(Wander, StaysOnItsSpotIfThereIsNoTimeForAHop) {
  Town town("07:00", Pen("[5, 6]", Until("08:04")));
  EXPECT_EQ(PausesUntil(town, "09:00").size(), 1);
}

TEST(Wander, IsPutByAJumpAtThePointThatARunLastReached) {
  Town run("07:00", Pen());
  Town jumped("07:00", Pen());
  for (const Pause& pause : PausesUntil(run, "23:00")) {
    for (const GameTime time : {pause.begin, pause.end - 1ms}) {
      jumped.simulation().JumpTo(time);
      ASSERT_EQ(jumped.Position(), pause.point) << base::FormatTime(time);
    }
  }
}

TEST(Wander, IsBackOnItsUsualPointsSoonAfterAJumpIntoAHop) {
  Town run("07:00", Pen());
  const Pause pause = PausesUntil(run, "12:00").back();
  Town jumped(Load(Pen().Documents()), pause.end + 20s);
  PausesUntil(jumped, "12:30");
  run.Run("12:30");
  EXPECT_EQ(jumped.Position(), run.Position());
}

TEST(Wander, IsNotDisturbedByRestarts) {
  for (const char* speed : {kSixMetresAMinute, ""}) {
    Bakery pen = Pen("2");
    pen.world_fields = speed;
    Town run("07:00", pen);
    Town restarted("07:00", pen);
    RunInSteps(restarted, "10:00", 47s, [&] {
      restarted.Restart();
      run.simulation().RunTo(restarted.now());
      ASSERT_EQ(restarted.Doing(), run.Doing()) << speed << base::FormatTime(run.now());
      ASSERT_LT(Distance(restarted.Position(), run.Position()), 10) << base::FormatTime(run.now());
    });
  }
}

TEST(Wander, IsReplayedAfterACrash) {
  Town town("07:00", Pen());
  const Simulation replayed = Replayed(town, "15:00");
  town.Run("15:00");
  EXPECT_EQ(replayed.PositionOf(kBaker), town.Position());
}

TEST(Wander, NeverHurriesAfterATalkAndGetsBackToItsUsualPoints) {
  Town run("08:00", Pen());
  run.Run("13:00");
  for (GameTime time = At("11:00"); time < At("11:06"); time += 30s) {
    Town town("08:00", Pen());
    town.simulation().RunTo(time);
    town.Talk();
    town.Run("12:00");
    town.EndTalk();
    EXPECT_NE(town.npc().state, State::kHurrying);
    PausesUntil(town, "13:00");
    EXPECT_EQ(town.Position(), run.Position());
  }
}

TEST(Wander, HurriesToItsAreaIfItIsLateForTheEntry) {
  Town town("07:00", Pen());
  town.Talk();
  town.Run("08:00:30");
  town.EndTalk();
  EXPECT_EQ(town.Doing(), "hurrying to square");
}

TEST(Wander, UnderAnOrderGoesOnForEver) {
  Town town("05:00", Pen());
  town.Give({.plans = town.world().routines[0].entries[0].plans.ToVector()});
  town.Set("d400 23:00");
  const std::vector<Pause> pauses = PausesUntil(town, "d401 01:00");
  EXPECT_GT(DistinctPoints(pauses), 30);
  EXPECT_LE(Distance(town.Position(), kSquare), 6001);
}

TEST(Wander, EndsWithoutHurryingWhenItsMarkerCloses) {
  Bakery pen = Pen();
  pen.marker_fields["square"] = R"("when": {"not_flags": ["rain"]})";
  Town town("12:00", pen);
  town.Toggle("rain");
  PausesUntil(town, "12:30");
  EXPECT_EQ(town.Doing(), "at home");
}

TEST(Wander, OnRoadsHopsStraightAndNotByWayOfItsMarker) {
  Bakery pen = Pen();
  pen.others = {Road("home", "bakery"), Road("bakery", "square")};
  Town town("08:00", pen);
  town.listeners.transition = [&](const Transition& step) {
    if (step.cause != Cause::kSetOff) return;
    EXPECT_EQ(town.simulation().ViewOf(kBaker).walk().size(), 2);
  };
  town.Run("10:00");
  EXPECT_GT(town.transitions().size(), 50);
}

// An L with arms 12 m long and 3 m wide, whose bend is at the bakery.
const std::string kBentHall = R"({"kind": "room", "id": "hall", "outline_mm":
    [[-1000, -1000], [11000, -1000], [11000, 2000], [2000, 2000], [2000, 11000], [-1000, 11000]]})";

bool IsInTheHall(const Point& at, int32_t margin) {
  return std::min(at.x, at.y) >= -1000 - margin && std::min(at.x, at.y) <= 2000 + margin &&
         std::max(at.x, at.y) <= 11'000 + margin;
}

TEST(Wander, CoversAnLShapedRoomAndNeverCutsItsCorner) {
  const Bakery hall{.world_fields = kSixMetresAMinute,
                    .entries = {EntryOf("08:00", {R"({"mode": "wander", "room": "hall"})"})},
                    .others = {kBentHall}};
  Town town("08:00", hall);
  EXPECT_GT(TilesOf(PausesUntil(town, "23:00")).size(), 55);  // Of 63.
  RunInSteps(town, "d2 05:00", 5s, [&] { ASSERT_TRUE(IsInTheHall(town.Position(), 2)); });
}

TEST(Wander, OutdoorsNeverEntersARoom) {
  Town town("08:00", {.world_fields = kSixMetresAMinute,
                      .entries = {EntryOf("08:00", {WanderAt("yard", 9000)})},
                      .others = {kBentHall, Marker("yard", {5000, 5000})}});
  RunInSteps(town, "14:00", 5s, [&] { ASSERT_FALSE(IsInTheHall(town.Position(), -2)); });
  EXPECT_GT(town.transitions().size(), 150);
}

TileYard WanderingIn(std::vector<std::string> rows, int radius_mm) {
  return {std::move(rows),
          {Resident("t:baker", "t:day"),
           Routine("t:day", {EntryOf("08:00", {WanderAt("well", radius_mm)})})}};
}

TEST(Wander, CoversAWalledYardAndCrossesNoWall) {
  const TileYard yard = WanderingIn({"H.#.........",  //
                                     "..#..##.....",  //
                                     "..#....W....",  //
                                     "..#.....#...",  //
                                     "............"},
                                    4500);
  Town town(yard.Load(), At("08:00"));
  EXPECT_GT(TilesOf(PausesUntil(town, "23:00")).size(), 36);  // Of 42.
  RunInSteps(town, "d2 05:00", 2s, [&] { ASSERT_FALSE(yard.IsBlocked(town.Position())); });
}

TEST(Wander, InASmallPenWithALargeRadiusCoversThePenAndKeepsItsWaits) {
  TileYard yard = WanderingIn({"H.......",  //
                               "..#.###.",  //
                               "..#...#.",  //
                               "..#.W.#.",  //
                               "..#####."},
                              50'000);
  yard.others.emplace_back(R"({"kind": "gate", "id": "gate", "tiles": [[3, 1], [3, 1]],
                               "when": {"not_flags": ["shut"]}})");
  Town town(yard.Load(), At("08:00"));
  const std::vector<Pause> pauses = PausesUntil(town, "20:00");
  EXPECT_GT(DistinctPoints(pauses), 250);
  for (const Pause& pause : pauses) {
    const Point& at = pause.point;
    ASSERT_TRUE(at.x >= 3000 && at.x <= 6000 && at.y >= -4000 && at.y <= -2000);
    ASSERT_TRUE(pause.end - pause.begin >= 1min && pause.end - pause.begin <= 3min);
  }
  EXPECT_GE(TilesOf(pauses).size(), 6);
}

TEST(Wander, GoesOnInAPenWhoseGateShuts) {
  TileYard yard = WanderingIn({"H.#....", "....W..", "..#...."}, 5000);
  yard.others.emplace_back(R"({"kind": "gate", "id": "gate", "tiles": [[2, 1], [2, 1]],
                               "when": {"not_flags": ["shut"]}})");
  Town town(yard.Load(), At("08:00"));
  Town open(yard.Load(), At("08:00"));
  RunInSteps(town, "10:00", 100s, [&] { town.Toggle("shut"); });
  open.Run("10:00");
  EXPECT_EQ(town.TakeLog(), open.TakeLog());
}

}  // namespace
}  // namespace belfry::sim::days
