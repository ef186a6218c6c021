#pragma once

#include <filesystem>
#include <vector>

#include "bench/routes/tile_grid.h"

namespace belfry::bench {

// A route to find between the centres of two tiles, for an agent with no radius.
struct Query {
  Tile from;
  Tile to;
  double best_mm = 0;
};

// No query repeats another, in either direction.
struct QuerySet {
  TileGrid grid;
  std::vector<Query> queries;
};

// One set for each `anyangle/NAME.scen` in the folder, with the `NAME.map` that is under `maps/`.
std::vector<QuerySet> ReadQuerySets(const std::filesystem::path& folder);

// Random queries in a generated city. Their best lengths come from Dijkstra's algorithm over every
// pair of corners that see each other.
QuerySet GenerateQuerySet(int side);

}  // namespace belfry::bench
