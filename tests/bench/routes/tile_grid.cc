#include "bench/routes/tile_grid.h"

#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <utility>

#include "bench/metrics.h"
#include "support/seeded_random.h"

namespace belfry::bench {
namespace {

// A line's progress through the columns, or through the rows.
struct Axis {
  Axis(int32_t from, int32_t to) : length(std::abs(to - from)), step(to < from ? -1 : 1) {
    const bool on_border = from % kTileMm == 0;
    cell = from / kTileMm - (on_border && to < from ? 1 : 0);
    other_cell = on_border && to == from ? cell - 1 : cell;
    to_border = step > 0 ? (cell + 1) * kTileMm - from : from - cell * kTileMm;
  }

  void Advance() {
    other_cell = cell += step;
    to_border += kTileMm;
  }

  int64_t length;
  int step;
  int cell;
  int other_cell;  // Differs from `cell` if the line runs along the border between the two.
  int64_t to_border;
};

bool IsBetweenDiagonalBlocks(const TileGrid& grid, const Point& point) {
  if (point.x % kTileMm != 0 || point.y % kTileMm != 0) return false;
  const int column = point.x / kTileMm;
  const int row = -point.y / kTileMm;
  const bool first = grid.IsBlocked(column, row);
  return grid.IsBlocked(column - 1, row - 1) == first && grid.IsBlocked(column - 1, row) != first &&
         grid.IsBlocked(column, row - 1) != first;
}

std::vector<Tile> Flood(Tile start, TileGrid& unseen) {
  std::vector<Tile> area;
  const auto reach = [&](int column, int row) {
    if (unseen.IsBlocked(column, row)) return;
    unseen.blocked[row * unseen.side + column] = 1;
    area.push_back({column, row});
  };
  reach(start.column, start.row);
  for (size_t done = 0; done < area.size();) {
    const auto [column, row] = area[done++];
    reach(column - 1, row);
    reach(column + 1, row);
    reach(column, row - 1);
    reach(column, row + 1);
  }
  return area;
}

void AddHouse(Tile centre, test::SeededRandom& rng, TileGrid& grid) {
  constexpr int kReach = 16;
  const int slope = rng.Between(0, 9);  // In tenths.
  const int half_width = rng.Between(40, 110);
  const int half_depth = rng.Between(40, 110);
  for (int y = -kReach; y <= kReach; ++y) {
    for (int x = -kReach; x <= kReach; ++x) {
      if (std::abs(10 * x + slope * y) > half_width || std::abs(10 * y - slope * x) > half_depth ||
          grid.IsBlocked(centre.column + x, centre.row + y)) {
        continue;
      }
      grid.blocked[(centre.row + y) * grid.side + centre.column + x] = 1;
    }
  }
}

}  // namespace

bool TileGrid::IsClear(const Point& from, const Point& to) const {
  if (std::min({from.x, -from.y, to.x, -to.y}) < 0) return false;
  Axis x(from.x, to.x);
  Axis y(-from.y, -to.y);
  for (int open_before = 3;;) {
    // A bit for each hand of the line. One must stay open from a tile to the next.
    const int open =
        (IsBlocked(x.cell, y.cell) ? 0 : 1) | (IsBlocked(x.other_cell, y.other_cell) ? 0 : 2);
    if ((open & std::exchange(open_before, open)) == 0) return false;
    if (x.to_border >= x.length && y.to_border >= y.length) return true;
    const int64_t lead = x.to_border * y.length - y.to_border * x.length;
    if (lead == 0 && IsBlocked(x.cell + x.step, y.cell) && IsBlocked(x.cell, y.cell + y.step)) {
      return false;
    }
    if (lead <= 0) x.Advance();
    if (lead >= 0) y.Advance();
  }
}

bool TileGrid::IsClear(std::span<const Point> route) const {
  for (size_t i = 1; i < route.size(); ++i) {
    if (route[i - 1] == route[i]) continue;
    if (!IsClear(route[i - 1], route[i]) || IsBetweenDiagonalBlocks(*this, route[i])) return false;
  }
  return true;
}

std::vector<Tile> TileGrid::Streets() const {
  TileGrid unseen = *this;
  std::vector<Tile> largest;
  for (int i = 0; i < side * side; ++i) {
    std::vector<Tile> area = Flood({i % side, i / side}, unseen);
    if (area.size() > largest.size()) largest = std::move(area);
  }
  return largest;
}

TileGrid ReadGrid(const std::filesystem::path& file) {
  TileGrid grid = {.name = file.stem()};
  std::ifstream in(file);
  std::string word;
  while (in >> word && word != "map") continue;
  for (; in >> word; ++grid.side) {
    for (const char tile : word) grid.blocked.push_back(tile != '.' && tile != 'G' && tile != 'S');
  }
  Check(grid.side > 0 && std::ssize(grid.blocked) == int64_t{grid.side} * grid.side,
        file.string() + " is not a square map");
  return grid;
}

TileGrid GenerateCity(int side) {
  constexpr int kPitch = 22;
  TileGrid grid = {"a generated city", side,
                   std::vector<uint8_t>(static_cast<size_t>(side) * side)};
  test::SeededRandom rng(side);
  for (int row = kPitch / 2; row < side; row += kPitch) {
    for (int column = kPitch / 2; column < side; column += kPitch) {
      AddHouse({column + rng.Between(-6, 6), row + rng.Between(-6, 6)}, rng, grid);
    }
  }
  return grid;
}

std::string WriteLevel(const TileGrid& grid, int32_t radius_mm,
                       const std::filesystem::path& folder) {
  create_directories(folder);
  std::ofstream(folder / "city.tmx") << absl::StrFormat(
      R"(<map orientation="orthogonal" width="%1$d" height="%1$d" tilewidth="16" tileheight="16">
           <tileset firstgid="1" name="walls" tilewidth="16" tileheight="16" tilecount="1"/>
           <layer name="Collision" width="%1$d" height="%1$d"><data encoding="csv">%2$s</data></layer>
         </map>)",
      grid.side, absl::StrJoin(grid.blocked, ","));
  return absl::StrFormat(R"({"kind": "level", "id": "city", "file": "city.tmx", "tile_mm": %d, )"
                         R"("agent_radius_mm": %d, "blocked_layers": ["Collision"]})",
                         kTileMm, radius_mm);
}

double LengthOf(std::span<const Point> route) {
  double length = 0;
  for (size_t i = 1; i < route.size(); ++i) {
    length += std::hypot(route[i].x - route[i - 1].x, route[i].y - route[i - 1].y);
  }
  return length;
}

}  // namespace belfry::bench
