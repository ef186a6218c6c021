#include "content/level/tiles/tile_ground.h"

#include <algorithm>
#include <map>
#include <string>
#include <utility>

#include "content/level/select/shapes.h"
#include "levels/grid.h"

namespace belfry::content {
namespace {

constexpr int64_t kSnapTiles = 2;
// Each cell of such a map is a polygon of its own.
constexpr int64_t kMaxStaggeredCells = 1'000'000;

GroundDraft EmptyGroundFor(const OpenMap& open) {
  const LevelDraft& level = *open.level;
  const int32_t tile = open.rules->tile_mm;
  // The gap that one hexagon or diamond leaves is only about half a tile wide.
  const int32_t usual_radius = tile / (open.map->grid.is_square() ? 4 : 8);
  const int32_t radius =
      level.agent_radius_mm.value_or(std::min(usual_radius, ground::kMaxAgentRadiusMm));
  return {.document = &level,
          .space = open.space,
          .file = open.file,
          .surface = ground::FlatMap{.cost = level.default_cost, .z = level.origin.z},
          .markings = {.costs = std::vector<ground::CostRegion>(open.rules->costs.size()),
                       .agent_radius_mm = radius},
          .snap_mm = kSnapTiles * tile + radius,
          .frame = Frame{level.origin, tile, open.map->grid}};
}

void AddAreas(const OpenMap& open, const Selectors& selectors,
              std::vector<ground::Outline>& areas) {
  for (const levels::Shape& shape : ShapesOf(open.query, selectors)) {
    if (shape.is_closed()) areas.push_back(open.frame.CornersOf(shape));
  }
}

// The area of all the map's cells.
std::vector<ground::Outline> WholeMap(const OpenMap& open, Report& report) {
  const auto [column, row, columns, rows] = open.map->bounds;
  if (columns <= 0 || rows <= 0) return {};
  if (open.map->grid.is_square()) {
    const Point low = open.frame.PointAt({1.0 * column, 1.0 * row + rows});
    const Point high = open.frame.PointAt({1.0 * column + columns, 1.0 * row});
    return {{{low.x, low.y}, {high.x, low.y}, {high.x, high.y}, {low.x, high.y}}};
  }
  std::vector<ground::Outline> cells;
  if (int64_t{columns} * rows > kMaxStaggeredCells) {
    report.Add(report.Pin(open.map->where),
               "a staggered or hexagonal map may have at most 1,000,000 cells");
    return cells;
  }
  for (int32_t y = row; y < row + rows; ++y) {
    for (int32_t x = column; x < column + columns; ++x) {
      cells.push_back(open.frame.CornersOf(CellShape(open.map->grid, x, y)));
    }
  }
  return cells;
}

void AddFloor(const OpenMap& open, ground::FlatMap& flat, Report& report) {
  const std::vector<ground::Outline> whole = WholeMap(open, report);
  if (open.rules->floor.empty()) {
    flat.floor.insert(flat.floor.end(), whole.begin(), whole.end());
    return;
  }
  AddAreas(open, open.rules->floor, flat.floor);
  // An object or a shifted layer may reach past the edge, so that is made a wall. The edges of
  // LDtk's levels lead to their neighbours, and an infinite map has none.
  if (whole.size() == 1 && !open.map->place && !open.map->infinite) {
    flat.thin_walls.push_back(whole.front());
    flat.thin_walls.back().push_back(whole.front().front());
  }
}

// Returns whether there are any.
bool AddWalls(const OpenMap& open, ground::FlatMap& flat) {
  bool any = false;
  for (const levels::Shape& shape : ShapesOf(open.query, open.rules->blocked)) {
    if (shape.kind == levels::Shape::Kind::kPoint) continue;
    (shape.is_closed() ? flat.walls : flat.thin_walls).push_back(open.frame.CornersOf(shape));
    any = true;
  }
  return any;
}

void AddMapToGround(const OpenMap& open, GroundDraft& ground, Report& report) {
  const TileRules& rules = *open.rules;
  auto& flat = std::get<ground::FlatMap>(ground.surface);
  AddFloor(open, flat, report);
  if (!AddWalls(open, flat) && !rules.needs_no_walls && !report.has_errors()) {
    report.Warn(rules.blocked.empty() ? open.level->where : report.Pin(open.map->where),
                rules.blocked.empty()
                    ? R"(nothing in this level is a wall; name its walls in "blocked_layers" or )"
                      R"("blocked", or write "blocked": [] if it has none)"
                    : "nothing in this map is a wall, so NPCs walk through all of it",
                kLevel);
  }
  for (size_t i = 0; i < rules.costs.size(); ++i) {
    ground.markings.costs[i].cost = rules.costs[i].cost;
    AddAreas(open, {rules.costs[i].selector}, ground.markings.costs[i].region.outlines);
  }
  ground.maps.push_back({open.map, open.frame.origin, rules.tile_mm, rules.tile_mm});
}

}  // namespace

void AddTileGrounds(std::span<const OpenMap> maps, std::vector<GroundDraft>& grounds,
                    Report& report) {
  // Two files whose names give one space stay apart, so that linking reports them.
  std::map<std::pair<std::string, std::string>, size_t> by_file_and_space;
  for (const OpenMap& open : maps) {
    const auto [found, is_new] =
        by_file_and_space.try_emplace({open.file, open.space}, grounds.size());
    if (is_new) grounds.push_back(EmptyGroundFor(open));
    AddMapToGround(open, grounds[found->second], report);
  }
}

}  // namespace belfry::content
