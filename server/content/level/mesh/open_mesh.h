#pragma once

#include <optional>
#include <string>
#include <vector>

#include "content/level/level_draft.h"
#include "content/report.h"
#include "levels/files.h"
#include "levels/mesh/geometry.h"

namespace belfry::content {

// The file of a level that is a mesh, with the document's selectors applied.
struct OpenMesh {
  levels::Geometry geometry;  // Before the level's origin is added, as are the markers.
  bool is_navmesh = false;

  struct Marker {
    std::string name;
    Point at;
    Facing facing = 0;
  };
  std::vector<Marker> markers;
};

// Unset if there are errors.
std::optional<OpenMesh> OpenMeshOf(const LevelDraft& level, const MeshRules& rules,
                                   levels::Files& files, Report& report);

// Reports a fault of the level's files. One that is in no file, or in one that does not exist, is
// reported at the document's "file".
void ReportMeshError(const LevelDraft& level, const levels::Error& error, Report& report);

}  // namespace belfry::content
