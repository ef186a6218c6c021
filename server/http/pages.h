#pragma once

#include <optional>

#include "http/message.h"

namespace belfry::http {

// Serves the static files of web/, which are embedded in the binary.
std::optional<Response> ServePage(const Request& request);

}  // namespace belfry::http
