#pragma once

#include "content/link/draft.h"
#include "content/link/scope.h"
#include "content/model/world.h"

namespace belfry::content {

// Adds the draft's interactions and demeanour rules to `world`, which must already have its NPCs.
void LinkFeelings(const Draft& draft, Scope& scope, World& world);

}  // namespace belfry::content
