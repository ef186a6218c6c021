#include "codec/levels/encode_tiles.h"

#include <absl/container/flat_hash_map.h>
#include <absl/strings/numbers.h>
#include <absl/strings/strip.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "base/utf8.h"
#include "codec/levels/drawables.h"
#include "codec/levels/gate_finder.h"
#include "content/level/tiles/frame.h"
#include "levels/grid.h"
#include "levels/tile_map.h"

namespace belfry::codec {
namespace {

using levels::Transform;
using levels::Vec;

// The usual size on the wire.
constexpr size_t kBytesPerTile = 6;

// A map's text may be of any length, and need not be UTF-8.
std::string ShownName(const std::string& name) {
  constexpr size_t kMaxBytes = 255;
  return base::Printable(name.substr(0, kMaxBytes));
}

void AddLinearPart(const Transform& transform, google::protobuf::RepeatedField<double>& out) {
  for (const auto [x, y] : {transform.x_axis, transform.y_axis}) {
    out.Add(x);
    out.Add(y);
  }
}

int32_t ToCoordinate(double mm) {
  return static_cast<int32_t>(
      std::lround(std::clamp<double>(mm, -base::kMaxCoordinate, base::kMaxCoordinate)));
}

void Widen(v1::Box& box, Vec point) {
  v1::Point& min = *box.mutable_min();
  v1::Point& max = *box.mutable_max();
  min.set_x_mm(std::min(min.x_mm(), ToCoordinate(point.x)));
  min.set_y_mm(std::min(min.y_mm(), ToCoordinate(point.y)));
  max.set_x_mm(std::max(max.x_mm(), ToCoordinate(point.x)));
  max.set_y_mm(std::max(max.y_mm(), ToCoordinate(point.y)));
}

// These two give a sprite with no transform. It is unset if there is nothing to draw.

std::optional<v1::Sprite> SpriteOfValue(const levels::Layer& layer, int32_t value) {
  const auto found = layer.value_definitions.find(value);
  uint32_t rgb = 0;
  if (found == layer.value_definitions.end() ||
      !absl::SimpleHexAtoi(absl::StripPrefix(found->second.colour, "#"), &rgb)) {
    return std::nullopt;
  }
  v1::Sprite sprite;
  sprite.set_width(1);
  sprite.set_height(1);
  sprite.set_fill_rgb(rgb);
  return sprite;
}

std::optional<v1::Sprite> SpriteOf(const levels::Layer& layer, const Drawable& drawable,
                                   const PictureTable& pictures) {
  const levels::Tileset* tileset = drawable.tileset;
  if (tileset == nullptr && drawable.picture == nullptr)
    return SpriteOfValue(layer, static_cast<int32_t>(drawable.id));
  const std::optional<levels::Picture> picture =
      tileset != nullptr ? levels::PictureOf(*tileset, drawable.id) : *drawable.picture;
  if (!picture) return std::nullopt;
  v1::Sprite sprite;
  sprite.set_picture(pictures.NumberOf(picture->file));
  sprite.set_file(ShownName(picture->file.substr(picture->file.rfind('/') + 1)));
  sprite.set_left(picture->x);
  sprite.set_top(picture->y);
  sprite.set_width(picture->width);
  sprite.set_height(picture->height);
  if (tileset != nullptr && tileset->transparent_rgb)
    sprite.set_transparent_rgb(*tileset->transparent_rgb);
  return sprite;
}

// Writes drawables into one page, with each distinct sprite once.
class TilePageWriter {
 public:
  TilePageWriter(const PictureTable& pictures, const GateFinder& gates, v1::GetTilesResponse& page)
      : pictures_(pictures), gates_(gates), page_(page) {}

  // Returns about how many bytes it added.
  size_t Add(const PlacedLayer& where, const Drawable& drawable) {
    const Transform to_space = drawable.to_plane.Then(PlaneToSpace(*where.placed));
    const auto [x, y] = to_space.origin;
    const bool is_in_range =
        std::abs(x) <= base::kMaxCoordinate && std::abs(y) <= base::kMaxCoordinate;
    if (!is_in_range) return 0;
    const size_t before = bytes_;
    const std::optional<uint32_t> sprite = InternSprite(where, drawable, to_space);
    if (!sprite) return 0;

    v1::TileLayer& out = LayerFor(where);
    const int32_t x_mm = ToCoordinate(x);
    const int32_t y_mm = ToCoordinate(y);
    out.add_sprites(*sprite);
    out.add_dx_mm(x_mm - std::exchange(last_x_mm_, x_mm));
    out.add_dy_mm(y_mm - std::exchange(last_y_mm_, y_mm));
    return bytes_ - before + kBytesPerTile;
  }

