#pragma once

#include <absl/status/status.h>

#include <cstdint>

#include "ground/builder/surface.h"

namespace belfry::ground {

// Makes anticlockwise triangles share their vertices wherever their sides meet, or are within
// `gap_mm` sideways and kMaxStepMm in height. Splits sides at T-junctions, and drops the triangles
// that repeat another or have no area.
absl::Status Stitch(Surface& surface, int32_t gap_mm);

}  // namespace belfry::ground
