#include "levels/mesh/bake/regions.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <vector>

namespace belfry::levels::bake {
namespace {

enum Direction : uint8_t { kWest, kNorth, kEast, kSouth };  // In Recast's order.

constexpr unsigned kSmallestBlock = 8;

// A span of the heightfield, and the cell that it is in.
struct Span {
  uint32_t index = 0;
  uint16_t x = 0;
  uint16_t y = 0;
};

using Region = std::vector<Span>;

// Row by row from the south, and from the west within a row.
std::vector<Span> SpansOf(const rcCompactHeightfield& field) {
  std::vector<Span> spans;
  spans.reserve(field.spanCount);
  for (int y = 0; y < field.height; ++y) {
    for (int x = 0; x < field.width; ++x) {
      const rcCompactCell cell = field.cells[y * field.width + x];
      for (uint32_t i = 0; i < cell.count; ++i) {
        spans.push_back({cell.index + i, static_cast<uint16_t>(x), static_cast<uint16_t>(y)});
      }
    }
  }
  return spans;
}

std::optional<Span> Neighbour(const rcCompactHeightfield& field, Span span, int direction) {
  const int layer = rcGetCon(field.spans[span.index], direction);
  if (layer == RC_NOT_CONNECTED) return std::nullopt;
  span.x += rcGetDirOffsetX(direction);
  span.y += rcGetDirOffsetY(direction);
  span.index = field.cells[span.y * field.width + span.x].index + layer;
  return span;
}

// 0 inside the tile, and another number for each side of its border.
int BorderSide(const rcCompactHeightfield& field, int border, Span span) {
  if (span.y < border) return 1;
  if (span.y >= field.height - border) return 2;
  if (span.x < border) return 3;
  return span.x >= field.width - border ? 4 : 0;
}

// Divides the ground into regions that have one run of spans in each of their rows. A run continues
// a region if it touches no other run in the row before, and no other run touches that one.
class RowSweep {
 public:
  RowSweep(const rcCompactHeightfield& field, int border) : field_(field), border_(border) {}

  std::vector<Region> Run(std::span<const Span> spans) && {
    run_of_.assign(spans.size(), kNone);
    for (const Span span : spans) {
      if (IsInside(span)) AddToRun(span);
    }
    std::vector<Region> regions;
    for (uint32_t index = 0; index < runs_.size(); ++index) {
      Links& run = runs_[index];
      const bool continues = run.south < kSeveral && runs_[run.south].north == index;
      run.region = continues ? runs_[run.south].region : regions.size();
      if (!continues) regions.emplace_back();
    }
    for (const Span span : spans) {
      if (IsInside(span)) regions[runs_[run_of_[span.index]].region].push_back(span);
    }
    return regions;
  }

 private:
  static constexpr uint32_t kNone = std::numeric_limits<uint32_t>::max();
  static constexpr uint32_t kSeveral = kNone - 1;

  struct Links {
    uint32_t south = kNone;
    uint32_t north = kNone;
    size_t region = 0;
  };

  static void Link(uint32_t& link, uint32_t run) {
    link = link == kNone || link == run ? run : kSeveral;
  }

  bool IsInside(Span span) const {
    return field_.areas[span.index] != RC_NULL_AREA && BorderSide(field_, border_, span) == 0;
  }

  uint32_t RunBeside(Span span, Direction direction) const {
    const std::optional<Span> other = Neighbour(field_, span, direction);
    if (!other || field_.areas[other->index] != field_.areas[span.index]) return kNone;
    return run_of_[other->index];
  }

  void AddToRun(Span span) {
    uint32_t run = RunBeside(span, kWest);
    if (run == kNone) {
      run = runs_.size();
      runs_.emplace_back();
    }
    run_of_[span.index] = run;
    if (const uint32_t south = RunBeside(span, kSouth); south != kNone) {
      Link(runs_[run].south, south);
      Link(runs_[south].north, run);
    }
  }

  const rcCompactHeightfield& field_;
  int border_;
  std::vector<uint32_t> run_of_;  // By span.
  std::vector<Links> runs_;
};

// Splits regions until they are planar.
class Flattener {
 public:
  // A region's corners take their heights from the cells around them, so those count too.
  Flattener(const rcCompactHeightfield& field, std::span<const Span> spans, int tolerance)
      : field_(field), tolerance_(tolerance) {
    for (const Span span : spans) {
      around_.push_back({field.spans[span.index].y, field.spans[span.index].y});
    }
    Spread(spans, {kWest, kEast});
    Spread(spans, {kSouth, kNorth});
  }

  void Split(std::span<Span> region, std::vector<std::span<Span>>& pieces) const {
    const bool is_planar = Unevenness(region) <= tolerance_;
    const std::optional<Cut> cut = is_planar ? std::nullopt : BestCut(region);
    if (!cut) return pieces.push_back(region);
    const size_t first = Partition(region, *cut);
    Split(region.first(first), pieces);
    Split(region.subspan(first), pieces);
  }

 private:
  struct Heights {
    uint16_t low = 0;
    uint16_t high = 0;
  };

  struct Cut {
    uint16_t Span::* axis = nullptr;
    unsigned at = 0;
    unsigned extent = 0;
  };

  void Spread(std::span<const Span> spans, std::array<Direction, 2> directions) {
    const std::vector<Heights> before = around_;
    for (const Span span : spans) {
      for (const Direction direction : directions) {
        const std::optional<Span> other = Neighbour(field_, span, direction);
        if (!other) continue;
        Heights& heights = around_[span.index];
        heights.low = std::min(heights.low, before[other->index].low);
        heights.high = std::max(heights.high, before[other->index].high);
      }
    }
  }

