#pragma once

#include <compare>
#include <optional>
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
    if (later >= open_.size()) return std::nullopt;
    return open_[open_.size() - 1 - later].npc;
  }

 private:
  static int64_t TickOf(GameTime time);
  std::vector<Event>& SlotOf(int64_t tick);
  void OpenNextSlot();

  std::vector<std::vector<Event>> slots_;
  int64_t tick_;                   // The one whose events are in the two lists below.
  std::vector<Event> open_;        // Sorted, earliest last.
  std::vector<Event> latecomers_;  // Scheduled since the slot was opened. A heap, earliest first.
};

}  // namespace belfry::sim
