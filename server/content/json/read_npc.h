#pragma once

#include "content/json/value.h"
#include "content/link/draft.h"

namespace belfry::content {

// Reads a document of the kind "npc".
NpcDraft ReadNpc(const Value& document);
CrowdDraft ReadCrowd(const Value& document);

}  // namespace belfry::content
