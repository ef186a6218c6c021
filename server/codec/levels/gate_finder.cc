#include "codec/levels/gate_finder.h"

#include <algorithm>

namespace belfry::codec {
namespace {

std::array<int32_t, 4> BoxOfOutline(std::span<const content::Corner> outline) {
  const auto [west, east] = std::ranges::minmax(outline, {}, &content::Corner::x);
  const auto [south, north] = std::ranges::minmax(outline, {}, &content::Corner::y);
  return {west.x, south.y, east.x, north.y};
}

}  // namespace

GateFinder::GateFinder(const content::World& world, base::SpaceIndex space) {
  for (const content::Gate& gate : world.gates) {
    if (gate.space == space) by_box_.try_emplace(BoxOfOutline(gate.outline), &gate);
  }
}

const content::Gate* GateFinder::Find(std::span<const content::Corner> outline) const {
  const auto found = by_box_.find(BoxOfOutline(outline));
  return found == by_box_.end() ? nullptr : found->second;
}

}  // namespace belfry::codec
