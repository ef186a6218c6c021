#pragma once

#include "content/json/value.h"
#include "content/level/level_draft.h"

namespace belfry::content {

// Reads a "level" document that names tile maps.
LevelDraft ReadTileLevel(const Value& document);

}  // namespace belfry::content
