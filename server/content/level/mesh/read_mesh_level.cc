#include "content/level/mesh/read_mesh_level.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "content/json/fields.h"
#include "content/json/read_map.h"
#include "content/level/read_level.h"
#include "content/level/select/read_selector.h"
#include "content/model/limits.h"
#include "levels/files.h"
#include "levels/mesh/read_scene.h"

namespace belfry::content {
namespace {

constexpr std::string_view kUpAxisNames[] = {"y", "z"};
constexpr int64_t kMinCellMm = 10;
constexpr int64_t kMaxCellMm = 10'000;
constexpr int64_t kMaxAgentHeightMm = 100'000;

MeshSelector ReadMeshSelector(const Value& item, const Fields& fields) {
  MeshSelector selector{ReadWildcards(fields["object"]), ReadWildcards(fields["material"])};
  if (selector.objects.empty() && selector.materials.empty() && !item.HasErrors()) {
    item.Error(R"(this picks nothing: give it an "object" or a "material")");
  }
  return selector;
}

std::vector<MeshSelector> ReadMeshSelectors(const Value& value) {
  std::vector<MeshSelector> selectors;
  for (const Value& item : OneOrMany(value)) {
    selectors.push_back(
        item.is_object() ? ReadMeshSelector(item, Fields(item, "selector", {"object", "material"}))
                         : MeshSelector{ReadWildcards(item)});
  }
  return selectors;
}

ground::CostRegion ReadCostRegion(const Value& item) {
  const Fields fields(item, "cost with an outline", {"outline_mm", "height_mm", "cost"});
  const Value corners = fields["outline_mm"];
  ground::Outline outline;
  for (const Corner corner : ReadOutline(corners, corners.AsList(3, kMaxCorners), "cost")) {
    outline.push_back({corner.x, corner.y});
  }
  ground::CostRegion region{{{std::move(outline)}},
                            ReadCost(fields.Required("cost")).value_or(ground::kUsualCost)};
  if (const std::optional<Storey> height = ReadHeight(fields["height_mm"], "cost")) {
    region.region.low_z = height->low;
    region.region.high_z = height->high;
  }
  return region;
}

void ReadMeshCosts(const Value& list, MeshRules& rules) {
  std::set<ground::Cost> different;
  for (const Value& item : OneOrMany(list)) {
    if (item.Field("outline_mm").present() || item.Field("outline_m").present()) {
      rules.cost_regions.push_back(ReadCostRegion(item));
      rules.cost_region_locations.push_back(item.location());
      continue;
    }
    const Fields fields(item, "cost", {"object", "material", "outline_mm", "cost"});
    const ground::Cost cost = ReadCost(fields.Required("cost")).value_or(ground::kUsualCost);
    rules.costs.push_back({ReadMeshSelector(item, fields), cost});
    different.insert(cost);
  }
  if (different.size() > levels::kMaxMeshCosts) {
    list.ErrorAtName(absl::StrCat("objects and materials can have at most ", levels::kMaxMeshCosts,
                                  " different costs"));
  }
}

void ReadBakeBounds(const Value& value, const Point& origin, levels::BakeSettings& settings) {
  const std::vector<Value> corners = value.AsList(2, 2);
  if (corners.size() != 2) return;
  const Point a = corners[0].AsPoint().value_or(Point());
  const Point b = corners[1].AsPoint().value_or(Point());
  settings.low = {std::min(a.x, b.x) - origin.x, std::min(a.y, b.y) - origin.y};
  settings.high = {std::max(a.x, b.x) - origin.x, std::max(a.y, b.y) - origin.y};
  if ((a.x == b.x || a.y == b.y) && !value.HasErrors()) {
    value.MustBe("two opposite corners of a rectangle");
  }
}

// The defaults follow the agent's height, so that a giant or a mouse needs only that.
levels::BakeSettings ReadBakeSettings(const Fields& fields, const LevelDraft& level) {
  const levels::BakeSettings person;
  const auto length = [&](const char* name, int64_t min, int64_t max, int64_t fallback) {
    return static_cast<int32_t>(
        fields[name].AsLength(min, max).value_or(std::clamp(fallback, min, max)));
  };
  levels::BakeSettings settings;
  settings.height = length("agent_height_mm", 100, kMaxAgentHeightMm, person.height);
  const auto scaled = [&](int64_t mm) { return mm * settings.height / person.height; };
  settings.radius = level.agent_radius_mm.value_or(
      std::min<int64_t>(scaled(person.radius), ground::kMaxAgentRadiusMm));
  settings.step = length("max_step_mm", 2 * kMinCellMm, settings.height / 2, scaled(person.step));
  // Recast takes the rise over two cells of a ramp for a step.
  const int64_t max_cell = std::min<int64_t>(settings.step / 2, kMaxCellMm);
  settings.cell = length("cell_mm", kMinCellMm, max_cell,
                         std::min<int64_t>(scaled(person.cell), settings.step / 4));
  settings.slope_degrees =
      static_cast<int32_t>(fields["max_slope_deg"].AsInteger(0, 80).value_or(person.slope_degrees));
  if (const int32_t most = levels::kMaxRadiusCells * settings.cell; settings.radius > most) {
    const Value& cause = fields[level.agent_radius_mm ? "agent_radius_mm" : "cell_mm"];
    (cause.present() ? cause : fields["max_step_mm"])
        .Error(absl::StrCat("the agent's radius can be at most ", levels::kMaxRadiusCells,
                            " cells, which is ", most, R"( mm; give a greater "cell_mm")"));
  }
  ReadBakeBounds(fields["bounds_mm"], level.origin, settings);
  return settings;
}

std::optional<Name> FirstBakingField(const Fields& fields) {
  for (const char* name :
       {"agent_height_mm", "max_step_mm", "max_slope_deg", "cell_mm", "bounds_mm"}) {
    const Value field = fields[name];
    if (field.present()) return Name{std::string(field.name()), field.name_location()};
  }
  return std::nullopt;
}

}  // namespace

bool IsMeshLevel(const Value& document) {
  const Value file = document.Field("file");
  return file.is_text() && levels::IsMeshFile(file.AsText().value_or(""));
}

LevelDraft ReadMeshLevel(const Value& document) {
  const Fields fields(document, "level that is a mesh",
                      {"kind",
                       "id",
                       "file",
                       "space",
                       "zone",
                       "origin_mm",
                       "agent_radius_mm",
                       "navmesh",
                       "unit_mm",
                       "up",
                       "agent_height_mm",
                       "max_step_mm",
                       "max_slope_deg",
                       "cell_mm",
                       "bounds_mm",
                       "only",
                       "ignored",
                       "blocked",
                       "costs",
                       "default_cost",
                       "markers",
                       "data"});
  LevelDraft level = ReadCommonLevelFields(document, fields);
  const Value unit = fields["unit_mm"];
  const double scale = unit.present() && IsInMetres(unit.name()) ? 1000 : 1;
  MeshRules rules{
      .is_navmesh = fields["navmesh"].AsBool().value_or(false),
      .unit_mm = unit.AsNumber(0.001 / scale, 1e6 / scale).value_or(1000 / scale) * scale,
      .up = ReadChoice<levels::UpAxis>(fields["up"], kUpAxisNames).value_or(levels::UpAxis::kY),
      .only = ReadMeshSelectors(fields["only"]),
      .ignored = ReadMeshSelectors(fields["ignored"]),
      .blocked = ReadMeshSelectors(fields["blocked"]),
      .markers = ReadWildcards(fields["markers"]),
      .baking = ReadBakeSettings(fields, level),
      // Windows allows no colon in a file's name.
      .bake_file = levels::ResolvePath(level.where.file->name,
                                       absl::StrReplaceAll(level.id.text, {{":", "+"}}) + ".bake"),
      .baking_field = FirstBakingField(fields),
  };
  ReadMeshCosts(fields["costs"], rules);
  if (!document.HasErrors()) level.rules = std::move(rules);
  return level;
}

}  // namespace belfry::content
