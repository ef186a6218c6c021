#pragma once

#include "content/draft.h"
#include "content/scope.h"
#include "content/world.h"

namespace belfry::content {

// Adds the draft's routines to `world`, which has its markers.
void LinkRoutines(const Draft& draft, Scope& scope, World& world);

}  // namespace belfry::content
