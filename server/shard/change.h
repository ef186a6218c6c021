#pragma once

#include <functional>
#include <optional>

#include "store/records.h"

namespace belfry::shard {

// What a request would do, worked out but not yet done.
struct Change {
  store::Edits edits;
  std::optional<store::ClockRecord> clock;  // If it sets the clock.
  bool rereads = false;                     // Timetables may read otherwise afterwards.

  // Called once it is saved. Only talks and control can have changed since it was worked out.
  std::function<void()> apply;
};

}  // namespace belfry::shard