 private:
  // The tileset, picture or layer that it is from, its id there, its gate, and the linear part of
  // its transform.
  using SpriteKey =
      std::tuple<const void*, uint32_t, const content::Gate*, double, double, double, double>;

  // Null unless it is an object that is a gate.
  const content::Gate* GateOf(const content::PlacedMap& placed, const Drawable& drawable) const {
    if (drawable.object == nullptr) return nullptr;
    const content::Frame frame{placed.origin, placed.tile_width_mm, placed.map->grid};
    return gates_.Find(frame.CornersOf(drawable.object->shape));
  }

  v1::TileLayer& LayerFor(const PlacedLayer& where) {
    if (std::exchange(last_layer_, &where) == &where) return *page_.mutable_layers()->rbegin();
    v1::TileLayer& out = *page_.add_layers();
    out.set_name(ShownName(where.layer->name));
    out.set_tint(ShownName(where.layer->tint));
    out.set_opacity(where.layer->opacity);
    bytes_ += out.ByteSizeLong();
    last_x_mm_ = last_y_mm_ = 0;
    return out;
  }

  // Its index in the page. Unset if there is nothing to draw.
  std::optional<uint32_t> InternSprite(const PlacedLayer& where, const Drawable& drawable,
                                       const Transform& to_space) {
    const void* source = where.layer;
    if (drawable.picture != nullptr) source = drawable.picture;
    if (drawable.tileset != nullptr) source = drawable.tileset;
    const content::Gate* gate = GateOf(*where.placed, drawable);
    const auto [a, b] = to_space.x_axis;
    const auto [c, d] = to_space.y_axis;
    const auto [found, is_new] = sprites_.try_emplace({source, drawable.id, gate, a, b, c, d});
    if (!is_new) return found->second;
    std::optional<v1::Sprite> sprite = SpriteOf(*where.layer, drawable, pictures_);
    if (!sprite) return std::nullopt;
    if (gate != nullptr) sprite->set_gate_id(gate->id);
    AddLinearPart(to_space, *sprite->mutable_transform());
    bytes_ += sprite->ByteSizeLong();
    found->second = page_.sprites_size();
    *page_.add_sprites() = *std::move(sprite);
    return found->second;
  }

  const PictureTable& pictures_;
  const GateFinder& gates_;
  v1::GetTilesResponse& page_;
  absl::flat_hash_map<SpriteKey, std::optional<uint32_t>> sprites_;
  size_t bytes_ = 0;  // Of the sprites and the layers' names.
  const PlacedLayer* last_layer_ = nullptr;
  int32_t last_x_mm_ = 0;
  int32_t last_y_mm_ = 0;
};

}  // namespace

void AddTileMaps(const content::Level& level, v1::Level& out) {
  if (level.maps.empty()) return;
  out.set_has_tiles(true);
  const content::PlacedMap& first = level.maps.front();
  AddLinearPart(levels::PictureToPlane(first.map->grid).Then(PlaneToSpace(first)),
                *out.mutable_editor_transform());
  for (const content::PlacedMap& placed : level.maps) {
    const auto [column, row, columns, rows] = placed.map->bounds;
    for (const levels::Shape& cell :
         {levels::CellShape(placed.map->grid, column, row),
          levels::CellShape(placed.map->grid, column + columns - 1, row + rows - 1)}) {
      for (const Vec corner : cell.points)
        Widen(*out.mutable_bounds(), PlaneToSpace(placed)(corner));
    }
  }
}

size_t CountTiles(const content::Level& level) {
  const std::vector<PlacedLayer> layers = VisibleLayersOf(level);
  return layers.empty() ? 0 : layers.back().end;
}

v1::GetTilesResponse EncodeTiles(const content::World& world, const content::Level& level,
                                 const PictureTable& pictures, const IndexPage& page) {
  v1::GetTilesResponse response;
  response.set_version(world.digest);
  if (!level.maps.empty()) response.set_background(ShownName(level.maps.front().map->background));
  const GateFinder gates(world, level.space);
  TilePageWriter writer(pictures, gates, response);
  const std::vector<PlacedLayer> layers = VisibleLayersOf(level);
  auto where = layers.begin();
  response.set_next_page_token(page.Fill([&](size_t index) {
    while (index >= where->end) ++where;
    const std::optional<Drawable> drawable = DrawableAt(*where, index);
    return drawable ? writer.Add(*where, *drawable) : 0;
  }));
  return response;
}

}  // namespace belfry::codec
