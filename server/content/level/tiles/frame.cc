#include "content/level/tiles/frame.h"

#include <algorithm>
#include <cmath>

#include "levels/grid.h"

namespace belfry::content {
namespace {

int32_t WithinRange(double mm) {
  constexpr double kLimit = base::kMaxCoordinate;
  // Half goes up on both sides of the origin, so that moving a map does not change its shape.
  return static_cast<int32_t>(std::floor(std::fmin(std::fmax(mm, -kLimit), kLimit) + 0.5));
}

}  // namespace

Point Frame::PointAt(levels::Vec plane) const {
  return {WithinRange(origin.x + plane.x * tile_mm), WithinRange(origin.y - plane.y * tile_mm),
          origin.z};
}

std::vector<Corner> Frame::CornersOf(const levels::Shape& shape) const {
  std::vector<Corner> corners;
  corners.reserve(shape.points.size());
  for (const levels::Vec plane : shape.points) {
    const Point point = PointAt(plane);
    corners.push_back({point.x, point.y});
  }
  return corners;
}

Point Frame::CentreOfTile(levels::Vec tile) const {
  const levels::Vec whole = {std::floor(tile.x), std::floor(tile.y)};
  const levels::Shape cell =
      CellShape(grid, static_cast<int32_t>(whole.x), static_cast<int32_t>(whole.y));
  return PointAt(CentreOf(cell) + (tile - whole));
}

std::vector<Corner> Frame::Around(levels::Vec one, levels::Vec other) const {
  const Point a = CentreOfTile(one);
  const Point b = CentreOfTile(other);
  const double half = tile_mm / 2.0;
  const int32_t left = WithinRange(std::min(a.x, b.x) - half);
  const int32_t right = WithinRange(std::max(a.x, b.x) + half);
  const int32_t bottom = WithinRange(std::min(a.y, b.y) - half);
  const int32_t top = WithinRange(std::max(a.y, b.y) + half);
  return {{left, bottom}, {right, bottom}, {right, top}, {left, top}};
}

}  // namespace belfry::content
