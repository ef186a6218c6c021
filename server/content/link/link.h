#pragma once

#include <string>
#include <vector>

#include "content/level/level_draft.h"
#include "content/link/draft.h"
#include "content/model/world.h"
#include "content/report.h"

namespace belfry::content {

// The linker: resolves ids to indices, and reports the errors between documents. See LoadWorld for
// `previous`. The result is valid only if `report` has no errors afterwards.
World Link(Draft draft, LevelsDraft levels, const World* previous, Report& report);

}  // namespace belfry::content
