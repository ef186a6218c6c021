#include "sim/timing_wheel.h"

#include <algorithm>
#include <functional>
#include <utility>

namespace belfry::sim {
namespace {

// A slot spans 33 seconds and the ring 37 hours. An event that is further off waits in its slot
// while the ring goes round.
constexpr int kTickBits = 15;
constexpr size_t kSlots = 4096;

}  // namespace

TimingWheel::TimingWheel(GameTime now) : slots_(kSlots), tick_(TickOf(now)) {}

void TimingWheel::Schedule(Event event) {
  const int64_t tick = TickOf(event.time);
  if (tick > tick_) {
    SlotOf(tick).push_back(event);
  } else {
    latecomers_.push_back(event);
    std::ranges::push_heap(latecomers_, std::greater());
  }
}

std::optional<TimingWheel::Event> TimingWheel::Next(GameTime until) {
  while (open_.empty() && latecomers_.empty()) {
    if (tick_ >= TickOf(until)) return std::nullopt;
    OpenNextSlot();
  }
  const bool late = open_.empty() || (!latecomers_.empty() && latecomers_.front() < open_.back());
  const Event event = late ? latecomers_.front() : open_.back();
  if (event.time > until) return std::nullopt;
  if (late) std::ranges::pop_heap(latecomers_, std::greater());
  (late ? latecomers_ : open_).pop_back();
  return event;
}

int64_t TimingWheel::TickOf(GameTime time) { return content::ToMillis(time) >> kTickBits; }

std::vector<TimingWheel::Event>& TimingWheel::SlotOf(int64_t tick) {
  return slots_[static_cast<uint64_t>(tick) % kSlots];
}

void TimingWheel::OpenNextSlot() {
  std::vector<Event>& slot = SlotOf(++tick_);
  open_ = std::exchange(slot, {});
  const auto later_laps =
      std::ranges::partition(open_, [&](const Event& e) { return TickOf(e.time) == tick_; });
  slot.assign(later_laps.begin(), later_laps.end());
  open_.erase(later_laps.begin(), later_laps.end());
  std::ranges::sort(open_, std::greater());
}

}  // namespace belfry::sim
