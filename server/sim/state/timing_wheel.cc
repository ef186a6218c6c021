#include "sim/state/timing_wheel.h"

#include <boost/sort/pdqsort/pdqsort.hpp>
#include <utility>

#include <algorithm>
#include <span>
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
    base::AppendWithSlowGrowth(slots_[IndexOf(tick)], packed);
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

size_t TimingWheel::CountUntil(GameTime until) const {
  const int64_t last = TickOf(until);
  const auto is_due = [limit = until - StartOf(last)](PackedEvent packed) {
    return GameDuration(packed >> kNpcBits) <= limit;
  };
  const std::span<const PackedEvent> open = std::span(open_).subspan(next_);
  if (last <= tick_) return std::ranges::partition_point(open, is_due) - open.begin();
  size_t count = open.size();
  for (int64_t tick = tick_ + 1; tick <= std::min(last, tick_ + kSlots); ++tick) {
    const std::vector<PackedEvent>& slot = slots_[IndexOf(tick)];
    count += tick < last ? slot.size() : std::ranges::count_if(slot, is_due);
  }
  return count;
}

GameTime TimingWheel::TimeAfter(size_t events) const {
  if (next_ + events >= open_.size()) return StartOf(tick_ + 1);
  return StartOf(tick_) + GameDuration(open_[next_ + events] >> kNpcBits);
}

size_t TimingWheel::IndexOf(int64_t tick) { return static_cast<uint64_t>(tick) % kSlots; }

TimingWheel::Event TimingWheel::FirstOpen() const {
  const PackedEvent packed = open_[next_];
  return {StartOf(tick_) + GameDuration(packed >> kNpcBits), static_cast<NpcIndex>(packed)};
}

void TimingWheel::OpenNextSlot() {
  open_ = std::exchange(slots_[IndexOf(++tick_)], {});
  next_ = 0;
  boost::sort::pdqsort_branchless(open_.begin(), open_.end());
}

}  // namespace belfry::sim
