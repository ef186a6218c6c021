#include "unit/nav/tile_world.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "content/link/link_network.h"
#include "ground/build.h"

namespace belfry::nav {
namespace {

struct Exact {
  double x;
  double y;
};

Exact ExactOf(const Point& point) { return {point.x / 1000.0, point.y / 1000.0}; }

ground::Outline Rectangle(int column, int row, int columns = 1, int rows = 1) {
  const int32_t x = column * 1000;
  const int32_t y = row * 1000;
  return {
      {x, y}, {x + columns * 1000, y}, {x + columns * 1000, y + rows * 1000}, {x, y + rows * 1000}};
}

bool IsBlocked(const Tiles& tiles, const std::string& blocked, int column, int row) {
  return row < 0 || row >= std::ssize(tiles) || column < 0 || column >= std::ssize(tiles[row]) ||
         blocked.find(tiles[row][column]) != std::string::npos;
}

// Whether the segment touches a blocked tile that has been shrunk by `slack`.
bool TouchesAWall(const Tiles& tiles, const std::string& blocked, Exact a, Exact b, double slack) {
  const auto touches = [&](int column, int row) {
    double enter = 0;
    double leave = 1;
    for (const auto& [from, to, low] : {std::tuple(a.x, b.x, column), std::tuple(a.y, b.y, row)}) {
      if (from == to && (from < low + slack || from > low + 1 - slack)) return false;
      if (from == to) continue;
      const double first = (low + slack - from) / (to - from);
      const double second = (low + 1 - slack - from) / (to - from);
      enter = std::max(enter, std::min(first, second));
      leave = std::min(leave, std::max(first, second));
    }
    return enter <= leave + 1e-12;
  };
  for (int row = static_cast<int>(std::min(a.y, b.y)) - 1; row <= std::max(a.y, b.y); ++row) {
    for (int column = static_cast<int>(std::min(a.x, b.x)) - 1; column <= std::max(a.x, b.x);
         ++column) {
      if (IsBlocked(tiles, blocked, column, row) && touches(column, row)) return true;
    }
  }
  return false;
}

// Just outside each corner of a wall that juts out.
std::vector<Exact> CornersOfWalls(const Tiles& tiles, const std::string& blocked) {
  std::vector<Exact> corners;
  for (int row = 1; row < std::ssize(tiles); ++row) {
    for (int column = 1; column < std::ssize(tiles[row]); ++column) {
      std::vector<Exact> beside;
      for (const auto& [left, up] : {std::pair(0, 0), {0, 1}, {1, 0}, {1, 1}}) {
        if (!IsBlocked(tiles, blocked, column - left, row - up)) continue;
        beside.push_back({column + (left - 0.5) * 1e-5, row + (up - 0.5) * 1e-5});
      }
      if (beside.size() == 1) corners.push_back(beside.front());
    }
  }
  return corners;
}

}  // namespace

Tiles RandomTiles(test::SeededRandom& rng, const std::string& kinds) {
  const int side = rng.Between(4, 14);
  Tiles tiles(side, std::string(side, '.'));
  for (int left = rng.Between(1, side * side / 4); left > 0; --left) {
    const char kind = rng.Pick(kinds);
    const int column = rng.Between(0, side - 1);
    const int row = rng.Between(0, side - 1);
    const bool across = rng.OneIn(2);
    for (int i = rng.OneIn(3) ? rng.Between(1, 4) : 0; i >= 0; --i) {
      tiles[std::min(side - 1, row + (across ? 0 : i))]
           [std::min(side - 1, column + (across ? i : 0))] = kind;
    }
  }
  tiles[0][0] = '.';
  return tiles;
}

Point RandomOpenCentre(test::SeededRandom& rng, const Tiles& tiles) {
  while (true) {
    const int row = rng.Uniform<int>(0, std::ssize(tiles) - 1);
    const int column = rng.Uniform<int>(0, std::ssize(tiles[row]) - 1);
    if (tiles[row][column] == '.' || tiles[row][column] == '~') return Centre(column, row);
  }
}

std::shared_ptr<const ground::Mesh> MeshOf(const Tiles& tiles, int32_t radius_mm) {
  ground::FlatMap map{.floor = {Rectangle(0, 0, static_cast<int>(tiles[0].size()),
                                          static_cast<int>(tiles.size()))}};
  ground::Markings markings{.costs = {{.cost = 300}}, .agent_radius_mm = radius_mm};
  for (ground::GateIndex gate = 0; gate < kTileGates; ++gate)
    markings.gates.push_back({.gate = gate});
  for (int row = 0; row < std::ssize(tiles); ++row) {
    for (int column = 0; column < std::ssize(tiles[row]); ++column) {
      const char kind = tiles[row][column];
      if (kind == '.') continue;
      (kind == '#'   ? map.walls
       : kind == '~' ? markings.costs[0].region.outlines
                     : markings.gates[kind - '0'].region.outlines)
          .push_back(Rectangle(column, row));
    }
  }
  return std::make_shared<const ground::Mesh>(ground::BuildMesh(map, markings).value());
}

std::shared_ptr<const World> WorldOn(std::shared_ptr<const ground::Mesh> mesh,
                                     const std::vector<Point>& markers,
                                     std::vector<content::Road> roads) {
  World world{.roads = std::move(roads)};
  for (const Point& point : markers) {
    world.markers.push_back(
        {.at = point, .triangle = mesh->Locate(point).value_or(ground::Position()).triangle});
  }
  world.levels.push_back({.mesh = std::move(mesh)});
  world.closables.resize(kTileGates + 1);
  content::Report report;
  content::LinkNetwork(world, report);
  if (report.has_errors()) throw std::runtime_error("the level is refused");
  return std::make_shared<const World>(std::move(world));
}

std::vector<Point> PointsOfRoute(Router& router, const Origin& from, const Spot& to,
                                 Closure closure) {
  const std::optional<Way> way = router.Find(from, to, closure);
  if (!way) return {};
  std::vector<Point> points = {from.point};
  if (const std::shared_ptr<const Route> route = router.RouteOf(*way, from, to)) {
    for (const Route::Step& step : route->steps) points.push_back(step.point);
  }
  points.push_back(to.point);
  points.erase(std::ranges::unique(points).begin(), points.end());
  return points;
}

// Bellman and Ford's algorithm, over every pair of corners.
std::optional<double> ShortestByBruteForce(const Tiles& tiles, const std::string& blocked,
                                           const Point& from, const Point& to) {
  std::vector<Exact> points = CornersOfWalls(tiles, blocked);
  points.push_back(ExactOf(to));
  points.push_back(ExactOf(from));
  std::vector<double> best(points.size(), INFINITY);
  best.back() = 0;
  for (std::vector<size_t> changed = {points.size() - 1}; !changed.empty();) {
    const size_t a = changed.front();
    changed.erase(changed.begin());
    for (size_t b = 0; b < points.size(); ++b) {
      const double length =
          best[a] + std::hypot(points[a].x - points[b].x, points[a].y - points[b].y);
      if (length + 1e-6 >= best[b] || TouchesAWall(tiles, blocked, points[a], points[b], 0))
        continue;
      best[b] = length;
      changed.push_back(b);
    }
  }
  const double length = best[points.size() - 2];
  return std::isinf(length) ? std::nullopt : std::optional(length * 1000);
}

bool EntersAWall(const Tiles& tiles, const std::string& blocked, const std::vector<Point>& route) {
  return std::ranges::adjacent_find(route, [&](const Point& a, const Point& b) {
           return TouchesAWall(tiles, blocked, ExactOf(a), ExactOf(b), 0.002);
         }) != route.end();
}

}  // namespace belfry::nav
