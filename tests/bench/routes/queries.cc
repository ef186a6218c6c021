#include "bench/routes/queries.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <functional>
#include <map>
#include <queue>
#include <set>
#include <string>
#include <utility>

#include "bench/metrics.h"
#include "support/seeded_random.h"

namespace belfry::bench {
namespace {

void DropRepeats(std::vector<Query>& queries) {
  std::set<std::pair<Tile, Tile>> seen;
  std::erase_if(queries, [&](const Query& query) {
    return query.from == query.to || !seen.insert(std::minmax(query.from, query.to)).second;
  });
}

std::vector<Query> ReadQueries(const std::filesystem::path& file) {
  std::ifstream in(file);
  std::string skipped;
  std::getline(in, skipped);
  std::vector<Query> queries;
  std::array<double, 5> row{};  // The centres of both tiles, and the length, in tiles.
  while (in >> skipped >> skipped >> skipped >> skipped) {
    for (double& number : row) in >> number;
    queries.push_back({{static_cast<int>(row[0]), static_cast<int>(row[1])},
                       {static_cast<int>(row[2]), static_cast<int>(row[3])},
                       row[4] * kTileMm});
  }
  Check(in.eof() && !queries.empty(), "cannot read the queries in " + file.string());
  DropRepeats(queries);
  return queries;
}

class CornerGraph {
 public:
  explicit CornerGraph(const TileGrid& grid) : grid_(grid) {
    for (int i = 0; i < grid.side * grid.side; ++i) {
      const int x = i % grid.side;
      const int y = i / grid.side;
      const std::array around = {grid.IsBlocked(x - 1, y - 1), grid.IsBlocked(x, y - 1),
                                 grid.IsBlocked(x - 1, y), grid.IsBlocked(x, y)};
      if (std::ranges::count(around, true) == 1) corners_.push_back({x * kTileMm, -y * kTileMm});
    }
    for (const Point& corner : corners_) links_.push_back(SeenFrom(corner));
  }

  double BestLength(const Point& from, const Point& to) const {
    if (grid_.IsClear(from, to)) return LengthOf(std::array{from, to});
    std::vector<double> lengths(corners_.size(), INFINITY);
    std::priority_queue<Link, std::vector<Link>, std::greater<>> queue;
    const auto extend = [&](double so_far, const std::vector<Link>& links) {
      for (const auto& [length, corner] : links) {
        if (so_far + length >= lengths[corner]) continue;
        lengths[corner] = so_far + length;
        queue.emplace(lengths[corner], corner);
      }
    };
    extend(0, SeenFrom(from));
    while (!queue.empty()) {
      const auto [length, corner] = queue.top();
      queue.pop();
      if (length == lengths[corner]) extend(length, links_[corner]);
    }
    double best = INFINITY;
    for (const auto& [length, corner] : SeenFrom(to))
      best = std::min(best, lengths[corner] + length);
    return best;
  }

 private:
  using Link = std::pair<double, size_t>;  // A length, and the corner that it reaches.

  std::vector<Link> SeenFrom(const Point& point) const {
    std::vector<Link> links;
    for (size_t i = 0; i < corners_.size(); ++i) {
      if (!grid_.IsClear(point, corners_[i])) continue;
      links.emplace_back(LengthOf(std::array{point, corners_[i]}), i);
    }
    return links;
  }

  const TileGrid& grid_;
  std::vector<Point> corners_;  // Those that a route can turn round.
  std::vector<std::vector<Link>> links_;
};

}  // namespace

std::vector<QuerySet> ReadQuerySets(const std::filesystem::path& folder) {
  std::map<std::string, std::filesystem::path> maps;
  for (const auto& file : std::filesystem::recursive_directory_iterator(folder / "maps")) {
    if (file.path().extension() == ".map") maps[file.path().stem()] = file.path();
  }
  std::vector<QuerySet> sets;
  for (const auto& [name, file] : maps) {
    const std::filesystem::path queries = folder / "anyangle" / (name + ".scen");
    if (exists(queries)) sets.push_back({ReadGrid(file), ReadQueries(queries)});
  }
  Check(!sets.empty(), folder.string() + " has no map with queries in anyangle/");
  return sets;
}

QuerySet GenerateQuerySet(int side) {
  QuerySet set = {GenerateCity(side)};
  const std::vector<Tile> streets = set.grid.Streets();
  const CornerGraph graph(set.grid);
  test::SeededRandom rng(1);
  for (int i = 0; i < 2 * side; ++i) {
    const Tile from = rng.Pick(streets);
    const Tile to = rng.Pick(streets);
    set.queries.push_back({from, to, graph.BestLength(from.centre(), to.centre())});
  }
  DropRepeats(set.queries);
  return set;
}

}  // namespace belfry::bench
