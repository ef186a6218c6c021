#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <csignal>
#include <functional>
#include <map>

#include "belfry/client.h"
#include "support/walled_town.h"
#include "system/program.h"

namespace belfry::test {
namespace {

using namespace std::chrono_literals;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::IsSupersetOf;
using testing::Pair;

// In square metres. Negative if it is clockwise.
double AreaOf(const Ground& ground, const Ground::Triangle& triangle) {
  const auto corner = [&](int index) { return ground.vertices.at(triangle.vertices.at(index)); };
  const auto [a, b, c] = std::array{corner(0), corner(1), corner(2)};
  return ((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x)) / 2e6;
}

std::vector<std::string> WordsFor(const std::vector<Way>& ways) {
  std::vector<std::string> words;
  for (const Way& way : ways) {
    const std::string name = way.gate() != nullptr ? way.gate()->id : "to " + way.road()->to;
    words.push_back(name + (way.open ? " open" : " shut"));
  }
  return words;
}

// Such as "1500,-4500 west".
std::vector<std::string> WordsFor(const Route& route) {
  std::vector<std::string> words;
  words.reserve(route.waypoints.size());
  for (const auto& [at, door, marker] : route.waypoints) {
    words.push_back(
        absl::StrCat(door ? "door " : "", at.x, ",", at.y, marker.empty() ? "" : " ", marker));
  }
  return words;
}

class Levels : public testing::Test {
 protected:
  Route Find(const RouteRequest& request) const {
    const Result<Route> route = client->director().FindRoute(request).Wait();
    EXPECT_TRUE(route.ok()) << route.error().message;
    return route.ok() ? *route : Route();
  }

  void Set(const std::string& flag, bool on) const {
    ASSERT_TRUE(client->director().SetFlag(flag, on).Wait().ok());
  }

  // `belfry route` on the world's folder.
  Finished InFolder(Arguments arguments) const {
    arguments.insert(arguments.begin(), {"route", shard.world()});
    return Belfry(arguments);
  }

