#pragma once

#include <compare>
#include <functional>
#include <optional>
#include <queue>
#include <vector>

#include "sim/types.h"

namespace belfry::sim {

// The NPCs' next events, handed out in order of time and then of NPC. Scheduling is an append to
// one slot of a ring, and a slot is sorted once, when its turn comes. Nothing can be taken back:
// the caller ignores an event that no longer holds.
class TimingWheel {
 public:
  struct Event {
    GameTime time;
    NpcIndex npc;

    auto operator<=>(const Event&) const = default;
  };

  explicit TimingWheel(GameTime now);

  // `event` must not be earlier than the last that was handed out.
  void Schedule(Event event);

  // Removes and returns the earliest event, if it is at or before `until`.
  std::optional<Event> Next(GameTime until);

  // Whose event is likely to come `later` events after the next. It is only a hint.
  std::optional<NpcIndex> Upcoming(size_t later) const {
    if (next_ + later >= open_.size()) return std::nullopt;
    return static_cast<NpcIndex>(open_[next_ + later]);
  }

 private:
  // An event in a slot: its time within the slot, and below that its NPC.
  using Ticket = uint64_t;

  std::vector<Ticket>& SlotOf(int64_t tick);
  Event FirstOpen() const;
  void OpenNextSlot();

  std::vector<std::vector<Ticket>> slots_;
  int64_t tick_;              // Of the open slot.
  std::vector<Ticket> open_;  // Sorted.
  size_t next_ = 0;

  // Those that came after their slot was opened, or are more than a turn of the ring away.
  std::priority_queue<Event, std::vector<Event>, std::greater<>> strays_;
};

}  // namespace belfry::sim
