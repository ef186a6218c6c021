#include "sim/timing_wheel.h"

#include <boost/sort/pdqsort/pdqsort.hpp>
#include <utility>

#include "sim/thrift.h"

namespace belfry::sim {
namespace {

// A slot spans 33 seconds and the ring 37 hours.
constexpr int kTickBits = 15;
constexpr int64_t kSlots = 4096;
constexpr int kNpcBits = 32;

int64_t TickOf(GameTime time) { return content::ToMillis(time) >> kTickBits; }
GameTime StartOf(int64_t tick) { return content::FromMillis(tick << kTickBits); }

}  // namespace

TimingWheel::TimingWheel(GameTime now) : slots_(kSlots), tick_(TickOf(now) - 1) {}

void TimingWheel::Schedule(Event event) {
  const int64_t tick = TickOf(event.time);
  if (tick > tick_ && tick <= tick_ + kSlots) {
    const Ticket ticket = (event.time - StartOf(tick)).count() << kNpcBits | event.npc;
    AppendThriftily(SlotOf(tick), ticket);
  } else {
    strays_.push(event);
  }
}

std::optional<TimingWheel::Event> TimingWheel::Next(GameTime until) {
  const auto has_stray = [&] { return !strays_.empty() && TickOf(strays_.top().time) <= tick_; };
  while (next_ == open_.size() && !has_stray()) {
    if (tick_ >= TickOf(until)) return std::nullopt;
    OpenNextSlot();
  }
  const bool stray = next_ == open_.size() || (has_stray() && strays_.top() < FirstOpen());
  const Event event = stray ? strays_.top() : FirstOpen();
  if (event.time > until) return std::nullopt;
  if (stray) {
    strays_.pop();
  } else {
    ++next_;
  }
  return event;
}

std::vector<TimingWheel::Ticket>& TimingWheel::SlotOf(int64_t tick) {
  return slots_[static_cast<uint64_t>(tick) % kSlots];
}

TimingWheel::Event TimingWheel::FirstOpen() const {
  const Ticket ticket = open_[next_];
  return {StartOf(tick_) + GameDuration(ticket >> kNpcBits), static_cast<NpcIndex>(ticket)};
}

void TimingWheel::OpenNextSlot() {
  open_ = std::exchange(SlotOf(++tick_), {});
  next_ = 0;
  boost::sort::pdqsort_branchless(open_.begin(), open_.end());
}

}  // namespace belfry::sim
