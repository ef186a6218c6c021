#pragma once

#include <google/protobuf/message.h>

#include <optional>

#include "belfry/result.h"

namespace belfry {

// The error for a request with text that is not UTF-8. A shard could not even parse it, and so
// could give no reason.
std::optional<Error> CheckText(const google::protobuf::Message& request);

}  // namespace belfry
