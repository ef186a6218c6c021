#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "sim/types.h"
#include "support/seeded_random.h"

namespace belfry::sim {

// A random tile map with walls, costly ground and gates, centred on the origin. It also answers
// questions about its tiles, sharing no code with the mesh or the router.
class RandomLevel {
 public:
  static constexpr int kTiles = 24;  // Along each side.
  static constexpr int32_t kTileMm = 2'500;
  static constexpr int32_t kHalfWidthMm = kTiles * kTileMm / 2;
  static constexpr char kFile[] = "town.tmj";

  // A rectangle of tiles, its last row and column included.
  struct Tiles {
    int column = 0;
    int row = 0;
    int last_column = 0;
    int last_row = 0;

    // Whether any of the line is inside, once this is grown by `margin_mm`.
    bool Meets(const Point& from, const Point& to, double margin_mm) const;
  };

  explicit RandomLevel(uint64_t seed);

  std::string Map() const;
  std::string LevelDocument() const;
  std::string GateDocument(size_t gate, const std::string& when) const;

  // In order of id, and so as in World::closables.
  const std::vector<Tiles>& gates() const { return gates_; }
  int32_t radius_mm() const { return radius_mm_; }

  // `near`, or else the middle of the nearest tile of the largest open area.
  Point GroundNear(const Point& near) const;

  // Whether the line comes within `margin_mm` of a wall or the map's edge, along either axis.
  bool MeetsWall(const Point& from, const Point& to, double margin_mm) const;

  // Whether open tiles join those of two points, when the tiles of `closed` are walls too.
  bool Joins(const Point& from, const Point& to, std::span<const Tiles> closed) const;

 private:
  using Grid = std::vector<bool>;

  static void Fill(Grid& grid, const Tiles& tiles, bool value);
  static Grid AreaOf(int tile, const Grid& blocked);
  void AddDividingWall(test::SeededRandom& rng, bool across);

  int32_t radius_mm_ = 0;
  Grid walls_ = Grid(size_t{kTiles} * kTiles);
  Grid mud_ = walls_;
  Grid largest_area_;
  std::vector<Tiles> gates_;
};

}  // namespace belfry::sim
