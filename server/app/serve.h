#pragma once

#include <absl/status/status.h>

#include <vector>

#include "app/serve_flags.h"
#include "content/model/diagnostic.h"

namespace belfry::app {

// Why serving has ended. After a clean stop both are empty.
struct ServeOutcome {
  absl::Status status;  // InvalidArgument if the flags are at fault.
  std::vector<content::Diagnostic> content_errors;
};

// The whole life of a shard's process: it starts the log, opens the ports, loads the world, serves
// until SIGINT or SIGTERM, and saves.
ServeOutcome Serve(const ServeFlags& flags);

}  // namespace belfry::app
