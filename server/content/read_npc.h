#pragma once

#include "content/draft.h"
#include "content/value.h"

namespace belfry::content {

// Reads a document of the kind "npc".
NpcDraft ReadNpc(const Value& document);
CrowdDraft ReadCrowd(const Value& document);

}  // namespace belfry::content
