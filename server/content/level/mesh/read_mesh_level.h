#pragma once

#include "content/json/value.h"
#include "content/level/level_draft.h"

namespace belfry::content {

// Whether the "file" of a level document is a mesh.
bool IsMeshLevel(const Value& document);

LevelDraft ReadMeshLevel(const Value& document);

}  // namespace belfry::content
