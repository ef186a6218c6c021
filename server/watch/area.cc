#include "watch/area.h"

#include <algorithm>

namespace belfry::watch {
namespace {

constexpr int32_t kMarginMm = 2000;

}  // namespace

bool Includes(const Area& area, sim::NpcIndex npc, const sim::Point& position, bool in_view) {
  const int32_t margin = in_view ? kMarginMm : 0;
  if (const auto* circle = std::get_if<Circle>(&area)) {
    const int64_t x = int64_t{position.x} - circle->center.x;
    const int64_t y = int64_t{position.y} - circle->center.y;
    const int64_t radius = int64_t{circle->radius_mm} + margin;
    return position.space == circle->center.space && x * x + y * y <= radius * radius;
  }
  if (const auto* box = std::get_if<sim::Box>(&area)) {
    return Overlap(sim::Grown(*box, margin), sim::BoxAround(position, position));
  }
  const auto* named = std::get_if<NamedNpcs>(&area);
  return named == nullptr || std::ranges::binary_search(named->sorted, npc);
}

std::optional<sim::Box> Bounds(const Area& area) {
  if (const auto* circle = std::get_if<Circle>(&area)) {
    return sim::Grown(sim::BoxAround(circle->center, circle->center),
                      circle->radius_mm + kMarginMm);
  }
  if (const auto* box = std::get_if<sim::Box>(&area)) return sim::Grown(*box, kMarginMm);
  return std::nullopt;
}

}  // namespace belfry::watch
