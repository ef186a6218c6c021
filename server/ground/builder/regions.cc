#include "ground/builder/regions.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <limits>
#include <utility>

namespace belfry::ground {

absl::StatusOr<Regions> Regions::Create(const Markings& markings) {
  Regions regions;
  for (const auto& [region, cost] : markings.costs) {
    auto loops = Unite(region.outlines);
    if (!loops.ok()) return loops.status();
    regions.areas_.push_back({*std::move(loops), region.low_z, region.high_z, cost});
  }
  for (const auto& [region, gate] : markings.gates) {
    auto loops = Grow(region.outlines, {}, std::max(markings.agent_radius_mm, kLeastGrowthMm));
    if (!loops.ok()) return loops.status();
    regions.areas_.push_back({*std::move(loops), region.low_z, region.high_z, 0, gate});
  }
  return regions;
}

absl::Status Regions::Mark(std::span<const Layer> layers, Triangle& triangle) {
  std::vector<GateIndex> gates;
  for (const Layer layer : layers) {
    if (layer >= areas_.size()) break;
    const Area& area = areas_[layer];
    if (area.cost == 0) {
      gates.push_back(area.gate);
    } else {
      triangle.cost = area.cost;
    }
  }
  if (gates.empty()) return absl::OkStatus();

  std::ranges::sort(gates);
  gates.erase(std::unique(gates.begin(), gates.end()), gates.end());
  const auto [entry, is_new] = gate_set_indices_.try_emplace(gates, gate_sets_.size());
  if (is_new) gate_sets_.push_back(std::move(gates));
  triangle.gates = entry->second;
  constexpr size_t kMost = std::numeric_limits<uint16_t>::max();
  if (gate_set_indices_.size() <= kMost) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("the level has more than ", kMost, " gates and overlaps of gates"));
}

}  // namespace belfry::ground
