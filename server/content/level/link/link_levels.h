#pragma once

#include "content/level/level_draft.h"
#include "content/link/scope.h"
#include "content/link/spaces.h"
#include "content/model/world.h"

namespace belfry::content {

// Adds the gates to `world`, each with its entry in World::closables, and gives the levels' spaces
// their indices. It sorts `levels.gates` as World::gates is, and `levels.grounds` by space.
void LinkGates(LevelsDraft& levels, Scope& scope, Spaces& spaces, World& world);

// Builds the meshes, once all else has linked without an error. If this has none either,
// World::levels has one for each of `levels.grounds`, in the same order.
void BuildLevels(const LevelsDraft& levels, Report& report, World& world);

}  // namespace belfry::content
