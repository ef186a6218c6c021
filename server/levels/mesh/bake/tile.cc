#include "levels/mesh/bake/tile.h"

#include <absl/strings/str_format.h>
#include <recastnavigation/Recast.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <span>
#include <string>
#include <utility>

#include "levels/mesh/bake/bevels.h"
#include "levels/mesh/bake/regions.h"

namespace belfry::levels::bake {
namespace {

constexpr int kPlanarLayers = 4;
constexpr int32_t kMinIslandSideMm = 700;  // Less ground than its square is a table or a crate.
constexpr int kMaxPolygonCorners = 6;
constexpr int kMaxBevelCells = 32;
constexpr int kMaxSpans = 1 << 24;

// Recast reports some failures only in its log.
class RecastLog : public rcContext {
 public:
  bool has_faults = false;

 private:
  void doLog(rcLogCategory category, const char* /*text*/, int /*length*/) override {
    has_faults = has_faults || category == RC_LOG_ERROR;
  }
};

// Twice the area, with Recast's outlines positive.
int64_t AreaOf(const rcContour& contour) {
  int64_t area = 0;
  for (ptrdiff_t i = 0, before = contour.nverts - 1; i < contour.nverts; before = i++) {
    const int* a = &contour.verts[4 * i];
    const int* b = &contour.verts[4 * before];
    area += a[0] * b[2] - b[0] * a[2];
  }
  return area;
}

// Recast works in a grid whose cells and layers have a side of 1 and whose origin is the tile's, so
// that its floats are as exact at 500 km as at 0. Its y is up, and its z is our y.
class TileBaker {
 public:
  TileBaker(const Tile& tile, const BakeSettings& settings)
      : tile_(tile),
        settings_(settings),
        voxels_(settings),
        padded_(tile.box.Grown(voxels_.border * settings.cell)) {}

  Result<std::vector<BakedFace>> Run() {
    if (std::optional<BakedFace> face = AsOneFace()) return std::vector{*std::move(face)};
    const auto [low, high] = HeightsOfFloors();
    if (low > high) return std::vector<BakedFace>();
    base_ = (static_cast<int32_t>(std::floor(low / voxels_.layer_mm)) - 2) * voxels_.layer_mm;
    const int32_t limit = (RC_SPAN_MAX_HEIGHT - voxels_.height - 6) * voxels_.layer_mm;
    if (high - low > limit) {
      return Refuse(absl::StrFormat("has floors over %d m apart in height", limit / 1000));
    }
    rcCompactHeightfield field;
    if (!FindGround(field) || !BuildPlanarRegions(field, voxels_.border, kPlanarLayers)) {
      return Refuse("has too many floors above one another");
    }
    // An outline may stray from the cells by less than erosion has cleared, even at a wall's
    // corner. In a very narrow place two outlines may cross, and must then be followed more
    // closely.
    const float error = 0.65F * static_cast<float>(std::clamp(voxels_.radius - 1, 0, 2));
    for (const float allowed : {error, error * 0.7F, error * 0.4F, 0.0F}) {
      if (auto faces = Polygons(field, std::max(allowed, 0.01F))) return *std::move(faces);
    }
    return Refuse("is too intricate to bake");
  }

 private:
  Error Refuse(const std::string& fault) const {
    return {
        .message = absl::StrFormat(
            R"(near (%d, %d) mm this mesh %s; leave out the sky or the clutter with "ignored", )"
            R"(or give a greater "cell_mm")",
            (tile_.box.low.x + tile_.box.high.x) / 2, (tile_.box.low.y + tile_.box.high.y) / 2,
            fault)};
  }

  Box bounds() const { return {settings_.low, settings_.high}; }

  // Open ground needs no voxels.
  std::optional<BakedFace> AsOneFace() const {
    if (tile_.facets.size() != 1 || tile_.facets[0]->surface == kBlockedSurface)
      return std::nullopt;
    const std::optional<Floor> floor = Floor::Of(*tile_.facets[0], settings_);
    if (!floor || !std::ranges::all_of(padded_.Corners(), [&](ground::Corner corner) {
          return floor->Covers(corner) && bounds().Contains(corner);
        })) {
      return std::nullopt;
    }
    BakedFace face{tile_.facets[0]->surface};
    for (const ground::Corner corner : tile_.box.Corners()) {
      const auto z = static_cast<int32_t>(std::lround(floor->HeightAt(corner)));
      face.corners.push_back({corner.x, corner.y, z});
    }
    return face;
  }

  std::pair<double, double> HeightsOfFloors() const {
    double low = std::numeric_limits<double>::max();
    double high = -low;
    for (const Facet* facet : tile_.facets) {
      const std::optional<Floor> floor = Floor::Of(*facet, settings_);
      if (!floor || facet->surface == kBlockedSurface) continue;
      const auto [bottom, top] = std::ranges::minmax(facet->corners, {}, &ground::Vertex::z);
      for (const ground::Corner corner : padded_.Corners()) {
        const double z = std::clamp<double>(floor->HeightAt(corner), bottom.z, top.z);
        low = std::min(low, z);
        high = std::max(high, z);
      }
    }
    return {low, high};
  }

