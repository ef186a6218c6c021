#include "levels/mesh/ear_clipper.h"

#include <algorithm>
#include <utility>

namespace belfry::levels {

EarClipper::EarClipper(std::span<const Vec3> vertices, std::vector<uint32_t> corners)
    : vertices_(vertices), ring_(std::move(corners)) {
  for (size_t i = 2; i < ring_.size(); ++i) {
    normal_ = normal_ + Cross(At(i - 1) - At(0), At(i) - At(0));
  }
  for (size_t i = 0; i < ring_.size(); ++i) {
    if (Turn(At(i + ring_.size() - 1), At(i), At(i + 1)) <= 0) reflex_.push_back(ring_[i]);
  }
}

std::array<uint32_t, 3> EarClipper::Clip() {
  for (size_t tried = 0; has_ears_ && !IsEar(first_); ++first_) {
    has_ears_ = ++tried < ring_.size();
  }
  first_ %= ring_.size();
  const size_t tip = (first_ + 1) % ring_.size();
  const std::array ear = {ring_[first_], ring_[tip], ring_[(tip + 1) % ring_.size()]};
  ring_.erase(ring_.begin() + static_cast<ptrdiff_t>(tip));
  if (const auto found = std::ranges::find(reflex_, ear[1]); found != reflex_.end()) {
    reflex_.erase(found);
  }
  return ear;
}

bool EarClipper::IsEar(size_t first) const {
  const Vec3 a = At(first);
  const Vec3 b = At(first + 1);
  const Vec3 c = At(first + 2);
  return Turn(a, b, c) > 0 && std::ranges::none_of(reflex_, [&](uint32_t vertex) {
           const Vec3 p = vertices_[vertex];
           return Turn(c, a, p) >= 0 && Turn(a, b, p) >= 0 && Turn(b, c, p) >= 0 && p != a &&
                  p != b && p != c;
         });
}

}  // namespace belfry::levels
