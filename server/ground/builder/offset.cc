#include "ground/builder/offset.h"

#include <algorithm>
#include <boost/polygon/polygon.hpp>
#include <clipper.hpp>
#include <cstdlib>
#include <utility>

#include "ground/box_tree.h"
#include "ground/build.h"
#include "ground/builder/snap_rounding.h"
#include "ground/geometry.h"

namespace belfry::ground {
namespace {

namespace clipper = ClipperLib;

using Rectangle = boost::polygon::rectangle_data<int32_t>;
using RectangleSet = boost::polygon::polygon_90_set_data<int32_t>;

// Clipper's time grows faster than its input, so it gets nearby outlines in batches.
constexpr size_t kBatchCorners = 2048;

bool IsRectangle(const Outline& outline) {
  if (outline.size() != 4) return false;
  const auto is_box = [](Corner a, Corner b, Corner c, Corner d) {
    return a.y == b.y && b.x == c.x && c.y == d.y && d.x == a.x;
  };
  return is_box(outline[0], outline[1], outline[2], outline[3]) ||
         is_box(outline[1], outline[2], outline[3], outline[0]);
}

void InsertBox(const Box& box, RectangleSet& set) {
  if (box.min_x == box.max_x || box.min_y == box.max_y) return;
  set.insert(Rectangle(box.min_x, box.min_y, box.max_x, box.max_y));
}

void AppendRing(const auto& ring, bool is_hole, Loops& loops) {
  Outline& loop = loops.emplace_back();
  for (const auto& point : ring) loop.push_back({point.x(), point.y()});
  if ((SignedArea(loop) < 0) != is_hole) std::ranges::reverse(loop);
}

Loops LoopsOf(const RectangleSet& set) {
  std::vector<boost::polygon::polygon_90_with_holes_data<int32_t>> polygons;
  set.get(polygons);
  Loops loops;
  for (const auto& polygon : polygons) {
    AppendRing(polygon, /*is_hole=*/false, loops);
    for (auto hole = polygon.begin_holes(); hole != polygon.end_holes(); ++hole) {
      AppendRing(*hole, /*is_hole=*/true, loops);
    }
  }
  return loops;
}

clipper::Path PathOf(const Outline& outline) {
  clipper::Path path;
  for (const Corner& corner : outline) path.emplace_back(corner.x, corner.y);
  return path;
}

void AppendPaths(const clipper::Paths& paths, Loops& loops) {
  for (const clipper::Path& path : paths) {
    if (path.empty()) continue;
    Outline& loop = loops.emplace_back();
    for (const auto& point : path) {
      loop.push_back({static_cast<int32_t>(point.X), static_cast<int32_t>(point.Y)});
    }
  }
}

clipper::Paths Offset(const clipper::Paths& paths, clipper::EndType ends, int32_t by_mm) {
  clipper::ClipperOffset offset;
  offset.AddPaths(paths, clipper::jtMiter, ends);
  clipper::Paths result;
  offset.Execute(result, by_mm);
  clipper::CleanPolygons(result);
  return result;
}

// Clipper cannot be stopped, so this refuses a tangle before it starts.
absl::Status CheckCrossings(std::span<const Outline* const> outlines) {
  std::vector<Edge> edges;
  for (const Outline* outline : outlines) AppendEdges(*outline, 0, edges);
  return FindCrossings(edges, 100'000 + edges.size()).status();
}

// The length of closed paths, as x plus y.
int64_t RimLength(const clipper::Paths& paths) {
  int64_t length = 0;
  for (const clipper::Path& path : paths) {
    for (size_t i = 0; i < path.size(); ++i) {
      const clipper::IntPoint& next = path[(i + 1) % path.size()];
      length += std::abs(next.X - path[i].X) + std::abs(next.Y - path[i].Y);
    }
  }
  return length;
}

struct Union {
  clipper::Paths areas;
  clipper::Paths lines;  // The outlines of which some part encloses no area.
};

Union UnionOf(std::span<const Outline* const> outlines) {
  Union result;
  clipper::Clipper all;
  for (const Outline* outline : outlines) {
    clipper::Path path = PathOf(*outline);
    clipper::Clipper one;  // Undoes its crossings, and turns it anticlockwise.
    clipper::Paths simple;
    if (one.AddPath(path, clipper::ptSubject, true)) {
      one.Execute(clipper::ctUnion, simple, clipper::pftNonZero);
    }
    all.AddPaths(simple, clipper::ptSubject, true);
    if (!simple.empty() && RimLength(simple) >= RimLength({path})) continue;
    path.push_back(path.front());
    result.lines.push_back(std::move(path));
  }
  all.Execute(clipper::ctUnion, result.areas, clipper::pftNonZero);
  return result;
}

struct Shapes {
  std::vector<Box> rectangles;
  std::vector<const Outline*> others;  // In Hilbert order.
};

// A rectangle that touches another shape goes with the others. Grown alone, its corner would stick
// out of a slanted wall that they form together.
Shapes SortShapes(std::span<const Outline> outlines) {
  std::vector<const Outline*> others;
  std::vector<Box> boxes;
  const auto add_other = [&](const Outline& outline) {
    others.push_back(&outline);
    boxes.push_back(BoxAround(outline));
  };
  for (const Outline& outline : outlines) {
    if (!outline.empty() && !IsRectangle(outline)) add_other(outline);
  }
  const BoxTree slanted(boxes);
  Shapes shapes;
  for (const Outline& outline : outlines) {
    if (!IsRectangle(outline)) continue;
    const Box box = BoxAround(outline);
    bool touches = false;
    slanted.Search(box, [&](uint32_t) { touches = true; });
    if (touches) {
      add_other(outline);
    } else {
      shapes.rectangles.push_back(box);
    }
  }
  for (const uint32_t i : HilbertOrder(boxes)) shapes.others.push_back(others[i]);
  return shapes;
}

void ForEachBatch(std::span<const Outline* const> outlines, const auto& use) {
  while (!outlines.empty()) {
    size_t count = 0;
    for (size_t corners = 0; count < outlines.size() && corners < kBatchCorners; ++count) {
      corners += outlines[count]->size();
    }
    use(UnionOf(outlines.first(count)));
    outlines = outlines.subspan(count);
  }
}

Loops ShrinkRectangles(std::span<const Box> rectangles, int32_t radius_mm) {
  RectangleSet set;
  for (const Box& box : rectangles) InsertBox(box, set);
  if (radius_mm == 0) return LoopsOf(set);
  RectangleSet rim;
  for (const Outline& loop : LoopsOf(set)) {
    for (size_t i = 0; i < loop.size(); ++i) {
      InsertBox(BoxOf(loop[i], loop[(i + 1) % loop.size()]).Grown(radius_mm), rim);
    }
  }
  using boost::polygon::operators::operator-=;
  set -= rim;
  return LoopsOf(set);
}

}  // namespace

absl::StatusOr<Loops> Unite(std::span<const Outline> outlines) {
  const Shapes shapes = SortShapes(outlines);
  if (auto status = CheckCrossings(shapes.others); !status.ok()) return status;
  Loops loops = ShrinkRectangles(shapes.rectangles, 0);
  ForEachBatch(shapes.others, [&](const Union& batch) { AppendPaths(batch.areas, loops); });
  return loops;
}

absl::StatusOr<Loops> Grow(std::span<const Outline> outlines,
                           std::span<const std::vector<Corner>> lines, int32_t radius_mm) {
  const Shapes shapes = SortShapes(outlines);
  std::vector<const Outline*> for_clipper = shapes.others;
  for (const auto& line : lines) for_clipper.push_back(&line);
  if (auto status = CheckCrossings(for_clipper); !status.ok()) return status;

  const int32_t sealing_mm = std::max(radius_mm, kLeastGrowthMm);
  RectangleSet set;
  for (const Box& box : shapes.rectangles) {
    const bool is_thin = std::min(box.max_x - box.min_x, box.max_y - box.min_y) <= 2 * kToleranceMm;
    InsertBox(box.Grown(is_thin ? sealing_mm : radius_mm), set);
  }
  Loops loops = LoopsOf(set);
  const auto add_line = [&](const clipper::Path& line) {
    AppendPaths(Offset({line}, clipper::etOpenSquare, sealing_mm), loops);
  };
  ForEachBatch(shapes.others, [&](const Union& batch) {
    AppendPaths(Offset(batch.areas, clipper::etClosedPolygon, sealing_mm), loops);
    std::ranges::for_each(batch.lines, add_line);
  });
  for (const auto& line : lines) add_line(PathOf(line));
  return loops;
}

absl::StatusOr<Loops> Shrink(std::span<const Outline> outlines, int32_t radius_mm) {
  const Shapes shapes = SortShapes(outlines);
  if (shapes.others.empty()) return ShrinkRectangles(shapes.rectangles, radius_mm);
  if (auto status = CheckCrossings(shapes.others); !status.ok()) return status;

  clipper::Paths areas;
  for (const Outline& loop : ShrinkRectangles(shapes.rectangles, 0)) areas.push_back(PathOf(loop));
  ForEachBatch(shapes.others, [&](const Union& batch) {
    areas.insert(areas.end(), batch.areas.begin(), batch.areas.end());
  });
  // It shrinks by at least kLeastGrowthMm, which parts ground that met only at a corner.
  const clipper::Paths closed = Offset(areas, clipper::etClosedPolygon, 1);
  Loops loops;
  AppendPaths(Offset(closed, clipper::etClosedPolygon, -1 - std::max(radius_mm, kLeastGrowthMm)),
              loops);
  return loops;
}

}  // namespace belfry::ground
