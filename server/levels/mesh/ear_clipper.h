#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "levels/mesh/vec3.h"

namespace belfry::levels {

// Cuts a polygon, which may be concave, into triangles with the same winding order.
class EarClipper {
 public:
  // `corners` are indices into `vertices`, which must outlive it.
  EarClipper(std::span<const Vec3> vertices, std::vector<uint32_t> corners);

  bool done() const { return ring_.size() < 3; }

  // The next triangle. A polygon that crosses itself may have no ear. What is left of it then
  // becomes a fan.
  std::array<uint32_t, 3> Clip();

 private:
  Vec3 At(size_t corner) const { return vertices_[ring_[corner % ring_.size()]]; }
  double Turn(Vec3 a, Vec3 b, Vec3 c) const { return Dot(Cross(b - a, c - a), normal_); }
  bool IsEar(size_t first) const;

  std::span<const Vec3> vertices_;
  std::vector<uint32_t> ring_;
  std::vector<uint32_t> reflex_;  // Those of the ring that were not convex. Only they spoil an ear.
  Vec3 normal_;
  size_t first_ = 0;
  bool has_ears_ = true;
};

}  // namespace belfry::levels
