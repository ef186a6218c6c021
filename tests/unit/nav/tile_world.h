#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "nav/router.h"
#include "support/seeded_random.h"

namespace belfry::nav {

// A map of tiles of a metre, with y growing by the row. '#' is a wall, '~' costs three times as
// much as '.', and a digit is in the gate with that number.
using Tiles = std::vector<std::string>;

inline constexpr int kTileGates = 3;

Tiles RandomTiles(test::SeededRandom& rng, const std::string& kinds);

inline Point Centre(int column, int row) { return {column * 1000 + 500, row * 1000 + 500}; }
Point RandomOpenCentre(test::SeededRandom& rng, const Tiles& tiles);

std::shared_ptr<const ground::Mesh> MeshOf(const Tiles& tiles, int32_t radius_mm = 0);

// A world with this mesh in its only space, and a marker at each point. Its ways that can close are
// the gates, and then one for roads to use.
std::shared_ptr<const World> WorldOn(std::shared_ptr<const ground::Mesh> mesh,
                                     const std::vector<Point>& markers = {},
                                     std::vector<content::Road> roads = {});

// All the points of the route, ends included and without repeats. Empty if there is none.
std::vector<Point> PointsOfRoute(Router& router, const Origin& from, const Spot& to,
                                 Closure closure = {});

// These two share no code with the router. `blocked` has the kinds of tile that are walls.
std::optional<double> ShortestByBruteForce(const Tiles& tiles, const std::string& blocked,
                                           const Point& from, const Point& to);
bool EntersAWall(const Tiles& tiles, const std::string& blocked, const std::vector<Point>& route);

}  // namespace belfry::nav
