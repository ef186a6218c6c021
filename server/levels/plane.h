#pragma once

#include <vector>

namespace belfry::levels {

// A point or a size, with x to the right and y down.
struct Vec {
  double x = 0;
  double y = 0;

  bool operator==(const Vec&) const = default;
  Vec operator+(Vec other) const { return {x + other.x, y + other.y}; }
  Vec operator-(Vec other) const { return {x - other.x, y - other.y}; }
  Vec operator*(double factor) const { return {x * factor, y * factor}; }
};

// An affine map, given by where it takes the two unit vectors and the origin.
struct Transform {
  Vec x_axis = {1, 0};
  Vec y_axis = {0, 1};
  Vec origin;

  static Transform Move(Vec by) { return {.origin = by}; }
  static Transform Scale(Vec by) { return {{by.x, 0}, {0, by.y}}; }

  bool operator==(const Transform&) const = default;
  Vec operator()(Vec point) const { return x_axis * point.x + y_axis * point.y + origin; }

  // This map, followed by `next`.
  Transform Then(const Transform& next) const {
    const Transform linear = {next.x_axis, next.y_axis};
    return {linear(x_axis), linear(y_axis), next(origin)};
  }
};

struct Shape {
  enum class Kind { kPoint, kRectangle, kEllipse, kCapsule, kPolygon, kPolyline };

  Kind kind = Kind::kPoint;
  // Never empty. A curve is given as a polygon around it, and the last corner of a closed shape
  // does not repeat the first.
  std::vector<Vec> points;

  bool operator==(const Shape&) const = default;
  bool is_closed() const { return kind != Kind::kPoint && kind != Kind::kPolyline; }
};

// A turn about (0, 0), clockwise.
Transform Rotation(double degrees);

// `point` to nine decimals, so that what should be on the edge of a cell is exactly there.
Vec Snapped(Vec point);

// A rectangle, an ellipse or a capsule from (0, 0) to `size`. Without a width or a height it is a
// line, and without both a point.
Shape BoxShape(Shape::Kind kind, Vec size);

// The points of the result are Snapped.
Shape Transformed(Shape shape, const Transform& transform);

// The middle of the shape's bounding box.
Vec CentreOf(const Shape& shape);

}  // namespace belfry::levels
