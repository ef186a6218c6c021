#include "levels/mesh/bake/seams.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <set>
#include <utility>

namespace belfry::levels::bake {
namespace {

using ground::Vertex;

// The corners on the seams at which one coordinate is constant.
class Seams {
 public:
  using Axis = int32_t Vertex::*;

  Seams(const std::vector<BakedFace>& faces, Axis across, Axis along, int32_t tile_mm)
      : across_(across), along_(along) {
    for (const BakedFace& face : faces) {
      for (const Vertex& corner : face.corners) {
        if (corner.*across % tile_mm == 0)
          corners_.insert({corner.*across, corner.*along, corner.z});
      }
    }
  }

  // Appends those between `from` and `to`, in that order.
  void AddBetween(Vertex from, Vertex to, int32_t reach_mm, std::vector<Vertex>& corners) const {
    if (from.*across_ != to.*across_ || from.*along_ == to.*along_) return;
    const bool is_backwards = from.*along_ > to.*along_;
    if (is_backwards) std::swap(from, to);
    const auto first = corners_.lower_bound({from.*across_, from.*along_ + 1, INT32_MIN});
    const auto last = corners_.lower_bound({to.*across_, to.*along_, INT32_MIN});
    const auto start = std::ssize(corners);
    for (auto each = first; each != last; ++each) {
      const auto [across, along, z] = *each;
      const int64_t expected =
          from.z + int64_t{to.z - from.z} * (along - from.*along_) / (to.*along_ - from.*along_);
      if (std::abs(z - expected) > reach_mm || corners.back().*along_ == along) continue;
      Vertex& corner = corners.emplace_back(Vertex{.z = z});
      corner.*across_ = across;
      corner.*along_ = along;
    }
    if (is_backwards) std::reverse(corners.begin() + start, corners.end());
  }

 private:
  Axis across_;
  Axis along_;
  std::set<std::array<int32_t, 3>> corners_;  // Across, along and up.
};

}  // namespace

void StitchSeams(std::vector<BakedFace>& faces, int32_t tile_mm, int32_t reach_mm) {
  const std::array both = {Seams(faces, &Vertex::x, &Vertex::y, tile_mm),
                           Seams(faces, &Vertex::y, &Vertex::x, tile_mm)};
  for (BakedFace& face : faces) {
    const std::vector<Vertex> before = std::exchange(face.corners, {});
    for (size_t i = 0; i < before.size(); ++i) {
      face.corners.push_back(before[i]);
      for (const Seams& seams : both) {
        seams.AddBetween(before[i], before[(i + 1) % before.size()], reach_mm, face.corners);
      }
    }
  }
}

}  // namespace belfry::levels::bake
