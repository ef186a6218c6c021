#pragma once

#include <absl/container/inlined_vector.h>

#include <array>
#include <span>
#include <vector>

#include "sim/types.h"

namespace belfry::sim {

// The plan that is used, and the place that it leads to first.
struct Pick {
  const Plan* plan = nullptr;
  content::Place place;
  Mode mode = Mode::kHome;
  bool takes_seat = false;
};

// What routines come to on the days around the present, remembered so that the many NPCs who share
// one need not each work it out. Whatever could change that must Clear it.
class Daybook {
 public:
  struct alignas(64) Line {
    std::span<const Plan> plans;
    Pick common;  // With every seat free. It has no plan if that depends on who asks.
  };

  using Offset = std::chrono::duration<int32_t, std::milli>;  // From midnight.

  // The entries of one routine that apply on one day, in order of start.
  struct alignas(64) Page {
    GameTime midnight = kNever;
    absl::InlinedVector<Offset, 12> starts;
    content::Date date;
    std::vector<Line> lines;
  };

  // Where that day's page belongs. If it holds that of another, a fortnight or more away, it is to
  // be written over.
  Page& PageFor(const World& world, RoutineIndex routine, GameTime midnight) {
    std::vector<Page>& pages = days_[SlotOf(midnight)];
    if (pages.empty()) pages.resize(world.routines.size());
    return pages[routine];
  }

  void Clear() { days_ = {}; }

  // Frees all but yesterday, today and tomorrow.
  void KeepOnlyAround(GameTime now) {
    for (size_t later = 2; later < kDays - 1; ++later) {
      days_[(SlotOf(content::MidnightBefore(now)) + later) % kDays] = std::vector<Page>();
    }
  }

 private:
  static constexpr size_t kDays = 16;

  static size_t SlotOf(GameTime midnight) {
    return static_cast<uint64_t>(midnight.time_since_epoch() / content::kDay) % kDays;
  }

  std::array<std::vector<Page>, kDays> days_;
};

}  // namespace belfry::sim
