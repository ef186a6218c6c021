#pragma once

#include <absl/status/statusor.h>

#include <cstdint>
#include <span>
#include <vector>

#include "ground/outline.h"

// Unions and offsets, with Boost.Polygon for upright rectangles and Clipper for other shapes.
namespace belfry::ground {

// Outlines that run anticlockwise round an area and clockwise round its holes. Areas may overlap.
using Loops = std::vector<Outline>;

// The union of the outlines.
absl::StatusOr<Loops> Unite(std::span<const Outline> outlines);

// The union of outlines and polylines, grown by `radius_mm`. All but upright rectangles of some
// thickness are grown by at least kLeastGrowthMm, and any part with no area counts as a line.
absl::StatusOr<Loops> Grow(std::span<const Outline> outlines,
                           std::span<const std::vector<Corner>> lines, int32_t radius_mm);

// The union of the outlines, with the cracks of rounding closed, shrunk by `radius_mm`.
absl::StatusOr<Loops> Shrink(std::span<const Outline> outlines, int32_t radius_mm);

}  // namespace belfry::ground
