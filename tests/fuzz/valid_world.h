#pragma once

#include "content/model/world.h"

namespace belfry::fuzz {

// Requires what content/model/world.h promises of a loaded world, which the simulation takes on
// trust.
void CheckWorld(const content::World& world);

}  // namespace belfry::fuzz
