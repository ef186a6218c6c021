#pragma once

#include <functional>
#include <optional>

#include "store/records.h"

namespace belfry::engine {

// The effect of a command: prepared first, then committed, and only then applied.
struct Change {
  store::Edits edits;
  std::optional<store::ClockRecord> clock;  // If it sets the clock.
  bool replans = false;                     // It may alter timetables, so saved places go stale.

  // Called after the commit. Only talks and control can have changed since it was prepared.
  std::function<void()> apply;
};

}  // namespace belfry::engine
