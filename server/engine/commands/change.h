#pragma once

#include <functional>
#include <optional>
#include <string>

#include "sim/operations/operation.h"
#include "store/records.h"

namespace belfry::engine {

// The effect of a command: prepared first, then committed, and only then applied. Only talks and
// control can change the simulation in between. Each part is optional.
struct Change {
  store::Edits edits;
  std::optional<store::ClockRecord> clock;  // If it sets the clock.

  // No call comes between the first of these and the last.
  std::function<void()> before;
  std::optional<sim::Operation> operation;
  std::function<void()> after;

  // The bytes of the response, if only the operation shows all that it is to say.
  std::function<std::string()> final_response;
};

}  // namespace belfry::engine
