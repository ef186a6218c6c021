#include "levels/plane.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace belfry::levels {
namespace {

constexpr int kCurveCorners = 16;

// A box whose corners are quarters of an ellipse of `radii`. Its sides touch the curve from
// outside.
std::vector<Vec> RoundedBox(Vec size, Vec radii) {
  constexpr double kHalfStep = std::numbers::pi / kCurveCorners;
  std::vector<Vec> points;
  for (int corner = 0; corner < kCurveCorners; ++corner) {
    const double angle = (2 * corner + 1) * kHalfStep;
    const Vec ray = Vec{std::cos(angle), std::sin(angle)} * (1 / std::cos(kHalfStep));
    const Vec centre = {ray.x > 0 ? size.x - radii.x : radii.x,
                        ray.y > 0 ? size.y - radii.y : radii.y};
    points.push_back(centre + Transform::Scale(radii)(ray));
  }
  return points;
}

}  // namespace

Transform Rotation(double degrees) {
  const double angle = degrees * std::numbers::pi / 180;
  const bool is_right = std::fmod(degrees, 90) == 0;
  const double cosine = is_right ? std::round(std::cos(angle)) : std::cos(angle);
  const double sine = is_right ? std::round(std::sin(angle)) : std::sin(angle);
  return {{cosine, sine}, {-sine, cosine}};
}

Vec Snapped(Vec point) {
  constexpr double kSteps = 1e9;
  return {std::round(point.x * kSteps) / kSteps, std::round(point.y * kSteps) / kSteps};
}

Shape BoxShape(Shape::Kind kind, Vec size) {
  if (size == Vec{}) return {Shape::Kind::kPoint, {Vec{}}};
  if (size.x == 0 || size.y == 0) return {Shape::Kind::kPolyline, {Vec{}, size}};
  if (kind == Shape::Kind::kRectangle) return {kind, {{0, 0}, {size.x, 0}, size, {0, size.y}}};
  const double radius = std::min(size.x, size.y) / 2;
  return {kind, RoundedBox(size, kind == Shape::Kind::kEllipse ? size * 0.5 : Vec{radius, radius})};
}

Shape Transformed(Shape shape, const Transform& transform) {
  for (Vec& point : shape.points) point = Snapped(transform(point));
  return shape;
}

Vec CentreOf(const Shape& shape) {
  const auto [left, right] = std::ranges::minmax(shape.points, {}, &Vec::x);
  const auto [top, bottom] = std::ranges::minmax(shape.points, {}, &Vec::y);
  return Vec{left.x + right.x, top.y + bottom.y} * 0.5;
}

}  // namespace belfry::levels
