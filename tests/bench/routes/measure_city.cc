#include <absl/cleanup/cleanup.h>
#include <absl/strings/str_format.h>

#include <algorithm>
#include <cstdlib>
#include <future>
#include <map>
#include <stop_token>
#include <utility>
#include <vector>

#include "bench/day.h"
#include "bench/documents.h"
#include "bench/metrics.h"
#include "bench/routes/belfry_routes.h"
#include "bench/routes/detour_map.h"
#include "bench/routes/tile_grid.h"
#include "bench/run.h"
#include "bench/server.h"
#include "support/seeded_random.h"
#include "wire.h"

namespace belfry::bench {
namespace {

using namespace std::chrono_literals;

constexpr int32_t kUsualRadiusMm = kTileMm / 4;
constexpr int kGateReach = 4;  // In tiles, from its middle one.

// A city with a ford, which closes in the rain, at its busiest corner.
struct City {
  explicit City(const Run& run);

  bool IsInFord(Tile tile, int margin = 0) const {
    return std::max(std::abs(tile.column - ford.column), std::abs(tile.row - ford.row)) <=
           kGateReach + margin;
  }

  TileGrid grid;
  DetourMap detour;
  Tile ford;
  std::vector<std::pair<Tile, Tile>> commutes;  // From home to work, by NPC.
  std::filesystem::path folder;
};

std::vector<std::pair<Tile, Tile>> RandomWalks(const std::vector<Tile>& tiles, int count) {
  test::SeededRandom rng(count);
  std::vector<std::pair<Tile, Tile>> walks;
  while (std::ssize(walks) < count) {
    const Tile from = rng.Pick(tiles);
    if (const Tile to = rng.Pick(tiles); to != from) walks.emplace_back(from, to);
  }
  return walks;
}

Tile TileAt(const Point& point) { return {point.x / kTileMm, -point.y / kTileMm}; }

Tile BusiestCorner(const TimedRoutes& found) {
  std::map<Tile, int> visits;
  for (const auto& route : found.routes) {
    for (const Point& point : route) ++visits[TileAt(point)];
  }
  return std::ranges::max_element(visits, {}, [](const auto& each) { return each.second; })->first;
}

City::City(const Run& run)
    : grid(run.maps().empty() ? GenerateCity(run.size().city_tiles)
                              : ReadGrid(run.maps() / "maps/cities/Paris_1_512.map")),
      detour(grid, kUsualRadiusMm),
      folder(run.Folder("city")) {
  std::vector<Tile> streets = grid.Streets();
  ford = BusiestCorner(detour.FindRoutes(RandomWalks(streets, 300)));
  std::erase_if(streets, [&](Tile tile) { return IsInFord(tile); });
  commutes = RandomWalks(streets, run.size().commuters);

  Documents documents = {
      WorldDocument(24_m), WriteLevel(grid, kUsualRadiusMm, folder),
      absl::StrFormat(R"({"kind": "gate", "id": "ford", "tiles": [[%d, %d], [%d, %d]], )"
                      R"("when": {"not_flags": ["rain"]}})",
                      ford.column - kGateReach, ford.row - kGateReach, ford.column + kGateReach,
                      ford.row + kGateReach)};
  AddMarkers(commutes, documents);
  for (int i = 0; i < std::ssize(commutes); ++i) {
    AddCommuter(i, {MarkerOn(commutes[i].first), MarkerOn(commutes[i].second)}, documents);
  }
  Write(folder / "world.json", documents);
}

struct Walkers {
  int count = 0;
  int bound_for_ford = 0;  // Not those who are in it, or at its edge.
};

// Checks that nobody's walk crosses a wall. The clock must be paused.
Walkers CountWalkers(Server& server, const City& city, GameTime now) {
  TileGrid flooded = city.grid;
  for (int i = 0; i < flooded.side * flooded.side; ++i) {
    if (city.IsInFord({i % flooded.side, i / flooded.side})) flooded.blocked[i] = 1;
  }
  Walkers walkers;
  server.ForEachNpc([&](const v1::Npc& listed) {
    const Npc npc = FromWire(listed);
    std::vector<Point> ahead = {npc.last_position};
    for (const Waypoint& waypoint : npc.walk) {
      if (waypoint.time > now) ahead.push_back(waypoint.position);
    }
    Check(city.grid.IsClear(ahead), npc.id + " walks through a wall");
    walkers.count += ahead.size() > 1;
    walkers.bound_for_ford += !city.IsInFord(TileAt(ahead[0]), 1) && !flooded.IsClear(ahead);
  });
  return walkers;
}

}  // namespace

void MeasureCityDay(Run& run) {
  const City city(run);
  std::vector<std::pair<Tile, Tile>> walks = city.commutes;
  for (const auto& [home, work] : city.commutes) walks.emplace_back(work, home);
  const Day day = RunDay(city.folder);
  Check(day.walks == std::ssize(walks), "not everyone has walked to work and back");
  const TimedRoutes detours = city.detour.FindRoutes(walks);

  const TimedRoutes ours = FindRoutesInWorld(city.folder, city.grid, city.commutes);
  for (size_t i = 0; i < ours.routes.size(); ++i) {
    Check(LengthOf(ours.routes[i]) <= 1.001 * LengthOf(detours.routes[i]),
          "a walk is longer than Detour's");
  }
  run.table().Add({.what = absl::StrFormat("the first day of %s NPCs on %s, with its start",
                                           Short(run.size().commuters), city.grid.name),
                   .figure = day.starting_cpu_seconds + day.cpu_seconds,
                   .against = absl::StrFormat("Detour on the %s walks", Short(day.walks)),
                   .baseline = detours.seconds,
                   .most_times = 1.0 / 3});
  run.table().Note(absl::StrFormat("Of the city's first day, the start takes %s.",
                                   Format(day.starting_cpu_seconds, Unit::kSeconds)));
}

void MeasureGate(Run& run) {
  const City city(run);
  Server server(city.folder);
  const GameTime rush = floor<std::chrono::days>(server.Pause()) + 8h;
  server.LeadUpTo(rush);
  const Walkers before = CountWalkers(server, city, rush);
  Check(before.bound_for_ford > 0, "nobody is on the way to the ford");
  const Box ground = {Tile{0, city.grid.side - 1}.centre(), Tile{city.grid.side - 1, 0}.centre()};
  Players players(
      server.endpoint(),
      std::vector<PlayerProfile>(50, {.ground = ground, .radius_mm = 30_m, .sampled = true}));

  WorldStub world(server.channel());
  const std::stop_source stop;
  server.Resume();
  auto waits = std::async(std::launch::async, KeepAsking, stop.get_token(),
                          [&] { Ask(world, &WorldStub::GetClock, v1::GetClockRequest()); });
  absl::Cleanup stop_asking = [&] { stop.request_stop(); };
  auto closing = std::async(std::launch::async, [&] {
    const RealTime began = Now();
    server.SetRain(true);
    return SecondsSince(began);
  });
  while (closing.wait_for(0s) != std::future_status::ready) players.Listen(10ms);
  players.Listen(run.size().load_time / 10);
  std::move(stop_asking).Invoke();
  const double longest_wait = waits.get();

  const Walkers after = CountWalkers(server, city, server.Pause());
  Check(after.count > 0 && after.bound_for_ford == 0, "somebody walks into the closed ford");
  server.CheckViews(players);
  run.table().Add({.what = "the longest wait of a call when a gate closes on " + city.grid.name,
                   .figure = longest_wait,
                   .against = "the flush period",
                   .baseline = kFlushSeconds,
                   .most_times = 2});
  run.table().Note(absl::StrFormat(
      "The gate closes ahead of %d of %d walkers. The call that closes it is answered in %s.",
      before.bound_for_ford, before.count, Format(closing.get(), Unit::kSeconds)));
}

}  // namespace belfry::bench
