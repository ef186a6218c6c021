#include "unit/sim/support/random_level.h"

#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace belfry::sim {
namespace {

using Tiles = RandomLevel::Tiles;

constexpr int kSide = RandomLevel::kTiles;
constexpr int32_t kSideOfTileMm = RandomLevel::kTileMm;
constexpr int32_t kEdgeMm = RandomLevel::kHalfWidthMm;

Tiles RandomTiles(test::SeededRandom& rng, int longest) {
  const int column = rng.Between(0, kSide - 1);
  const int row = rng.Between(0, kSide - 1);
  return {column, row, std::min(kSide - 1, column + rng.Between(0, longest - 1)),
          std::min(kSide - 1, row + rng.Between(0, longest - 1))};
}

int TileAt(const Point& point) {
  const auto along = [](int32_t mm) {
    return std::clamp((mm + kEdgeMm) / kSideOfTileMm, 0, kSide - 1);
  };
  return along(-point.y) * kSide + along(point.x);
}

Point MiddleOf(int tile) {
  const auto along = [](int index) { return index * kSideOfTileMm + kSideOfTileMm / 2 - kEdgeMm; };
  return {along(tile % kSide), -along(tile / kSide)};
}

std::string TileLayer(const char* name, const std::vector<bool>& grid) {
  const auto digit = [](std::string* out, bool is_set) { out->push_back(is_set ? '1' : '0'); };
  return absl::StrFormat(
      R"({"type": "tilelayer", "name": "%s", "width": %d, "height": %d, "data": [%s]})", name,
      kSide, kSide, absl::StrJoin(grid, ",", digit));
}

}  // namespace

bool Tiles::Meets(const Point& from, const Point& to, double margin_mm) const {
  double enters = 0;
  double leaves = 1;
  const auto clip = [&](double a, double b, int first, int last) {
    const double low = first * kSideOfTileMm - kEdgeMm - margin_mm;
    const double high = (last + 1) * kSideOfTileMm - kEdgeMm + margin_mm;
    if (a == b) return a >= low && a <= high;
    enters = std::max(enters, std::min((low - a) / (b - a), (high - a) / (b - a)));
    leaves = std::min(leaves, std::max((low - a) / (b - a), (high - a) / (b - a)));
    return enters <= leaves;
  };
  return clip(from.x, to.x, column, last_column) && clip(-from.y, -to.y, row, last_row);
}

RandomLevel::RandomLevel(uint64_t seed) {
  test::SeededRandom rng(seed);
  radius_mm_ = rng.Pick({0, 0, 333, 625});
  for (int left = rng.Between(5, 40); left > 0; --left) Fill(walls_, RandomTiles(rng, 3), true);
  for (int left = rng.Between(0, 3); left > 0; --left) Fill(mud_, RandomTiles(rng, 8), true);
  AddDividingWall(rng, /*across=*/true);
  if (rng.OneIn(2)) AddDividingWall(rng, /*across=*/false);
  if (rng.OneIn(2)) gates_.push_back(RandomTiles(rng, 4));

  Grid seen = walls_;
  for (int tile = 0; tile < kSide * kSide; ++tile) {
    if (seen[tile]) continue;
    Grid area = AreaOf(tile, walls_);
    for (size_t each = 0; each < area.size(); ++each) seen[each] = seen[each] || area[each];
    if (std::ranges::count(area, true) > std::ranges::count(largest_area_, true)) {
      largest_area_ = std::move(area);
    }
  }
}

std::string RandomLevel::Map() const {
  return absl::StrFormat(
      R"({"type": "map", "orientation": "orthogonal", "width": %d, "height": %d, "tilewidth": 16,
          "tileheight": 16, "layers": [%s, %s], "tilesets": [{"firstgid": 1, "name": "tiles",
          "tilewidth": 16, "tileheight": 16, "tilecount": 1, "columns": 1}]})",
      kSide, kSide, TileLayer("Walls", walls_), TileLayer("Mud", mud_));
}

