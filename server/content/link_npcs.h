#pragma once

#include "content/draft.h"
#include "content/scope.h"
#include "content/world.h"

namespace belfry::content {

// Adds the draft's NPCs and their traits to `world`.
void LinkNpcs(const Draft& draft, Scope& scope, World& world);

}  // namespace belfry::content
