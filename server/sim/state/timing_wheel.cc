#include "sim/state/timing_wheel.h"

#include <boost/sort/pdqsort/pdqsort.hpp>
#include <utility>

#include "base/compact_containers.h"

namespace belfry::sim {
namespace {

// A slot spans 33 seconds and the ring 37 hours.
constexpr int kTickBits = 15;
constexpr int64_t kSlots = 4096;
constexpr int kNpcBits = 32;

int64_t TickOf(GameTime time) { return base::ToMillis(time) >> kTickBits; }
GameTime StartOf(int64_t tick) { return base::FromMillis(tick << kTickBits); }

}  // namespace

TimingWheel::TimingWheel(GameTime now) : slots_(kSlots), tick_(TickOf(now) - 1) {}

void TimingWheel::Schedule(Event event) {
  const int64_t tick = TickOf(event.time);
  if (tick > tick_ && tick <= tick_ + kSlots) {
    const PackedEvent packed = (event.time - StartOf(tick)).count() << kNpcBits | event.npc;
    base::AppendWithSlowGrowth(SlotOf(tick), packed);
  } else {
    overflow_.push(event);
  }
}

std::optional<TimingWheel::Event> TimingWheel::Next(GameTime until) {
  const auto has_overflow = [&] {
    return !overflow_.empty() && TickOf(overflow_.top().time) <= tick_;
  };
  while (next_ == open_.size() && !has_overflow()) {
    if (tick_ >= TickOf(until)) return std::nullopt;
    OpenNextSlot();
  }
  const bool is_overflow =
      next_ == open_.size() || (has_overflow() && overflow_.top() < FirstOpen());
  const Event event = is_overflow ? overflow_.top() : FirstOpen();
  if (event.time > until) return std::nullopt;
  if (is_overflow) {
    overflow_.pop();
  } else {
    ++next_;
  }
  return event;
}

std::vector<TimingWheel::PackedEvent>& TimingWheel::SlotOf(int64_t tick) {
  return slots_[static_cast<uint64_t>(tick) % kSlots];
}

TimingWheel::Event TimingWheel::FirstOpen() const {
  const PackedEvent packed = open_[next_];
  return {StartOf(tick_) + GameDuration(packed >> kNpcBits), static_cast<NpcIndex>(packed)};
}

void TimingWheel::OpenNextSlot() {
  open_ = std::exchange(SlotOf(++tick_), {});
  next_ = 0;
  boost::sort::pdqsort_branchless(open_.begin(), open_.end());
}

}  // namespace belfry::sim
