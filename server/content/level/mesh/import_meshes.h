#pragma once

#include "content/level/level_draft.h"
#include "content/link/draft.h"
#include "content/report.h"
#include "levels/files.h"

namespace belfry::content {

// The part of ImportLevels for the levels that are meshes. It reads their bakes, and makes none.
void ImportMeshes(LevelsDraft& levels, Draft& draft, levels::Files& files, Report& report);

}  // namespace belfry::content
