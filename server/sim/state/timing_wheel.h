#pragma once

#include <compare>
#include <functional>
#include <optional>
#include <queue>
#include <vector>

#include "sim/types.h"

namespace belfry::sim {

// The simulation's event queue: a timing wheel (calendar queue) that yields events in order of time
// and then of NPC. Scheduling appends to one slot of a ring buffer, and a slot is sorted once, when
// it is opened. Deletion is lazy: the caller ignores stale events.
class TimingWheel {
 public:
  struct Event {
    GameTime time;
    NpcIndex npc;

    auto operator<=>(const Event&) const = default;
  };

  explicit TimingWheel(GameTime now);

  // `event` must not be earlier than the last that Next returned.
  void Schedule(Event event);

  // Removes and returns the earliest event, if it is at or before `until`.
  std::optional<Event> Next(GameTime until);

  // These two are estimates, for the cost of passing time. They count stale events, and not those
  // that were scheduled at short notice or days ahead.
  size_t CountUntil(GameTime until) const;
  GameTime TimeAfter(size_t events) const;  // It may be a time before that many.

  // A hint for prefetching: the NPC whose event is likely to come `later` events after the next.
  std::optional<NpcIndex> Upcoming(size_t later) const {
    if (next_ + later >= open_.size()) return std::nullopt;
    return static_cast<NpcIndex>(open_[next_ + later]);
  }

 private:
  // The time within the slot in the high 32 bits, and the NPC in the low 32.
  using PackedEvent = uint64_t;

  static size_t IndexOf(int64_t tick);
  Event FirstOpen() const;
  void OpenNextSlot();

  std::vector<std::vector<PackedEvent>> slots_;
  int64_t tick_;                   // Of the open slot.
  std::vector<PackedEvent> open_;  // Sorted.
  size_t next_ = 0;

  // A min-heap of events scheduled after their slot was opened, or more than one revolution ahead.
  std::priority_queue<Event, std::vector<Event>, std::greater<>> overflow_;
};

}  // namespace belfry::sim
