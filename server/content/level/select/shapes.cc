#include "content/level/select/shapes.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>
#include <map>
#include <string>

#include "levels/grid.h"

namespace belfry::content {
namespace {

using levels::Shape;
using levels::TileRef;
using levels::Vec;

struct PlaneBox {
  Vec low;
  Vec high;
};

PlaneBox BoxAround(const Shape& shape) {
  PlaneBox box{shape.points.front(), shape.points.front()};
  for (const Vec point : shape.points) {
    box.low = {std::min(box.low.x, point.x), std::min(box.low.y, point.y)};
    box.high = {std::max(box.high.x, point.x), std::max(box.high.y, point.y)};
  }
  return box;
}

// By the even-odd rule.
bool Encloses(const Shape& shape, Vec point) {
  bool inside = false;
  Vec a = shape.points.back();
  for (const Vec b : shape.points) {
    if ((a.y > point.y) != (b.y > point.y) &&
        point.x < a.x + (b.x - a.x) * (point.y - a.y) / (b.y - a.y)) {
      inside = !inside;
    }
    a = b;
  }
  return inside && shape.is_closed();
}

// Merges the cells of one layer, which come in order, into runs and then into rectangles.
class CellMerger {
 public:
  explicit CellMerger(int64_t& corners_left) : corners_left_(corners_left) {}

  void Add(int32_t column, int32_t row) {
    if (run_.columns > 0 && row == run_.row && column <= run_.column + run_.columns) {
      run_.columns = column - run_.column + 1;
      return;
    }
    EndRun();
    run_ = {column, row, 1, 1};
  }

  std::vector<levels::CellBox> Finish() {
    EndRun();
    return std::move(boxes_);
  }

 private:
  void EndRun() {
    if (run_.columns == 0) return;
    const auto [last, is_new] = last_.try_emplace({run_.column, run_.columns}, boxes_.size());
    if (!is_new && boxes_[last->second].row + boxes_[last->second].rows == run_.row) {
      ++boxes_[last->second].rows;
      return;
    }
    last->second = boxes_.size();
    boxes_.push_back(run_);
    corners_left_ -= 4;
  }

