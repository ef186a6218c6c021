#pragma once

#include "content/level/level_draft.h"
#include "content/level/level_files.h"
#include "content/link/draft.h"
#include "content/report.h"

namespace belfry::content {

// Reads the files that the levels name. Gives `levels` its grounds and its gates, and adds what was
// placed in the editor to `draft`. Afterwards every marker has a point and every gate an outline,
// unless there is an error.
void ImportLevels(LevelsDraft& levels, Draft& draft, LevelFiles& files, Report& report);

}  // namespace belfry::content
