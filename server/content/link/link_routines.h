#pragma once

#include "content/link/draft.h"
#include "content/link/scope.h"
#include "content/model/world.h"

namespace belfry::content {

// Adds the draft's routines to `world`, which has its markers. It shares the acts of `previous`,
// which may be null.
void LinkRoutines(const Draft& draft, const World* previous, Scope& scope, World& world);

}  // namespace belfry::content