  int64_t& corners_left_;
  levels::CellBox run_;
  std::vector<levels::CellBox> boxes_;
  std::map<std::pair<int32_t, int32_t>, size_t> last_;  // By first column and width.
};

Shape RectangleOf(const levels::Grid& grid, const levels::Layer& layer, levels::CellBox box) {
  const Vec low = BoxAround(CellShape(grid, layer, box.column, box.row)).low;
  const Vec high =
      BoxAround(CellShape(grid, layer, box.column + box.columns - 1, box.row + box.rows - 1)).high;
  return {Shape::Kind::kRectangle, {low, {high.x, low.y}, high, {low.x, high.y}}};
}

Shape WholeShapeOf(const levels::TileMap& map, const MapItem& item) {
  return item.object != nullptr ? item.object->shape
                                : CellShape(map.grid, *item.layer, item.column, item.row);
}

void AddCollisions(const levels::TileMap& map, const MapItem& item, std::vector<Shape>& shapes) {
  const levels::Tile* tile = item.tile ? FindTile(map, *item.tile) : nullptr;
  if (!item.tile || tile == nullptr || tile->collisions.empty()) return;
  const levels::Transform placement =
      item.object != nullptr ? item.object->placement
                             : PlaceTile(map, *item.layer, {item.column, item.row, *item.tile});
  for (const levels::Collision& collision : tile->collisions) {
    shapes.push_back(Transformed(collision.shape, placement));
  }
}

Vec Flipped(Vec direction, uint8_t flips) {
  if ((flips & TileRef::kFlipDiagonal) != 0) std::swap(direction.x, direction.y);
  if ((flips & TileRef::kFlipX) != 0) direction.x = -direction.x;
  if ((flips & TileRef::kFlipY) != 0) direction.y = -direction.y;
  return direction;
}

void AddClosedSides(const levels::TileMap& map, const MapItem& item, const Wildcard& property,
                    std::vector<Shape>& shapes) {
  constexpr std::pair<const char*, Vec> kSides[] = {
      {"up", {0, -1}}, {"down", {0, 1}}, {"left", {-1, 0}}, {"right", {1, 0}}};
  const levels::Property& listed = *item.Find({.names = {property}});
  std::string open = listed.text;
  for (const levels::Property& side : listed.items) open += "," + side.text;
  absl::AsciiStrToLower(&open);

  const auto [low, high] = BoxAround(WholeShapeOf(map, item));
  const levels::Transform from_unit = levels::Transform::Scale((high - low) * 0.5)
                                          .Then(levels::Transform::Move((low + high) * 0.5));
  for (const auto& [name, direction] : kSides) {
    if (absl::StrContains(open, name)) continue;
    const Vec middle = Flipped(direction, item.tile.value_or(TileRef()).flips);
    const Vec along = {middle.y, middle.x};
    shapes.push_back(
        {Shape::Kind::kPolyline, {from_unit(middle - along), from_unit(middle + along)}});
  }
}

void AddShapesOfItem(const levels::TileMap& map, const MapItem& item, const Selector& selector,
                     std::vector<Shape>& shapes) {
  if (selector.collision_shapes) return AddCollisions(map, item, shapes);
  if (selector.open_sides) return AddClosedSides(map, item, *selector.open_sides, shapes);
  shapes.push_back(WholeShapeOf(map, item));
}

// `cells` are tiles or values.
template <typename Cells>
void AddCellsUnder(const levels::Grid& grid, const levels::Layer& layer, const Cells& cells,
                   const Shape& shape, std::vector<std::pair<int32_t, int32_t>>& under) {
  const Vec first = CentreOf(CellShape(grid, layer, 0, 0));
  const Vec step = (CentreOf(CellShape(grid, layer, 2, 2)) - first) * 0.5;
  const auto [low, high] = BoxAround(shape);
  const Vec from = {(low.x - first.x) / step.x - 1, (low.y - first.y) / step.y - 1};
  const Vec to = {(high.x - first.x) / step.x + 1, (high.y - first.y) / step.y + 1};
  const bool is_small = !shape.is_closed() || high.x - low.x < step.x || high.y - low.y < step.y;
  auto cell = std::ranges::partition_point(cells, [&](auto& one) { return one.row < from.y; });
  for (; cell != cells.end() && cell->row <= to.y; ++cell) {
    if (cell->column < from.x || cell->column > to.x) continue;
    const Shape outline = CellShape(grid, layer, cell->column, cell->row);
    if (Encloses(shape, CentreOf(outline)) || (is_small && Encloses(outline, CentreOf(shape)))) {
      under.emplace_back(cell->row, cell->column);
    }
  }
}

}  // namespace

std::vector<Shape> ShapesOf(const MapQuery& query, const Selectors& selectors) {
  std::vector<Shape> shapes;
  int64_t unlimited = std::numeric_limits<int64_t>::max();
  for (const Selector& selector : selectors) {
    std::ranges::move(ShapesOf(query, selector, unlimited), std::back_inserter(shapes));
  }
  return shapes;
}

std::vector<Shape> ShapesOf(const MapQuery& query, const Selector& selector,
                            int64_t& corners_left) {
  if (corners_left < 0) return {};
  const levels::TileMap& map = query.map();
  const bool merges = map.grid.is_square() && !selector.collision_shapes && !selector.open_sides;
  std::vector<Shape> shapes;
  std::map<const levels::Layer*, CellMerger> layers;  // They are all in one vector, so in order.
  query.ForEach(selector, [&](const MapItem& item) {
    if (corners_left < 0) return;
    if (merges && item.object == nullptr) {
      return layers.try_emplace(item.layer, corners_left).first->second.Add(item.column, item.row);
    }
    const size_t first = shapes.size();
    AddShapesOfItem(map, item, selector, shapes);
    for (size_t i = first; i < shapes.size(); ++i) corners_left -= std::ssize(shapes[i].points);
  });
  for (auto& [layer, cells] : layers) {
    const std::vector<levels::CellBox> boxes = cells.Finish();
    if (corners_left < 0) break;
    for (const levels::CellBox& box : boxes) shapes.push_back(RectangleOf(map.grid, *layer, box));
  }
  if (corners_left < 0) shapes.clear();
  return shapes;
}

std::vector<Shape> StripAlong(const Shape& polyline) {
  std::vector<Shape> rectangles;
  for (size_t i = 1; i < polyline.points.size(); ++i) {
    const Vec from = polyline.points[i - 1];
    const Vec to = polyline.points[i];
    const Vec step = to - from;
    const double length = std::sqrt(step.x * step.x + step.y * step.y);
    if (length == 0) continue;
    const Vec along = step * (0.5 / length);
    const Vec across = {-along.y, along.x};
    rectangles.push_back(
        {Shape::Kind::kPolygon,
         {from - along - across, to + along - across, to + along + across, from - along + across}});
  }
  return rectangles;
}

bool IsUnder(const levels::TileMap& map, const MapItem& item, const std::vector<Shape>& covers) {
  if (covers.empty()) return false;
  const Vec centre = CentreOfItem(map, item);
  return std::ranges::any_of(covers, [&](const Shape& cover) { return Encloses(cover, centre); });
}

Vec CentreOfItem(const levels::TileMap& map, const MapItem& item) {
  // There a picture stands upright on its foot, so its box reaches far behind that.
  const bool is_isometric = map.grid.orientation == levels::Orientation::kIsometric;
  if (is_isometric && item.object != nullptr && item.tile) return item.object->position;
  return CentreOf(WholeShapeOf(map, item));
}

std::vector<std::pair<int32_t, int32_t>> CellsUnder(const levels::TileMap& map,
                                                    const levels::Layer& layer,
                                                    const Shape& shape) {
  std::vector<std::pair<int32_t, int32_t>> under;
  AddCellsUnder(map.grid, layer, layer.cells, shape, under);
  AddCellsUnder(map.grid, layer, layer.values, shape, under);
  return under;
}

}  // namespace belfry::content
