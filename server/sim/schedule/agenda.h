#pragma once

#include "sim/schedule/schedule_context.h"

namespace belfry::sim {

// One entry on one day. It points into the ScheduleCache, so do not store it.
struct Occurrence {
  const ScheduleCache::Day* day = nullptr;  // Its own day. It may start on another.
  const ScheduleCache::Entry* entry = nullptr;
  RoutineIndex routine = 0;
  GameTime start;
  GameTime until = kNever;

  const content::Entry& written() const { return *entry->written; }
};

// Which entries an NPC has, and when they start, across all days. It costs little to make.
class Agenda {
 public:
  Agenda(const ScheduleContext& context, NpcIndex npc);

  // An NPC's routine for a day is its first variant whose `when` holds, or else its `routine`.
  // VariantOn returns that variant's index, or the number of variants if none holds.
  size_t VariantOn(const content::Date& date) const;
  RoutineIndex RoutineOn(const content::Date& date) const;

  // The entry in force: the last that has started. Before a day's first entry, that is the last of
  // the night before.
  Occurrence InForceAt(GameTime time) const;

  // The first to start after `time`, or after another.
  Occurrence After(GameTime time) const;
  Occurrence After(const Occurrence& occurrence) const;

  GameTime UnvariedStartOf(const Occurrence& occurrence) const {
    return occurrence.day->midnight() + occurrence.entry->start + delay_;
  }

 private:
  struct RoutineDay {
    const ScheduleCache::Day& cached;
    RoutineIndex routine;
  };

  // These give no entry if the day has none.
  Occurrence LastBy(const RoutineDay& day, GameTime time) const;
  Occurrence FirstAfter(const RoutineDay& day, GameTime time) const;

  // The same for a day with chances or varied starts. `started` is from StartedAsWritten.
  Occurrence LastDrawnBy(const RoutineDay& day, size_t started, GameTime time) const;
  Occurrence FirstDrawnAfter(const RoutineDay& day, size_t started, GameTime time) const;

  RoutineDay DayAt(GameTime midnight) const;
  size_t StartedAsWritten(const ScheduleCache::Day& day, GameTime time) const;
  Occurrence OccurrenceOf(const RoutineDay& day, size_t entry) const;
  Occurrence DrawnOccurrence(const RoutineDay& day, size_t entry) const;
  void FillCache(RoutineIndex routine, GameTime midnight, ScheduleCache::Day& cached) const;

  const ScheduleContext& context_;
  NpcIndex npc_;
  RoutineIndex usual_routine_;
  std::span<const content::Variant> variants_;
  GameDuration delay_;
};

}  // namespace belfry::sim
