#pragma once

#include <optional>
#include <string>
#include <vector>

#include "belfry/types.h"

// Parsers for the time and the flags under which a forecast or a route is asked for. They throw
// UsageError.
namespace belfry::cli {

// A time without a day means its next occurrence, at or after `earliest`.
std::optional<GameTime> ReadUpcoming(const std::optional<std::string>& text, GameTime earliest);

// Each is NAME=on, NAME=off, or NAME for on.
std::vector<Flag> ReadFlags(const std::vector<std::string>& words);

}  // namespace belfry::cli
