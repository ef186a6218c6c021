#pragma once

#include <optional>
#include <vector>

#include "unit/sim/support/reference/oracle.h"

namespace belfry::reference {

// A patrol's stop, or a wanderer's point, or else an entry's one spot.
struct Stop {
  Spot spot;
  int64_t start = 0;
};

struct Patrol {
  std::vector<Stop> stops;  // Of its first round.
  std::vector<int64_t> waits;
  int64_t round = 0;
  int64_t last = 0;  // Stops are numbered on from round to round.

  Stop Numbered(int64_t number) const;
  Stop At(int64_t time, bool due) const;
};

// A plan whose conditions hold, at one of its places.
struct Option {
  const content::Plan* plan = nullptr;
  const content::Place* place = nullptr;
  Spot spot;  // With every seat free.
  bool needs_seat = false;
  std::optional<Patrol> patrol;
};

// One entry on one day.
struct DatedEntry {
  std::vector<Option> options;  // In the order in which they are tried. The last is going home.
  int64_t start = 0;
  int64_t until = kNever;  // Also if it is ignored.
  int64_t set_off = 0;
  int64_t leave = 0;              // The next one's set-off time.
  int64_t until_before = kNever;  // Of the entry before.
  bool varied = false;

  bool MayFollow() const { return options.front().plan->act->mode == Mode::kFollow; }
};

// One NPC's entries within kDays days of d1 00:00, while the flags keep these values.
class Timetable {
 public:
  static constexpr int kDays = 3;

  Timetable() = default;
  Timetable(const content::World& world, size_t npc, const std::vector<bool>& flags,
            const Oracle& oracle);

  const DatedEntry& InForceAt(int64_t time) const { return Last(&DatedEntry::start, time); }
  const DatedEntry& DueAt(int64_t time) const { return Last(&DatedEntry::set_off, time); }

 private:
  const DatedEntry& Last(int64_t DatedEntry::* field, int64_t time) const;

  std::vector<DatedEntry> entries_;
};

}  // namespace belfry::reference
