#pragma once

#include <array>

namespace belfry::levels {

struct Vec3 {
  double x = 0;
  double y = 0;
  double z = 0;

  bool operator==(const Vec3&) const = default;
  Vec3 operator+(Vec3 other) const { return {x + other.x, y + other.y, z + other.z}; }
  Vec3 operator-(Vec3 other) const { return {x - other.x, y - other.y, z - other.z}; }
  Vec3 operator*(double factor) const { return {x * factor, y * factor, z * factor}; }
};

inline double Dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

inline Vec3 Cross(Vec3 a, Vec3 b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// An affine map, given by where it takes the three unit vectors and the origin.
struct Transform3 {
  std::array<Vec3, 3> axes = {Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}};
  Vec3 origin;

  Vec3 Direction(Vec3 vector) const {
    return axes[0] * vector.x + axes[1] * vector.y + axes[2] * vector.z;
  }
  Vec3 operator()(Vec3 point) const { return Direction(point) + origin; }

  // This map, followed by `next`.
  Transform3 Then(const Transform3& next) const {
    return {{next.Direction(axes[0]), next.Direction(axes[1]), next.Direction(axes[2])},
            next(origin)};
  }

  bool mirrors() const { return Dot(Cross(axes[0], axes[1]), axes[2]) < 0; }
};

}  // namespace belfry::levels
