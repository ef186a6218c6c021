#pragma once

#include "belfry/client.h"
#include "cli/commands/commands.h"

namespace belfry::cli {

// The SDK options for a command. Retries are off, so that an unreachable shard is reported at once.
// Throws UsageError if a token, key or certificate file is unusable.
ClientOptions OptionsFor(const ConnectionFlags& connection);

}  // namespace belfry::cli
