#include "sim/agenda.h"

#include <algorithm>

namespace belfry::sim {
namespace {

using content::Entry;
using content::kDay;
using content::MidnightBefore;

// One day's routine, with its entries divided at some time.
struct Day {
  Day(const Agenda& agenda, const World& world, GameTime midnight, GameTime time)
      : date(world.calendar.DateOf(midnight)),
        routine(agenda.RoutineOn(date)),
        entries(world.routines[routine].entries),
        origin(midnight + world.routines[routine].shifts[date.season]),
        to_come(std::ranges::upper_bound(entries, time - origin, {}, &Entry::start)) {}

  Turn TurnOf(const Entry& entry) const { return {&entry, routine, date, origin + entry.start}; }

  content::Date date;
  RoutineIndex routine;
  const std::vector<Entry>& entries;
  GameTime origin;
  std::vector<Entry>::const_iterator to_come;
};

Turn Delayed(Turn turn, GameDuration delay) {
  turn.start += delay;
  return turn;
}

}  // namespace

RoutineIndex Agenda::RoutineOn(const content::Date& date) const {
  for (const content::Variant& variant : setting_.roster().TraitsOf(npc_).variants) {
    if (setting_.Holds(variant.when, date)) return variant.routine;
  }
  return setting_.roster()[npc_].routine();
}

// Shifts and late hours make days overlap, so these two try each day that could hold a better
// entry. Every day has one, which ends the search. At the same start the later day wins.

Turn Agenda::InForceAt(GameTime time) const {
  const GameDuration delay = setting_.roster()[npc_].delay();
  time -= delay;
  std::optional<Turn> best;
  for (GameTime midnight = MidnightBefore(time - setting_.earliest_start());; midnight -= kDay) {
    if (best && midnight + setting_.latest_start() <= best->start) return Delayed(*best, delay);
    const std::optional<Turn> turn = LastOfDay(midnight, time);
    if (turn && (!best || turn->start > best->start)) best = turn;
  }
}

Turn Agenda::After(GameTime time) const {
  const GameDuration delay = setting_.roster()[npc_].delay();
  time -= delay;
  std::optional<Turn> best;
  for (GameTime midnight = MidnightBefore(time - setting_.latest_start()) + kDay;;
       midnight += kDay) {
    if (best && midnight + setting_.earliest_start() > best->start) return Delayed(*best, delay);
    const std::optional<Turn> turn = NextOfDay(midnight, time);
    if (turn && (!best || turn->start <= best->start)) best = turn;
  }
}

std::optional<Turn> Agenda::LastOfDay(GameTime midnight, GameTime time) const {
  const Day day(*this, setting_.world(), midnight, time);
  const Entry* last = nullptr;
  for (auto entry = std::make_reverse_iterator(day.to_come); entry != day.entries.rend(); ++entry) {
    if (last != nullptr && entry->start < last->start) break;
    if (Applies(*entry, day.date)) last = &*entry;
  }
  if (last == nullptr) return std::nullopt;
  return day.TurnOf(*last);
}

std::optional<Turn> Agenda::NextOfDay(GameTime midnight, GameTime time) const {
  const Day day(*this, setting_.world(), midnight, time);
  const auto next = std::find_if(day.to_come, day.entries.end(),
                                 [&](const Entry& entry) { return Applies(entry, day.date); });
  if (next == day.entries.end()) return std::nullopt;
  return day.TurnOf(*next);
}

bool Agenda::Applies(const Entry& entry, const content::Date& date) const {
  return content::Allows(entry.seasons, date.season) && setting_.Holds(entry.when, date);
}

}  // namespace belfry::sim
