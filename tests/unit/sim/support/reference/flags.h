#pragma once

#include <optional>
#include <vector>

#include "unit/sim/support/reference/basics.h"

namespace belfry::reference {

// What the game has set each flag to, if anything.
using FlagSettings = std::vector<std::optional<bool>>;

// Whether the flag is on at `time`, by the game's setting or else by the clock.
bool IsFlagOn(const content::World& world, const FlagSettings& settings, content::FlagIndex flag,
              int64_t time);

}  // namespace belfry::reference
