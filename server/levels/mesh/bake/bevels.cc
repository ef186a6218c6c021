#include "levels/mesh/bake/bevels.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "levels/mesh/geometry.h"

namespace belfry::levels::bake {
namespace {

// A line of spans across what may be a bevel.
class Crossing {
 public:
  Crossing(const rcHeightfield& solid, const rcSpan& start, int step, int max_width)
      : solid_(solid), step_(step), cells_left_(max_width), low_(start.smax), high_(start.smax) {}

  // The surface of the ground that it reaches in this direction from a cell, or RC_NULL_AREA.
  Surface Extend(int x, int y, int direction) {
    while (cells_left_-- >= 0) {
      x += rcGetDirOffsetX(direction);
      y += rcGetDirOffsetY(direction);
      const rcSpan* span = SpanAt(x, y);
      if (span == nullptr || span->area == kBlockedSurface) break;
      const auto top = static_cast<int>(span->smax);
      low_ = std::min(low_, top);
      high_ = std::max(high_, top);
      if (span->area != RC_NULL_AREA) return span->area;
    }
    return RC_NULL_AREA;
  }

 private:
  // The highest that keeps the line within a step.
  const rcSpan* SpanAt(int x, int y) const {
    if (x < 0 || y < 0 || x >= solid_.width || y >= solid_.height) return nullptr;
    const rcSpan* found = nullptr;
    for (const rcSpan* span = solid_.spans[y * solid_.width + x];
         span != nullptr && std::cmp_less_equal(+span->smax, low_ + step_); span = span->next) {
      if (std::cmp_greater_equal(+span->smax, high_ - step_)) found = span;
    }
    return found;
  }

  const rcHeightfield& solid_;
  int step_;
  int cells_left_;
  int low_;
  int high_;
};

}  // namespace

void MakeBevelsWalkable(rcHeightfield& solid, int step, int max_width) {
  const auto surface_across = [&](const rcSpan& span, int x, int y) -> Surface {
    for (const int direction : {0, 1}) {
      Crossing crossing(solid, span, step, max_width);
      const Surface first = crossing.Extend(x, y, direction);
      if (first != RC_NULL_AREA && crossing.Extend(x, y, direction + 2) != RC_NULL_AREA)
        return first;
    }
    return RC_NULL_AREA;
  };
  std::vector<std::pair<rcSpan*, Surface>> bevels;
  for (int at = 0; at < solid.width * solid.height; ++at) {
    for (rcSpan* span = solid.spans[at]; span != nullptr; span = span->next) {
      if (span->area != RC_NULL_AREA) continue;
      bevels.emplace_back(span, surface_across(*span, at % solid.width, at / solid.width));
    }
  }
  for (const auto& [span, surface] : bevels) span->area = surface;
}

}  // namespace belfry::levels::bake
