#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "belfry/types.h"

// Maps of square tiles, and checks of routes on them that share no code with Belfry's levels.
namespace belfry::bench {

inline constexpr int32_t kTileMm = 1000;

struct Tile {
  int column = 0;
  int row = 0;

  Point centre() const { return {column * kTileMm + kTileMm / 2, -row * kTileMm - kTileMm / 2}; }
  auto operator<=>(const Tile&) const = default;
};

struct TileGrid {
  std::string name;
  int side = 0;
  std::vector<uint8_t> blocked;  // Row by row.

  bool IsBlocked(int column, int row) const {
    return column < 0 || row < 0 || column >= side || row >= side || blocked[row * side + column];
  }

  // Whether a line keeps out of the blocked tiles. It may touch them, but not pass between two.
  bool IsClear(const Point& from, const Point& to) const;
  bool IsClear(std::span<const Point> route) const;

  // The tiles of the largest open area.
  std::vector<Tile> Streets() const;
};

// Reads a square map in the Moving AI format.
TileGrid ReadGrid(const std::filesystem::path& file);

// Blocks of houses at various angles, with streets between them. The same side gives the same city.
TileGrid GenerateCity(int side);

// Saves the grid in `folder` as a Tiled map, and returns its level document.
std::string WriteLevel(const TileGrid& grid, int32_t radius_mm,
                       const std::filesystem::path& folder);

double LengthOf(std::span<const Point> route);  // Millimetres.

}  // namespace belfry::bench
