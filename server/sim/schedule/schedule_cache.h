#pragma once

#include <algorithm>
#include <array>
#include <limits>
#include <vector>

#include "sim/types.h"

namespace belfry::sim {

// The plan that is used, and the place that it leads to first.
struct Pick {
  const Plan* plan = nullptr;
  Mode mode = Mode::kHome;
  bool takes_seat = false;
  uint8_t place_index = 0;  // In the plan.

  bool operator==(const Pick&) const = default;

  const content::Place& place() const { return plan->places[place_index]; }
};

// A cache of each routine's entries on the days around the present, shared by all NPCs with that
// routine. Clear it when the content changes, and Forget a routine whose flags or animals do.
class ScheduleCache {
 public:
  using Offset = content::ShortDuration;  // From midnight.

  struct Entry {
    [[no_unique_address]] Pick common;  // See Planner::CommonPick.
    Offset start{};
    const content::Entry* written = nullptr;
    Offset until = Offset::max();
    MarkerIndex marker = kNoMarker;  // See Planner::CommonMarker.

    bool operator==(const Entry&) const = default;
  };

  // What may differ from NPC to NPC about one entry.
  struct Variation {
    content::Chance chance;
    content::Draw key;  // Of its start.
    Offset vary{};
    Offset earliest{};  // These keep the entries in order.
    Offset latest{};

    bool operator==(const Variation&) const = default;
  };

  // The entries of one routine that apply on one day but for chance, in order of start.
  struct Day {
    static constexpr content::Date kEmpty{.number = std::numeric_limits<int32_t>::max()};

    content::Date date = kEmpty;
    base::SharedList<Entry> entries;
    base::SharedList<Variation> variations;  // Empty if no entry has any.

    GameTime midnight() const { return GameTime(date.number * base::kDay); }
  };

  // That day's slot. The cache is direct-mapped: if the slot has another date, the
  // caller must refill it.
  Day& DayFor(const World& world, RoutineIndex routine, GameTime midnight) {
    std::vector<Page>& pages = days_[SlotOf(midnight)];
    if (pages.empty()) pages.resize(world.routines.size() / kRoutinesPerPage + 1);
    Page& page = pages[routine / kRoutinesPerPage];
    if (page.empty()) page.resize(std::min(kRoutinesPerPage, world.routines.size()));
    return page[routine % kRoutinesPerPage];
  }

  // Lets a slot that has just been filled share the lists of a neighbouring day that is alike.
  void ShareLists(RoutineIndex routine, Day& day) {
    for (const GameDuration apart : {-base::kDay, base::kDay}) {
      const Day* other = Find(days_[SlotOf(day.midnight() + apart)], routine);
      if (other == nullptr) continue;
      if (other->entries == day.entries) day.entries = other->entries;
      if (other->variations == day.variations) day.variations = other->variations;
    }
  }

  void Clear() { days_ = {}; }

  void Forget(RoutineIndex routine) {
    for (std::vector<Page>& pages : days_) {
      if (Day* day = Find(pages, routine)) day->date = Day::kEmpty;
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
  static constexpr size_t kRoutinesPerPage = 64;

  static Day* Find(std::vector<Page>& pages, RoutineIndex routine) {
    if (pages.empty() || pages[routine / kRoutinesPerPage].empty()) return nullptr;
    return &pages[routine / kRoutinesPerPage][routine % kRoutinesPerPage];
  }

  static size_t SlotOf(GameTime midnight) {
    return static_cast<uint64_t>(midnight.time_since_epoch() / base::kDay) % kDays;
  }

  std::array<std::vector<Page>, kDays> days_;
};

}  // namespace belfry::sim