  // The slopes along x and y of the least-squares plane.
  std::array<double, 2> Gradient(std::span<const Span> region) const {
    std::array<int64_t, 8> sums{};
    auto& [x, y, z, xx, xy, yy, xz, yz] = sums;
    for (const Span span : region) {
      const int64_t height = field_.spans[span.index].y;
      x += span.x;
      y += span.y;
      z += height;
      xx += int64_t{span.x} * span.x;
      xy += int64_t{span.x} * span.y;
      yy += int64_t{span.y} * span.y;
      xz += span.x * height;
      yz += span.y * height;
    }
    const int64_t n = std::ssize(region);
    const auto centred = [n](int64_t product, int64_t a, int64_t b) {
      return static_cast<double>(product * n - a * b);
    };
    // Adding 1 gives a region in a single line a solution.
    const double cxx = centred(xx, x, x) + 1;
    const double cyy = centred(yy, y, y) + 1;
    const double cxy = centred(xy, x, y);
    const double determinant = cxx * cyy - cxy * cxy;
    return {(centred(xz, x, z) * cyy - centred(yz, y, z) * cxy) / determinant,
            (centred(yz, y, z) * cxx - centred(xz, x, z) * cxy) / determinant};
  }

  // The distance between two parallel planes that enclose the region, in layers.
  double Unevenness(std::span<const Span> region) const {
    const auto [along_x, along_y] = Gradient(region);
    double greatest = 0;
    for (const auto end : {&Heights::low, &Heights::high}) {
      double low = std::numeric_limits<double>::max();
      double high = -low;
      for (const Span span : region) {
        const double residual = around_[span.index].*end - along_x * span.x - along_y * span.y;
        low = std::min(low, residual);
        high = std::max(high, residual);
      }
      greatest = std::max(greatest, high - low);
    }
    return greatest;
  }

  // At the roundest number within the region, so that its neighbours are often cut there too.
  std::optional<Cut> CutAcross(std::span<const Span> region, uint16_t Span::* axis) const {
    const auto [first, last] = std::ranges::minmax(region, {}, axis);
    const unsigned low = first.*axis - field_.borderSize;
    const unsigned high = last.*axis - field_.borderSize;
    const unsigned block = std::bit_floor(low ^ high);
    if (block < kSmallestBlock) return std::nullopt;
    return Cut{axis, high / block * block + field_.borderSize, high - low};
  }

  static size_t Partition(std::span<Span> region, const Cut& cut) {
    const auto is_before = [&](Span span) { return span.*cut.axis < cut.at; };
    return std::ranges::partition(region, is_before).begin() - region.begin();
  }

  // Across the longer side, unless the other way leaves much more of it even, as beside a kerb.
  std::optional<Cut> BestCut(std::span<Span> region) const {
    std::optional<Cut> longer = CutAcross(region, &Span::x);
    std::optional<Cut> shorter = CutAcross(region, &Span::y);
    if (!longer || !shorter) return longer ? longer : shorter;
    if (longer->extent < shorter->extent) std::swap(longer, shorter);
    const auto left_uneven = [&](const Cut& cut) {
      const size_t first = Partition(region, cut);
      return Unevenness(region.first(first)) * static_cast<double>(first) +
             Unevenness(region.subspan(first)) * static_cast<double>(region.size() - first);
    };
    return left_uneven(*shorter) < 0.7 * left_uneven(*longer) ? shorter : longer;
  }

  const rcCompactHeightfield& field_;
  int tolerance_;
  std::vector<Heights> around_;  // By span: of it and the eight around it.
};

}  // namespace

void RemoveSmallIslands(rcCompactHeightfield& field, int border, int min_cells) {
  std::vector<bool> seen(field.spanCount);
  std::vector<Span> island;
  const auto add = [&](std::optional<Span> span) {
    if (!span || seen[span->index] || field.areas[span->index] == RC_NULL_AREA) return;
    seen[span->index] = true;
    island.push_back(*span);
  };
  const auto is_in_border = [&](Span span) { return BorderSide(field, border, span) != 0; };
  for (const Span start : SpansOf(field)) {
    island.clear();
    add(start);
    for (size_t next = 0; next < island.size(); ++next) {  // NOLINT(modernize-loop-convert)
      for (const Direction direction : {kWest, kNorth, kEast, kSouth}) {
        add(Neighbour(field, island[next], direction));
      }
    }
    if (std::ssize(island) >= min_cells || std::ranges::any_of(island, is_in_border)) continue;
    for (const Span span : island) field.areas[span.index] = RC_NULL_AREA;
  }
}

bool BuildPlanarRegions(rcCompactHeightfield& field, int border, int tolerance) {
  field.borderSize = border;
  const std::vector<Span> spans = SpansOf(field);
  std::vector<Region> regions = RowSweep(field, border).Run(spans);
  const Flattener flattener(field, spans, tolerance);
  std::vector<std::span<Span>> pieces;
  for (Region& region : regions) flattener.Split(region, pieces);
  if (pieces.size() >= RC_BORDER_REG - 1) return false;

  for (const Span span : spans) {
    const int side = BorderSide(field, border, span);
    const bool is_border = side != 0 && field.areas[span.index] != RC_NULL_AREA;
    field.spans[span.index].reg = is_border ? RC_BORDER_REG | side : 0;
  }
  field.maxRegions = 0;
  for (const std::span<Span> piece : pieces) {
    ++field.maxRegions;
    for (const Span span : piece) field.spans[span.index].reg = field.maxRegions;
  }
  return true;
}

}  // namespace belfry::levels::bake
