#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>
#include <gmock/gmock.h>

#include <set>

#include "unit/sim/support/town.h"

namespace belfry::sim {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

// A map of 1 m tiles with `#` for a wall, and no radius. "t:baker" walks 6 m a minute from his home
// in the top left tile to the well in the top right one.
struct Yard {
  std::vector<std::string> rows = {".........", ".........", "........."};
  std::string place = "well";
  std::vector<std::string> others;

  std::shared_ptr<const World> Load() const {
    const auto tile = [](std::string* out, char c) { out->push_back(c == '#' ? '1' : '0'); };
    const std::string map = absl::StrFormat(
        R"({"type": "map", "orientation": "orthogonal", "width": 9, "height": 3, "tilewidth": 16,
            "tileheight": 16, "tilesets": [{"firstgid": 1, "name": "tiles", "tilewidth": 16,
            "tileheight": 16, "tilecount": 1, "columns": 1}], "layers": [{"type": "tilelayer",
            "name": "Walls", "width": 9, "height": 3, "data": [%s]}]})",
        absl::StrJoin(absl::StrJoin(rows, ""), ",", tile));
    std::vector<std::string> documents = {
        R"({"kind": "world", "id": "t:town", "flags": ["shut"], "walk_mm_per_minute": 6000})",
        R"({"kind": "level", "id": "yard", "file": "yard.tmj", "blocked_layers": ["Walls"],
            "agent_radius_mm": 0})",
        Marker("home", {500, -500}),
        Marker("well", {8500, -500}),
        Resident("t:baker", "t:day"),
        Routine("t:day", {Entry("08:00", "work", place), Entry("18:00", "home", "home")})};
    documents.insert(documents.end(), others.begin(), others.end());
    return sim::Load(documents, nullptr, {{"yard.tmj", map}});
  }
};

const std::string kGateInColumnSix =
    R"({"kind": "gate", "id": "gate", "tiles": [[6, 0], [6, 2]], "when": {"not_flags": ["shut"]}})";
const std::string kCrowdOfTwoHundred =
    R"({"kind": "crowd", "id": "t:folk", "routines": ["t:day"], "count": 200})";

std::vector<Point> TurnsAhead(const Town& town) {
  const Walk walk = town.simulation().ViewOf(kBaker).walk();
  std::vector<Point> points;
  for (size_t i = 1; i + 1 < walk.size(); ++i) {
    if (walk.PointOf(i) != walk.PointOf(0) && walk.PointOf(i) != town.npc().goal.point) {
      points.push_back(walk.PointOf(i));
    }
  }
  return points;
}

TEST(OnALevel, AnOffsetIntoAWallEndsOnTheNearestGroundThatTheMarkerHasAWayTo) {
  const Yard yard{.rows = {".........", "...###...", "...#.#..."},
                  .place = R"({"marker": "home", "offset_mm": [3300, -2000]})"};
  EXPECT_EQ(Town(yard.Load(), At("12:00")).Position(), (Point{3000, -2500}));
}

TEST(OnALevel, ScatterCrossesNoWallAndEntersNoGate) {
  const Town town(Yard{.rows = {".........", ".......##", "........."},
                       .place = R"({"marker": "well", "radius_mm": 4000})",
                       .others = {kGateInColumnSix, kCrowdOfTwoHundred}}
                      .Load(),
                  At("12:00"));
  std::set<int32_t> xs;
  for (const NpcIndex npc : town.simulation().roster().by_id()) {
    const Point at = town.Position(npc);
    EXPECT_TRUE(at.x >= 7000 && at.x <= 9000 && at.y >= -1000 && at.y <= 0) << at.x << "," << at.y;
    xs.insert(at.x);
  }
  EXPECT_GT(xs.size(), 150);
}

TEST(OnALevel, AWalkerGoesRoundAWallThatAReloadAdds) {
  Town town(Yard().Load(), At("07:00"));
  town.Run("07:58:50");
  town.Reload(Yard{.rows = {"....#....", "....#....", "........."}}.Load());
  EXPECT_EQ(town.Position(), (Point{1500, -500}));
  EXPECT_THAT(TurnsAhead(town), ElementsAre(Point{4000, -2000}, Point{5000, -2000}));
  EXPECT_EQ(town.Doing(), "walking to well");
}

TEST(OnALevel, AnNpcThatANewWallCoversStepsOutOfIt) {
  const std::string place = R"({"marker": "well", "offset_mm": [-2300, 0]})";
  Town town(Yard{.place = place}.Load(), At("12:00"));
  town.Reload(Yard{.rows = {"......#..", ".........", "........."}, .place = place}.Load());
  EXPECT_EQ(town.Position(), (Point{6200, -500}));
  town.Run("12:01");
  EXPECT_EQ(town.Position(), (Point{6000, -500}));
}

TEST(OnALevel, AnNpcWithNoWayStillStepsOutOfAWall) {
  Town town(Yard{.rows = {".........", "#.#......", "#.#......"},
                 .others = {R"({"kind": "gate", "id": "gate", "tiles": [[1, 1], [1, 1]],
                                "when": {"not_flags": ["shut"]}})"}}
                .Load(),
            At("12:00"));
  town.Toggle("shut");
  town.Take();
  town.Move({800, -2500});
  town.LetGo();
  town.Run("12:01");
  EXPECT_EQ(town.Position(), (Point{1000, -2500}));
  EXPECT_EQ(town.Doing(), "cut off from well");
}

TEST(OnALevel, AWalkerInAGateFinishesItAndOneBeforeItTurnsBack) {
  Town inside(Yard{.others = {kGateInColumnSix}}.Load(), At("07:00"));
  inside.Run("07:59:40");
  inside.TakeLog();
  inside.Toggle("shut");
  inside.Run("09:00");
  EXPECT_THAT(inside.TakeLog(), ElementsAre("d1 08:00 at well"));

  Town before(Yard{.others = {kGateInColumnSix}}.Load(), At("07:00"));
  before.Run("07:59:30");
  before.Toggle("shut");
  EXPECT_EQ(before.Doing(), "walking to home");
}

TEST(OnALevel, AnNpcThatTheGameLeavesWalledInStaysThere) {
  Town town(Yard{.rows = {".........", "...###...", "...#.#..."}}.Load(), At("12:00"));
  town.Take();
  town.Move({4500, -2500});
  town.LetGo();
  town.TakeLog();
  town.Run("13:00");
  EXPECT_THAT(town.TakeLog(), IsEmpty());
  EXPECT_EQ(town.Doing(), "cut off from well");
  EXPECT_EQ(town.Position(), (Point{4500, -2500}));
}

}  // namespace
}  // namespace belfry::sim