  // Half a millimetre keeps each corner off the sides of the cells, where rounding would decide.
  std::array<float, 3> ToVoxels(ground::Vertex corner) const {
    return {static_cast<float>((0.5 + corner.x - padded_.low.x) / settings_.cell),
            static_cast<float>((-0.5 + corner.z - base_) / voxels_.layer_mm),
            static_cast<float>((0.5 + corner.y - padded_.low.y) / settings_.cell)};
  }

  bool Rasterize(rcHeightfield& solid) {
    const int side = kTileCells + 2 * voxels_.border;
    const float low[] = {0, 0, 0};
    const float high[] = {static_cast<float>(side), RC_SPAN_MAX_HEIGHT - 1,
                          static_cast<float>(side)};
    if (!rcCreateHeightfield(&log_, solid, side, side, low, high, 1, 1)) return false;
    for (const bool with_surface : {true, false}) {
      for (const Facet* facet : tile_.facets) {
        const bool has_surface = facet->surface == kBlockedSurface || Floor::Of(*facet, settings_);
        if (has_surface != with_surface) continue;
        const auto& [a, b, c] = facet->corners;
        if (!rcRasterizeTriangle(&log_, ToVoxels(a).data(), ToVoxels(b).data(), ToVoxels(c).data(),
                                 has_surface ? facet->surface : RC_NULL_AREA, solid)) {
          return false;
        }
      }
    }
    return true;
  }

  bool FindGround(rcCompactHeightfield& field) {
    rcHeightfield solid;
    if (!Rasterize(solid)) return false;
    rcFilterLowHangingWalkableObstacles(&log_, voxels_.step, solid);
    MakeBevelsWalkable(solid, voxels_.step, voxels_.bevel);
    rcFilterLedgeSpans(&log_, voxels_.height, voxels_.step, solid);
    rcFilterWalkableLowHeightSpans(&log_, voxels_.height, solid);
    if (rcGetHeightFieldSpanCount(&log_, solid) >= kMaxSpans ||
        !rcBuildCompactHeightfield(&log_, voxels_.height, voxels_.step, solid, field)) {
      return false;
    }
    ClearWhatIsBlocked(field);
    if (!rcErodeWalkableArea(&log_, voxels_.radius, field)) return false;
    const int32_t side = kMinIslandSideMm / settings_.cell;
    RemoveSmallIslands(field, voxels_.border, side * side);
    return !log_.has_faults;
  }

  void ClearWhatIsBlocked(rcCompactHeightfield& field) const {
    const Box inside = bounds().Grown(-settings_.cell / 2);
    for (int at = 0; at < field.width * field.height; ++at) {
      const ground::Corner centre = {
          padded_.low.x + at % field.width * settings_.cell + settings_.cell / 2,
          padded_.low.y + at / field.width * settings_.cell + settings_.cell / 2};
      for (uint8_t& area : std::span(field.areas + field.cells[at].index, field.cells[at].count)) {
        if (area == kBlockedSurface || !inside.Contains(centre)) area = RC_NULL_AREA;
      }
    }
  }

  // Unset if they do not cover exactly what the simplified outlines enclose.
  std::optional<std::vector<BakedFace>> Polygons(rcCompactHeightfield& field, float error) const {
    RecastLog log;
    rcContourSet contours;
    if (!rcBuildContours(&log, field, error, 0, contours, 0)) return std::nullopt;
    int64_t area = 0;
    for (rcContour& contour : std::span(contours.conts, contours.nconts)) {
      const int64_t own = AreaOf(contour);
      area += own;
      if (own == 0) contour.nverts = 0;
      // Recast would merge the polygons around these, and lose their heights.
      for (ptrdiff_t i = 0; i < contour.nverts; ++i) contour.verts[4 * i + 3] &= ~RC_BORDER_VERTEX;
    }
    if (area == 0 && !log.has_faults) return std::vector<BakedFace>();
    rcPolyMesh mesh;
    if (!rcBuildPolyMesh(&log, contours, kMaxPolygonCorners, mesh) || log.has_faults) {
      return std::nullopt;
    }
    std::vector<BakedFace> faces = FacesOf(mesh);
    area *= int64_t{settings_.cell} * settings_.cell;
    for (const auto& [surface, corners] : faces) {
      for (size_t i = 2; i < corners.size(); ++i) {
        area -= std::abs(ground::Turn(corners[0], corners[i - 1], corners[i]));
      }
    }
    return area == 0 ? std::optional(std::move(faces)) : std::nullopt;
  }

