#include "bench/routes/belfry_routes.h"

#include <absl/strings/str_cat.h>

#include <cmath>
#include <optional>
#include <set>
#include <stdexcept>
#include <vector>

#include "bench/day.h"
#include "bench/metrics.h"
#include "content/model/world.h"
#include "nav/router.h"

namespace belfry::bench {

std::string MarkerOn(Tile tile) { return absl::StrCat("m", tile.column, "-", tile.row); }

void AddMarkers(std::span<const std::pair<Tile, Tile>> walks, Documents& documents) {
  std::set<Tile> tiles;
  for (const auto& [from, to] : walks) tiles.insert({from, to});
  for (const Tile tile : tiles) documents.push_back(MarkerDocument(MarkerOn(tile), tile.centre()));
}

TimedRoutes FindRoutesInWorld(const std::filesystem::path& folder, const TileGrid& grid,
                              std::span<const std::pair<Tile, Tile>> walks) {
  const auto world = LoadContent(folder);
  const auto spot_on = [&](Tile tile) {
    const content::MarkerIndex marker = world->FindMarker(MarkerOn(tile)).value();
    return nav::Spot{marker, world->markers[marker].at};
  };
  std::vector<std::pair<nav::Origin, nav::Spot>> ends;
  for (const auto& [from, to] : walks) ends.emplace_back(OriginFrom(spot_on(from)), spot_on(to));
  nav::Router router(world);
  std::vector<std::pair<int64_t, std::shared_ptr<const nav::Route>>> found;

  const double before = CpuSeconds();
  for (const auto& [from, to] : ends) {
    const std::optional<nav::Way> way = router.Find(from, to);
    if (!way) throw std::runtime_error("a route was not found");
    found.emplace_back(way->length, router.RouteOf(*way, from, to));
  }
  TimedRoutes result = {.seconds = CpuSeconds() - before};

  for (size_t i = 0; i < walks.size(); ++i) {
    const auto& [length, route] = found[i];
    std::vector<Point>& points = result.routes.emplace_back(1, walks[i].first.centre());
    if (route != nullptr) {
      for (const auto& step : route->steps) points.push_back({step.point.x, step.point.y});
    }
    points.push_back(walks[i].second.centre());
    const std::string name = absl::StrCat("the route from ", MarkerOn(walks[i].first), " to ",
                                          MarkerOn(walks[i].second), " on ", grid.name);
    Check(grid.IsClear(points), name + " crosses a wall");
    Check(std::abs(LengthOf(points) - static_cast<double>(length)) <=
              static_cast<double>(points.size()),
          name + " is not as long as it says");
  }
  return result;
}

}  // namespace belfry::bench
