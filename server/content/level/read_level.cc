#include "content/level/read_level.h"

#include <cmath>

#include "content/json/ids.h"
#include "content/json/read_condition.h"
#include "content/json/read_map.h"
#include "content/level/mesh/read_mesh_level.h"
#include "content/level/tiles/read_tile_level.h"
#include "content/model/limits.h"
#include "levels/files.h"

namespace belfry::content {
namespace {

Name ReadLevelPath(const Value& value) {
  const std::optional<Name> written = ReadReference(value);
  if (!written) return {};
  if (written->text.empty() || written->text.find('\0') != std::string::npos) {
    value.MustBe(R"(a path such as "maps/town.tmx")");
  }
  return {levels::ResolvePath(written->where.file->name, written->text).string(), written->where};
}

std::vector<TileDraft> ReadCornerTiles(const Value& value) {
  if (!value.present()) return {};
  std::vector<Value> corners = value.AsList(1, 2);
  if (!corners.empty() && !corners.front().is_list()) corners = {value};
  std::vector<TileDraft> tiles;
  for (const Value& corner : corners) {
    if (const std::optional<TileDraft> tile = ReadTile(corner)) tiles.push_back(*tile);
  }
  return tiles;
}

}  // namespace

LevelDraft ReadLevel(const Value& document) {
  return IsMeshLevel(document) ? ReadMeshLevel(document) : ReadTileLevel(document);
}

LevelDraft ReadCommonLevelFields(const Value& document, const Fields& fields) {
  const Value folder = fields["folder"];
  if (folder.present() && fields["file"].present()) {
    folder.ErrorAtName(R"(this level has both "file" and "folder"; keep one)");
  }
  const bool is_folder = !fields.LeftOut("folder");
  LevelDraft level{.where = document.location(),
                   .id = ReadId(fields.Required("id"), PlaceIdProblem),
                   .space = ReadSpaceName(document, fields),
                   .path = ReadLevelPath(is_folder ? folder : fields.Required("file")),
                   .is_folder = is_folder,
                   .zone = ReadId(fields["zone"], NameProblem).text,
                   .origin = fields["origin_mm"].AsPoint().value_or(Point()),
                   .default_cost = ReadCost(fields["default_cost"]).value_or(ground::kUsualCost),
                   .data = fields["data"].AsData()};
  if (const auto radius = fields["agent_radius_mm"].AsLength(0, ground::kMaxAgentRadiusMm)) {
    level.agent_radius_mm = static_cast<int32_t>(*radius);
  }
  fields["agent_radius_mm"].AskIfMetres(Measure::kOffset);
  return level;
}

std::optional<ground::Cost> ReadCost(const Value& value) {
  const std::optional<double> cost = value.AsNumber(0.01, 100);
  if (!cost) return std::nullopt;
  return static_cast<ground::Cost>(std::lround(*cost * ground::kUsualCost));
}

GateDraft ReadGate(const Value& document) {
  const Fields fields(document, "gate",
                      {"kind", "id", "when", "outline_mm", "tiles", "space", "height_mm", "data"});
  const Value outline = fields["outline_mm"];
  if (outline.present() && fields["tiles"].present()) {
    fields["tiles"].ErrorAtName(R"(this gate has both an outline and "tiles"; keep one)");
  }
  return {.where = document.location(),
          .id = ReadId(fields.Required("id"), PlaceIdProblem),
          .space = ReadSpaceName(document, fields),
          .outline = ReadOutline(outline, outline.AsList(3, kMaxCorners), "gate"),
          .tiles = ReadCornerTiles(fields["tiles"]),
          .is_addition = fields.LeftOut("outline_mm") && fields.LeftOut("tiles"),
          .height = ReadHeight(fields["height_mm"], "gate"),
          .when = ReadCondition(fields["when"]),
          .data = fields["data"].AsData()};
}

}  // namespace belfry::content