  WalledTown town;
  LiveShard shard{town.Documents(), {"--paused"}};
  std::unique_ptr<Client> client = Client::Connect({.address = shard.address()});
};

TEST_F(Levels, TheGroundCoversAllButTheWallsWithItsCostsAndGates) {
  const LevelList list = *client->ListLevels().Wait();
  ASSERT_EQ(list.levels.size(), 1);
  const Level& level = list.levels[0];
  EXPECT_EQ(level.id, "town");
  EXPECT_EQ(level.data_json, R"({"music":"lute"})");
  EXPECT_EQ(level.bounds, (Box{{0, -5_m}, {9_m, 0}}));

  const Ground ground = *client->GetGround().Wait();
  EXPECT_EQ(ground.version, list.version);
  EXPECT_EQ(ground.vertices.size(), level.vertex_count);
  EXPECT_EQ(ground.triangles.size(), level.triangle_count);
  std::map<uint32_t, double> by_cost;
  for (const auto& triangle : ground.triangles)
    by_cost[triangle.cost_percent] += AreaOf(ground, triangle);
  EXPECT_THAT(by_cost,
              ElementsAre(Pair(100, DoubleNear(41, 1e-9)), Pair(300, DoubleNear(1, 1e-9))));
  std::map<std::string, double> by_gate;
  for (const auto& [id, triangles] : ground.gated) {
    for (const uint32_t index : triangles) by_gate[id] += AreaOf(ground, ground.triangles[index]);
  }
  const auto one_tile = DoubleNear(1, 0.01);  // A gate is grown by a few millimetres.
  EXPECT_THAT(by_gate, ElementsAre(Pair("north", one_tile), Pair("south", one_tile)));

  EXPECT_EQ(client->GetGround("hall").Wait().error().reason, "UNKNOWN_LEVEL");
  EXPECT_EQ(client->GetGround("nowhere").Wait().error().reason, "UNKNOWN_LEVEL");
}

TEST_F(Levels, TheVersionOutlastsARestartAndChangesWithTheMapFile) {
  const uint64_t version = client->ListLevels().Wait()->version;
  shard.Stop(SIGTERM);
  shard.Start();
  EXPECT_EQ(client->ListLevels().Wait()->version, version);

  town.EditMap("2147483650", "0");
  ASSERT_EQ(shard.Run({"reload"}).status, 0);
  EXPECT_NE(client->ListLevels().Wait()->version, version);
}

TEST_F(Levels, AViewSaysWhenAWayOpensOrClosesByAFlagOrTheDateOrWhileItWasAway) {
  const std::unique_ptr<View> view = client->Watch(Circle{{100_m, 100_m}, 1_m});
  int changes = 0;
  const auto until = [&](const std::function<bool()>& holds) {
    return Eventually([&] {
      changes += view->Poll().ways_changed ? 1 : 0;
      return holds();
    });
  };
  const auto ways = [&] { return WordsFor(*client->ListWays().Wait()); };
  ASSERT_TRUE(until([&] { return view->live(); }));
  EXPECT_THAT(ways(), ElementsAre("north open", "south open", "to hall open"));

  Set("curfew", true);
  ASSERT_TRUE(until([&] { return changes == 1; }));
  EXPECT_THAT(ways(), ElementsAre("north open", "south shut", "to hall open"));

  ASSERT_TRUE(
      client->director().SetClock({.time = At("d2 00:00"), .step = Step::kRun}).Wait().ok());
  ASSERT_TRUE(until([&] { return changes == 2; }));
  EXPECT_THAT(ways(), ElementsAre("north open", "south shut", "to hall shut"));

  shard.Stop(SIGTERM);
  ASSERT_TRUE(until([&] { return !view->live(); }));
  shard.Start();
  ASSERT_TRUE(until([&] { return view->live(); }));
  EXPECT_EQ(changes, 2);

  shard.Stop(SIGTERM);
  shard.Edit(absl::StrReplaceAll(town.Documents(), {{R"(["mon"])", R"(["tue"])"}}));
  shard.Start();
  EXPECT_TRUE(until([&] { return changes == 3; }));
}

TEST_F(Levels, ARouteGoesByOpenWaysAndNamesTheClosedOnesOnTheUsualRoute) {
  const RouteRequest request{.from = "west", .to = "hall", .npc_id = "t:ann"};
  const Route usual = Find(request);
  EXPECT_THAT(WordsFor(usual), ElementsAre("1500,-4500 west", "7500,-4500 east", "door 0,0 hall"));
  EXPECT_EQ(usual.length_mm, 6_m);
  EXPECT_EQ(usual.duration, 1min);
  EXPECT_THAT(usual.closed, IsEmpty());

  Set("curfew", true);
  const Route detour = Find(request);
  EXPECT_THAT(WordsFor(detour), IsSupersetOf({"4000,-1000", "5000,-1000", "7500,-4500 east"}));
  EXPECT_EQ(detour.length_mm, 9602);
  EXPECT_EQ(detour.duration, 96'020ms);
  EXPECT_THAT(WordsFor(detour.closed), ElementsAre("south shut"));

  Set("siege", true);
  const Route blocked = Find(request);
  EXPECT_FALSE(blocked.found());
  EXPECT_EQ(blocked.duration, std::nullopt);
  EXPECT_THAT(WordsFor(blocked.closed), ElementsAre("south shut"));
}

TEST_F(Levels, ARouteUnderOtherFlagsOrOnAnotherDayChangesNothing) {
  EXPECT_EQ(Find({.from = "west", .to = "east", .flags = {{"curfew", true}}}).length_mm, 9602);
  EXPECT_THAT(WordsFor(Find({.from = "west", .to = "hall", .time = At("d2 09:00")}).closed),
              ElementsAre("to hall shut"));
  EXPECT_EQ(Find({.from = "west", .to = "hall"}).length_mm, 6_m);
}

TEST_F(Levels, ARouteJoinsPointsAndStopsShortOfOneInAWall) {
  EXPECT_THAT(WordsFor(Find({.from = Point{3_m, -2_m}, .to = Point{6_m, -2_m}})),
              ElementsAre("3000,-2000", "4000,-1000", "5000,-1000", "6000,-2000"));
  const Route to_wall = Find({.from = Point{1_m, -2500}, .to = Point{4200, -2500}});
  EXPECT_THAT(WordsFor(to_wall), ElementsAre("1000,-2500", "4000,-2500"));
  EXPECT_EQ(to_wall.length_mm, 3_m);
  EXPECT_THAT(WordsFor(Find({.from = "west", .to = "west"})), ElementsAre("1500,-4500 west"));
}

TEST_F(Levels, ARouteToAPointFarFromTheGroundIsRefused) {
  const auto far = client->director().FindRoute({.from = "west", .to = Point{90_m, -2_m}}).Wait();
  ASSERT_FALSE(far.ok());
  EXPECT_THAT(far.error().message, HasSubstr("mm from the nearest ground"));
}

TEST_F(Levels, AnNpcThatIsCutOffSaysFromWhere) {
  ASSERT_TRUE(client->director().SetClock({.time = At("13:00")}).Wait().ok());
  Set("curfew", true);
  Set("siege", true);
  ASSERT_TRUE(client->director().SetClock({.time = At("19:00"), .step = Step::kRun}).Wait().ok());
  EXPECT_EQ(client->GetNpc("t:ann").Wait()->npc.cut_off_from, "west");
  EXPECT_THAT(shard.Run({"npc", "t:ann"}).out, HasSubstr("waiting for an open way to west"));
  EXPECT_EQ(shard.Run({"npcs", "--json"}).Json()["npcs"][0]["cut_off_from"], "west");
}

TEST_F(Levels, TheRouteCommandPrintsTheSameForAFolderAndForAShard) {
  EXPECT_EQ(InFolder({"west", "hall"}).out,
            "POSITION (mm)  MARKER\n"
            "1500,-4500     west\n"
            "7500,-4500     east\n"
            "0,0 in hall    hall    through a door\n"
            "6.0 m\n");
  const Finished folder = InFolder({"west", "hall", "--npc", "t:ann", "--flag", "curfew"});
  EXPECT_EQ(folder.status, 0) << folder.err;
  EXPECT_THAT(folder.out, EndsWith("9.6 m, which takes t:ann 1 min 36 s\n"
                                   "a detour; closed on the usual route: the gate south\n"));
  Set("curfew", true);
  EXPECT_EQ(shard.Run({"route", "west", "hall", "--npc", "t:ann"}).out, folder.out);

  const Json::Value json = InFolder({"1.5m,-4.5m", "-2m,0", "--to-space", "hall", "--json"}).Json();
  EXPECT_EQ(json["length_mm"], 8000);
  EXPECT_EQ(json["waypoints"][2]["door"], true);
}

TEST_F(Levels, TheRouteCommandFailsWithTheCauseWhenThereIsNoWay) {
  const Finished shut = InFolder({"west", "hall", "--at", "9:00"});
  EXPECT_EQ(shut.status, 1);
  EXPECT_EQ(shut.err,
            "error: no open way from west to hall at d2 09:00:00; closed on the usual route: the "
            "door from east to hall\n");
  EXPECT_EQ(InFolder({"west", "moon"}).err,
            "error: no way from west to moon, even with every way open\n");

  const Finished json = InFolder({"west", "east", "--flag", "curfew,siege", "--json"});
  EXPECT_EQ(json.status, 1);
  EXPECT_EQ(json.Json()["found"], false);
  EXPECT_EQ(json.Json()["closed"][0]["id"], "south");
}

TEST_F(Levels, TheRouteCommandNamesWhatIsMisspelt) {
  for (const auto& [arguments, message] : std::vector<std::pair<Arguments, std::string>>{
           {{"west", "eats"}, R"("eats" is no marker (did you mean "east"?))"},
           {{"west", "east", "--flag", "curfw"}, R"(did you mean "curfew"?)"},
           {{"west", "east", "--npc", "t:an"}, R"(did you mean "t:ann"?)"},
           {{"west", "1m,1m", "--space", "hal"}, R"(did you mean "hall"?)"},
           {{"west", "1m,x"}, "is no point"},
           {{"west", "east", "--to-space", "hall"}, "only a point is given a space"},
           {{"west", "1m,1m", "hall"}, "--space gives the points' space"}}) {
    const Finished run = InFolder(arguments);
    EXPECT_EQ(run.status, 2) << message;
    EXPECT_THAT(run.err, HasSubstr(message));
  }
}

}  // namespace
}  // namespace belfry::test
