#pragma once

#include "content/link/draft.h"
#include "content/link/scope.h"
#include "content/model/world.h"

namespace belfry::content {

// Adds the draft's markers, spaces, roads and rooms to `world`. It leaves the regions unset.
void LinkMap(const Draft& draft, Scope& scope, World& world);

}  // namespace belfry::content