  std::vector<BakedFace> FacesOf(const rcPolyMesh& mesh) const {
    std::vector<ground::Vertex> vertices;
    for (ptrdiff_t i = 0; i < mesh.nverts; ++i) {
      const uint16_t* vertex = &mesh.verts[3 * i];
      vertices.push_back({tile_.box.low.x + vertex[0] * settings_.cell,
                          tile_.box.low.y + vertex[2] * settings_.cell,
                          base_ + vertex[1] * voxels_.layer_mm});
    }
    DropToFloors(vertices);
    std::vector<BakedFace> faces;
    for (ptrdiff_t i = 0; i < mesh.npolys; ++i) {
      BakedFace& face = faces.emplace_back(BakedFace{mesh.areas[i]});
      for (const uint16_t index : std::span(&mesh.polys[2 * i * mesh.nvp], mesh.nvp)) {
        if (index != RC_MESH_NULL_IDX) face.corners.push_back(vertices[index]);
      }
      std::ranges::reverse(face.corners);
    }
    return faces;
  }

  // Moves each vertex from the top of its voxels to the highest floor within a step below.
  void DropToFloors(std::vector<ground::Vertex>& vertices) const {
    struct Drop {
      ground::Vertex* vertex;
      std::optional<double> z;
    };
    std::vector<Drop> drops;
    drops.reserve(vertices.size());
    for (ground::Vertex& vertex : vertices) drops.push_back({&vertex});
    const auto x_of = [](const Drop& drop) { return drop.vertex->x; };
    std::ranges::sort(drops, {}, x_of);
    const int32_t slack = 2 * voxels_.layer_mm;
    for (const Facet* facet : tile_.facets) {
      const std::optional<Floor> floor = Floor::Of(*facet, settings_);
      if (!floor) continue;
      const Box box = BoxOf(*facet);
      for (auto drop = std::ranges::lower_bound(drops, box.low.x, {}, x_of);
           drop != drops.end() && x_of(*drop) <= box.high.x; ++drop) {
        const auto [x, y, top] = *drop->vertex;
        if (!floor->Covers({x, y})) continue;
        const double z = floor->HeightAt({x, y});
        if (z > top + slack || z < top - settings_.step - slack) continue;
        drop->z = std::max(drop->z.value_or(z), z);
      }
    }
    for (const auto& [vertex, z] : drops) {
      if (z) vertex->z = static_cast<int32_t>(std::lround(*z));
    }
  }

  const Tile& tile_;
  const BakeSettings& settings_;
  Voxels voxels_;
  Box padded_;        // The tile with its border.
  int32_t base_ = 0;  // The height of layer 0.
  RecastLog log_;
};

}  // namespace

// Recast keeps the room above a floor in 8 bits.
Voxels::Voxels(const BakeSettings& settings)
    : layer_mm(std::max(settings.cell / 2, settings.height / 250 + 1)),
      radius((settings.radius + settings.cell - 1) / settings.cell),
      height((settings.height + layer_mm - 1) / layer_mm),
      step(settings.step / layer_mm),
      bevel(std::min(settings.step * 3 / 2 / settings.cell, kMaxBevelCells)),
      border(radius + bevel + 4) {}

std::optional<Floor> Floor::Of(const Facet& facet, const BakeSettings& settings) {
  const auto to_vec = [](ground::Vertex v) { return Vec3{1.0 * v.x, 1.0 * v.y, 1.0 * v.z}; };
  const auto& [a, b, c] = facet.corners;
  const Vec3 normal = Cross(to_vec(b) - to_vec(a), to_vec(c) - to_vec(a));
  // Rounding must not make a ramp of exactly the limit too steep.
  const double cosine = std::cos((settings.slope_degrees + 0.25) * std::numbers::pi / 180);
  if (normal.z <= cosine * std::sqrt(Dot(normal, normal))) return std::nullopt;
  return Floor(facet, normal);
}

bool Floor::Covers(ground::Corner point) const {
  const auto& [a, b, c] = facet_->corners;
  return ground::Turn(a, b, point) >= 0 && ground::Turn(b, c, point) >= 0 &&
         ground::Turn(c, a, point) >= 0;
}

double Floor::HeightAt(ground::Corner point) const {
  const ground::Vertex& a = facet_->corners[0];
  return a.z - (normal_.x * (point.x - a.x) + normal_.y * (point.y - a.y)) / normal_.z;
}

Box BoxOf(const Facet& facet) {
  const auto& [a, b, c] = facet.corners;
  return {{std::min({a.x, b.x, c.x}), std::min({a.y, b.y, c.y})},
          {std::max({a.x, b.x, c.x}), std::max({a.y, b.y, c.y})}};
}

Result<std::vector<BakedFace>> BakeTile(const Tile& tile, const BakeSettings& settings) {
  return TileBaker(tile, settings).Run();
}

}  // namespace belfry::levels::bake
