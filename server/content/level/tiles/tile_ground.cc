#include "content/level/tiles/tile_ground.h"

#include <absl/strings/str_format.h>

#include <algorithm>
#include <map>
#include <set>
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

// Turns the maps of one level into grounds.
class GroundCollector {
 public:
  GroundCollector(std::vector<GroundDraft>& grounds, Report& report)
      : grounds_(grounds), report_(report) {}

  void Run(std::span<const OpenMap> maps) && {
    // Two files whose names give one space stay apart, so that linking reports them.
    std::map<std::pair<std::string, std::string>, Space> spaces;
    for (const OpenMap& open : maps) {
      const auto [found, is_new] =
          spaces.try_emplace({open.file, open.space}, Space{grounds_.size()});
      if (is_new) grounds_.push_back(EmptyGroundFor(open));
      if (found->second.corners_left >= 0) AddMap(open, found->second);
    }
    if (!report_.has_errors()) WarnOfIdleSelectors(*maps.front().rules);
  }

 private:
  struct Space {
    size_t ground = 0;
    int64_t corners_left = ground::kMaxGroundCorners;
  };

  void AddMap(const OpenMap& open, Space& space) {
    GroundDraft& ground = grounds_[space.ground];
    auto& flat = std::get<ground::FlatMap>(ground.surface);
    const bool has_walls = AddWalls(open, flat, space.corners_left);
    AddFloor(open, flat, space.corners_left);
    for (size_t i = 0; i < open.rules->costs.size(); ++i) {
      AddCost(open, open.rules->costs[i], ground.markings.costs[i], space.corners_left);
    }
    ground.maps.push_back({open.map, open.frame.origin, open.rules->tile_mm, open.rules->tile_mm});
    if (space.corners_left < 0) {
      report_.Add(report_.Pin(open.map->where),
                  absl::StrFormat("the walls, floors and costs of this map's space have more than "
                                  "%d corners; split the level",
                                  ground::kMaxGroundCorners));
    }
    if (!has_walls && !open.rules->needs_no_walls && !report_.has_errors()) WarnOfNoWalls(open);
  }

  // Returns whether there are any.
  bool AddWalls(const OpenMap& open, ground::FlatMap& flat, int64_t& corners_left) {
    bool any = false;
    for (const Selector& selector : open.rules->blocked) {
      for (const levels::Shape& shape : ShapesOf(open.query, selector, corners_left)) {
        if (shape.kind == levels::Shape::Kind::kPoint) continue;
        (shape.is_closed() ? flat.walls : flat.thin_walls).push_back(open.frame.CornersOf(shape));
        used_.insert(&selector);
        any = true;
      }
    }
    return any;
  }

  void AddFloor(const OpenMap& open, ground::FlatMap& flat, int64_t& corners_left) {
    const std::vector<ground::Outline> whole = WholeMap(open, report_);
    if (open.rules->floor.empty()) {
      flat.floor.insert(flat.floor.end(), whole.begin(), whole.end());
      for (const ground::Outline& outline : whole) corners_left -= std::ssize(outline);
      return;
    }
    for (const Selector& selector : open.rules->floor) {
      for (const levels::Shape& shape : ShapesOf(open.query, selector, corners_left)) {
        AddArea(open, selector, shape, flat.floor);
      }
    }
    // An object or a shifted layer may reach past the edge, so that is made a wall. The edges of
    // LDtk's levels lead to their neighbours, and an infinite map has none.
    if (whole.size() == 1 && !open.map->place && !open.map->infinite) {
      flat.thin_walls.push_back(whole.front());
      flat.thin_walls.back().push_back(whole.front().front());
    }
  }

  void AddCost(const OpenMap& open, const CostRule& rule, ground::CostRegion& cost,
               int64_t& corners_left) {
    cost.cost = rule.cost;
    for (const levels::Shape& shape : ShapesOf(open.query, rule.selector, corners_left)) {
      AddArea(open, rule.selector, shape, cost.region.outlines);
      if (shape.kind != levels::Shape::Kind::kPolyline) continue;
      for (const levels::Shape& part : StripAlong(shape)) {
        AddArea(open, rule.selector, part, cost.region.outlines);
      }
    }
  }

  void AddArea(const OpenMap& open, const Selector& selector, const levels::Shape& shape,
               std::vector<ground::Outline>& areas) {
    if (!shape.is_closed()) return;
    areas.push_back(open.frame.CornersOf(shape));
    used_.insert(&selector);
  }

  void WarnOfNoWalls(const OpenMap& open) {
    if (open.rules->blocked.empty()) {
      return report_.Warn(
          open.level->where,
          R"(nothing in this level is a wall; name its walls in "blocked_layers" or )"
          R"("blocked", or write "blocked": [] if it has none)",
          kLevel);
    }
    report_.Warn(report_.Pin(open.map->where),
                 "nothing in this map is a wall, so NPCs walk through all of it", kLevel);
  }

  void WarnOfIdleSelectors(const TileRules& rules) {
    const auto check = [&](const Selector& selector, const char* message) {
      if (!used_.contains(&selector)) report_.Warn(selector.where, message, kLevel);
    };
    // Of an only selector, WarnOfNoWalls has told.
    if (rules.blocked.size() > 1 || rules.needs_no_walls) {
      for (const Selector& selector : rules.blocked) {
        check(selector, "this picks no tile, area or line in any map, so it makes no wall");
      }
    }
    for (const Selector& selector : rules.floor) {
      check(selector, "this picks no tile or area in any map, so it makes no floor");
    }
    for (const CostRule& cost : rules.costs) {
      check(cost.selector, "this picks no tile, area or line in any map, so nothing has its cost");
    }
  }

  std::vector<GroundDraft>& grounds_;
  Report& report_;
  std::set<const Selector*> used_;  // Those that have given some map a shape.
};

}  // namespace

void AddTileGrounds(std::span<const OpenMap> maps, std::vector<GroundDraft>& grounds,
                    Report& report) {
  GroundCollector(grounds, report).Run(maps);
}

}  // namespace belfry::content
