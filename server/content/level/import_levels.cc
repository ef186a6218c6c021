#include "content/level/import_levels.h"

#include <variant>
#include <vector>

#include "content/level/complete_drafts.h"
#include "content/level/mesh/import_meshes.h"
#include "content/level/tiles/check_rules.h"
#include "content/level/tiles/door_conditions.h"
#include "content/level/tiles/door_ends.h"
#include "content/level/tiles/editor_objects.h"
#include "content/level/tiles/editor_typos.h"
#include "content/level/tiles/open_maps.h"
#include "content/level/tiles/tile_ground.h"
#include "content/level/tiles/warps.h"

namespace belfry::content {
namespace {

std::vector<ConditionalEnd> ImportTileMaps(LevelsDraft& levels, Draft& draft, LevelFiles& files,
                                           Report& report) {
  const OpenMaps all = ReadMapsOfLevels(levels, files, report);
  for (const std::span<const OpenMap> maps : ByLevel(all)) {
    CheckRulesAgainstMaps(maps, report);
    WarnOfEditorTypos(maps, report);
    AddTileGrounds(maps, levels.grounds, report);
  }
  DoorEnds door_ends(draft);
  std::vector<ConditionalEnd> conditional_ends =
      AddEditorObjects(all, door_ends, draft, levels.gates, report);
  AddWarpsAndDoors(all, levels.complete, door_ends, report);
  return conditional_ends;
}

}  // namespace

void ImportLevels(LevelsDraft& levels, Draft& draft, LevelFiles& files, Report& report) {
  if (draft.unread.MayDefine("level")) levels.complete = false;
  for (const LevelDraft& level : levels.documents) {
    if (std::holds_alternative<std::monostate>(level.rules)) levels.complete = false;
  }
  const std::vector<ConditionalEnd> conditional_ends = ImportTileMaps(levels, draft, files, report);
  ImportMeshes(levels, draft, files, report);
  ApplyDoorConditions(conditional_ends, levels.complete && !report.has_errors(), draft, report);
  if (!levels.complete) draft.unread.AddUnknown();
  CompleteDrafts(levels, draft, report);
}

}  // namespace belfry::content
