#pragma once

#include <absl/container/inlined_vector.h>

#include <algorithm>
#include <array>
#include <memory>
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
  uint8_t place_index = 0;  // In the plan.
};

// A cache of each routine's entries on the days around the present, shared by all NPCs with that
// routine. Clear it when the content changes, and Forget a routine whose flags or animals do.
class ScheduleCache {
 public:
  using Offset = std::chrono::duration<int32_t, std::milli>;  // From midnight.

  struct alignas(64) Entry {
    std::span<const Plan> plans;
    Pick common;  // See Planner::CommonPick.
    Offset until = Offset::max();
  };

  // What may differ from NPC to NPC about one entry.
  struct Variation {
    content::Chance chance;
    content::Draw key;  // Of its start.
    Offset vary{};
    Offset earliest{};  // These keep the entries in order.
    Offset latest{};
  };

  // The entries of one routine that apply on one day but for chance, in order of start.
  struct alignas(64) Day {
    GameTime midnight = kNever;
    absl::InlinedVector<Offset, 12> starts;
    content::Date date;
    std::vector<Entry> entries;
    std::shared_ptr<const std::vector<Variation>> variations;  // Null if no entry has any.
  };

  // That day's slot. The cache is direct-mapped: if the slot's `midnight` is another day's, the
  // caller must refill it.
  Day& DayFor(const World& world, RoutineIndex routine, GameTime midnight) {
    std::vector<Page>& pages = days_[SlotOf(midnight)];
    if (pages.empty()) pages.resize(world.routines.size() / kRoutinesPerPage + 1);
    Page& page = pages[routine / kRoutinesPerPage];
    if (page.empty()) page.resize(std::min(kRoutinesPerPage, world.routines.size()));
    return page[routine % kRoutinesPerPage];
  }

  void Clear() { days_ = {}; }

  void Forget(RoutineIndex routine) {
    for (std::vector<Page>& pages : days_) {
      if (pages.empty() || pages[routine / kRoutinesPerPage].empty()) continue;
      pages[routine / kRoutinesPerPage][routine % kRoutinesPerPage].midnight = kNever;
    }
  }

  // Frees all but yesterday, today and tomorrow.
  void KeepOnlyAround(GameTime now) {
    for (size_t later = 2; later < kDays - 1; ++later) {
      days_[(SlotOf(base::MidnightBefore(now)) + later) % kDays] = std::vector<Page>();
    }
  }

 private:
  using Page = std::vector<Day>;  // Empty until one of its routines is used.

  static constexpr size_t kDays = 16;
  static constexpr size_t kRoutinesPerPage = 16;

  static size_t SlotOf(GameTime midnight) {
    return static_cast<uint64_t>(midnight.time_since_epoch() / base::kDay) % kDays;
  }

  std::array<std::vector<Page>, kDays> days_;
};

}  // namespace belfry::sim