std::string RandomLevel::LevelDocument() const {
  return absl::StrFormat(
      R"({"kind": "level", "id": "town", "file": "%s", "tile_mm": %d, "origin_mm": [%d, %d],
          "agent_radius_mm": %d, "blocked_layers": ["Walls"],
          "costs": [{"layer": "Mud", "cost": 3}]})",
      kFile, kTileMm, -kEdgeMm, kEdgeMm, radius_mm_);
}

std::string RandomLevel::GateDocument(size_t gate, const std::string& when) const {
  const auto& [column, row, last_column, last_row] = gates_[gate];
  return absl::StrFormat(R"({"kind": "gate", "id": "g%d", %s"tiles": [[%d, %d], [%d, %d]]})", gate,
                         when, column, row, last_column, last_row);
}

Point RandomLevel::GroundNear(const Point& near) const {
  const Point flat{near.x, near.y};
  if (largest_area_[TileAt(flat)] && !MeetsWall(flat, flat, radius_mm_ + 10)) return flat;
  Point best{4 * kEdgeMm, 0};
  for (int tile = 0; tile < kSide * kSide; ++tile) {
    const Point middle = MiddleOf(tile);
    if (largest_area_[tile] && nav::Distance(middle, flat) < nav::Distance(best, flat)) {
      best = middle;
    }
  }
  return best;
}

bool RandomLevel::MeetsWall(const Point& from, const Point& to, double margin_mm) const {
  const int32_t furthest =
      std::max({std::abs(from.x), std::abs(from.y), std::abs(to.x), std::abs(to.y)});
  if (furthest > kEdgeMm - margin_mm) return true;
  for (int tile = 0; tile < kSide * kSide; ++tile) {
    const Tiles one{tile % kSide, tile / kSide, tile % kSide, tile / kSide};
    if (walls_[tile] && one.Meets(from, to, margin_mm)) return true;
  }
  return false;
}

bool RandomLevel::Joins(const Point& from, const Point& to, std::span<const Tiles> closed) const {
  Grid blocked = walls_;
  for (const Tiles& gate : closed) Fill(blocked, gate, true);
  return AreaOf(TileAt(from), blocked)[TileAt(to)];
}

void RandomLevel::Fill(Grid& grid, const Tiles& tiles, bool value) {
  for (int row = tiles.row; row <= tiles.last_row; ++row) {
    for (int column = tiles.column; column <= tiles.last_column; ++column) {
      grid[row * kSide + column] = value;
    }
  }
}

// A flood fill.
RandomLevel::Grid RandomLevel::AreaOf(int tile, const Grid& blocked) {
  Grid area(blocked.size());
  for (std::vector<int> waiting = {tile}; !waiting.empty();) {
    const int next = waiting.back();
    waiting.pop_back();
    if (next < 0 || next >= kSide * kSide || blocked[next] || area[next]) continue;
    area[next] = true;
    waiting.insert(waiting.end(), {next - kSide, next + kSide});
    if (next % kSide > 0) waiting.push_back(next - 1);
    if (next % kSide < kSide - 1) waiting.push_back(next + 1);
  }
  return area;
}

// From edge to edge, with two gaps that are gates.
void RandomLevel::AddDividingWall(test::SeededRandom& rng, bool across) {
  const auto oriented = [&](int line, int last_line, int first, int last) {
    return across ? Tiles{first, line, last, last_line} : Tiles{line, first, last_line, last};
  };
  const int line = rng.Between(6, kSide - 7);
  Fill(walls_, oriented(line, line, 0, kSide - 1), true);
  for (const int gap : {rng.Between(0, kSide / 2 - 2), rng.Between(kSide / 2, kSide - 2)}) {
    const int last = gap + rng.Between(0, 1);
    Fill(walls_, oriented(line - 1, line + 1, gap, last), false);
    gates_.push_back(oriented(line, line, gap, last));
  }
}

}  // namespace belfry::sim
