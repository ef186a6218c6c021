#pragma once

#include <absl/status/statusor.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "ground/mesh.h"
#include "ground/outline.h"

namespace belfry::ground {

using Layer = uint32_t;  // The caller's number for a set of outlines.

struct Edge {
  Corner from;
  Corner to;
  Layer layer = 0;
};

void AppendEdges(const Outline& outline, Layer layer, std::vector<Edge>& edges);

// Distinct points, and segments between them that meet only at their ends, or coincide.
struct Arrangement {
  struct Segment {
    VertexIndex from = 0;
    VertexIndex to = 0;
    Layer layer = 0;
  };

  std::vector<Corner> points;  // In Hilbert order.
  std::vector<Segment> segments;
};

// The rounded points at which edges cross. An error if there are more than `limit`.
absl::StatusOr<std::vector<Corner>> FindCrossings(std::span<const Edge> edges, size_t limit);

// Snap rounding: bends each edge through every end and crossing whose square millimetre it passes.
// That makes no new crossings, which rounding the crossings alone would.
absl::StatusOr<Arrangement> SnapRound(std::span<const Edge> edges);

}  // namespace belfry::ground
