#pragma once

#include <optional>

#include "sim/setting.h"

namespace belfry::sim {

// One entry on one day.
struct Turn {
  const content::Entry* entry;
  RoutineIndex routine;
  content::Date date;  // Of the day that it belongs to, which need not be the one it starts on.
  GameTime start;
};

// Which entries an NPC has, and when they start, across all days. It holds no state and costs
// nothing to make.
class Agenda {
 public:
  Agenda(const Setting& setting, NpcIndex npc) : setting_(setting), npc_(npc) {}

  RoutineIndex RoutineOn(const content::Date& date) const;

  // The last entry that has started, which before the day's first is last night's.
  Turn InForceAt(GameTime time) const;

  // The first to start after `time`.
  Turn After(GameTime time) const;

 private:
  std::optional<Turn> LastOfDay(GameTime midnight, GameTime time) const;
  std::optional<Turn> NextOfDay(GameTime midnight, GameTime time) const;
  bool Applies(const content::Entry& entry, const content::Date& date) const;

  const Setting& setting_;
  NpcIndex npc_;
};

}  // namespace belfry::sim
