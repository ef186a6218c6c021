#pragma once

#include <absl/status/statusor.h>

#include <vector>

#include "ground/builder/snap_rounding.h"
#include "ground/half_edges.h"

// A constrained triangulation with exact predicates. Debian has no library that would do: CGAL's is
// under the GPL, Triangle is not free, and poly2tri does not allow outlines that touch.
namespace belfry::ground {

struct Triangulation {
  // Fills a box around the points. The box's corners are the last four vertices.
  HalfEdges mesh;
  std::vector<Side> segment_sides;  // By segment: the side that runs the same way.
};

// The Delaunay triangulation of the points, with sides flipped until every segment is one. The
// arrangement has at least one point.
absl::StatusOr<Triangulation> Triangulate(const Arrangement& arrangement);

}  // namespace belfry::ground
