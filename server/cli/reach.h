#pragma once

#include "belfry/client.h"
#include "cli/commands.h"

namespace belfry::cli {

// A command reports at once that there is no shard, where a game would keep trying. Throws BadWords
// if a file that is named is of no use.
ClientOptions OptionsFor(const Reach& reach);

}  // namespace belfry::cli
