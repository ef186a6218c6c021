#pragma once

#include "content/link/draft.h"
#include "content/link/scope.h"
#include "content/model/world.h"

namespace belfry::content {

// Adds the draft's NPCs and their traits to `world`.
void LinkNpcs(const Draft& draft, Scope& scope, World& world);

}  // namespace belfry::content
