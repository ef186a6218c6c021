#pragma once

#include <string>
#include <vector>

#include "content/level/level_draft.h"
#include "content/link/draft.h"
#include "content/model/world.h"
#include "content/report.h"

namespace belfry::content {

// The linker: resolves ids to indices, and reports the errors between documents. The World's spaces
// begin with `spaces`. It is valid only if `report` has no errors afterwards.
World Link(Draft draft, LevelsDraft levels, const std::vector<std::string>& spaces, Report& report);

}  // namespace belfry::content
