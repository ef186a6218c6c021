#include "levels/plane.h"

#include <algorithm>

namespace belfry::levels {

Shape Transformed(Shape shape, const Transform& transform) {
  for (Vec& point : shape.points) point = transform(point);
  return shape;
}

Vec CentreOf(const Shape& shape) {
  const auto [left, right] = std::ranges::minmax(shape.points, {}, &Vec::x);
  const auto [top, bottom] = std::ranges::minmax(shape.points, {}, &Vec::y);
  return Vec{left.x + right.x, top.y + bottom.y} * 0.5;
}

}  // namespace belfry::levels
