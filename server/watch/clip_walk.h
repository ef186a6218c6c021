#pragma once

#include <optional>

#include "base/time.h"
#include "belfry/v1/npc.pb.h"

namespace belfry::watch {

// Drops the legs that end before `from`, and those that begin after `until`. Returns when the walk
// now ends, if that is earlier than it did.
std::optional<base::GameTime> ClipWalk(v1::Walk& walk, base::GameTime from, base::GameTime until);

}  // namespace belfry::watch
