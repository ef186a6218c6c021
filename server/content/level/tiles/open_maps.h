#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "content/level/level_draft.h"
#include "content/level/level_files.h"
#include "content/level/select/map_query.h"
#include "content/level/tiles/frame.h"
#include "content/report.h"

namespace belfry::content {

// A map that has been read and given its place.
struct OpenMap {
  const LevelDraft* level = nullptr;
  const TileRules* rules = nullptr;
  std::shared_ptr<const levels::TileMap> map;
  std::string file;
  std::string space;
  Frame frame;
  MapQuery query;
};

// The tile maps of all of a world's levels. Those of one level are together.
using OpenMaps = std::vector<OpenMap>;

// Reads the maps of each level that has TileRules. A level that cannot be read gives none, and
// clears `levels.complete`.
OpenMaps ReadMapsOfLevels(LevelsDraft& levels, LevelFiles& files, Report& report);

// The maps of each level that has any.
std::vector<std::span<const OpenMap>> ByLevel(const OpenMaps& maps);

// The id of the space for a map's name, which may have a folder and an extension.
std::string SpaceIdOf(std::string_view map_name);

}  // namespace belfry::content
