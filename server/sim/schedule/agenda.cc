#include "sim/schedule/agenda.h"

#include <algorithm>

#include "sim/schedule/planner.h"

namespace belfry::sim {

using base::kDay;
using base::MidnightBefore;

const content::Entry& EntryOf(const World& world, const Occurrence& occurrence) {
  return *std::ranges::find(world.routines[occurrence.routine].entries,
                            occurrence.entry->plans.data(),
                            [](const content::Entry& entry) { return entry.plans.data(); });
}

Agenda::Agenda(const ScheduleContext& context, NpcIndex npc)
    : context_(context),
      npc_(npc),
      usual_routine_(context.roster()[npc].routine()),
      variants_(context.roster().TraitsOf(npc).variants),
      delay_(context.roster()[npc].delay()) {}

size_t Agenda::VariantOn(const content::Date& date) const {
  const auto holds = [&](const content::Variant& each) { return context_.Holds(each.when, date); };
  return std::ranges::find_if(variants_, holds) - variants_.begin();
}

RoutineIndex Agenda::RoutineOn(const content::Date& date) const {
  const size_t variant = VariantOn(date);
  return variant < variants_.size() ? variants_[variant].routine : usual_routine_;
}

// Shifts and late hours make days overlap, so these two try each day that could hold a better
// entry. Every day has an entry, so the search ends. If entries of two days start together, the
// later day's wins.

Occurrence Agenda::InForceAt(GameTime time) const {
  Occurrence best;
  for (GameTime midnight = MidnightBefore(time - delay_ - context_.earliest_start());;
       midnight -= kDay) {
    if (best.entry && midnight + delay_ + context_.latest_start() <= best.start) return best;
    const SplitDay day = DayAt(midnight, time);
    if (day.started == 0) continue;
    const Occurrence last = OccurrenceOf(day, day.started - 1);
    if (!best.entry || last.start > best.start) best = last;
  }
}

Occurrence Agenda::After(GameTime time) const {
  Occurrence best;
  for (GameTime midnight = MidnightBefore(time - delay_ - context_.latest_start()) + kDay;;
       midnight += kDay) {
    if (best.entry && midnight + delay_ + context_.earliest_start() > best.start) return best;
    const SplitDay day = DayAt(midnight, time);
    if (day.started == day.cached.starts.size()) continue;
    const Occurrence next = OccurrenceOf(day, day.started);
    if (!best.entry || next.start <= best.start) best = next;
  }
}

inline Agenda::SplitDay Agenda::DayAt(GameTime midnight, GameTime time) const {
  const RoutineIndex routine =
      variants_.empty() ? usual_routine_ : RoutineOn(context_.world().calendar.DateOf(midnight));
  ScheduleCache::Day& cached = context_.cache().DayFor(context_.world(), routine, midnight);
  if (cached.midnight != midnight) FillCache(routine, midnight, cached);
  // For a dozen entries a linear count is faster than a binary search.
  const auto has_started = [since = time - delay_ - midnight](auto start) {
    return start <= since;
  };
  return {cached, routine, static_cast<size_t>(std::ranges::count_if(cached.starts, has_started))};
}

Occurrence Agenda::OccurrenceOf(const SplitDay& day, size_t entry) const {
  const ScheduleCache::Day& cached = day.cached;
  return {&cached, &cached.entries[entry], day.routine,
          cached.midnight + cached.starts[entry] + delay_};
}

// Of entries that start together, the first that applies wins.
void Agenda::FillCache(RoutineIndex routine, GameTime midnight, ScheduleCache::Day& cached) const {
  const content::Routine& written = context_.world().routines[routine];
  const content::Date date = context_.world().calendar.DateOf(midnight);
  cached.midnight = midnight;
  cached.date = date;
  cached.starts.clear();
  cached.entries.clear();
  cached.entries.reserve(written.entries.size());
  for (const content::Entry& entry : written.entries) {
    const ScheduleCache::Offset start = written.shifts[date.season] + entry.start;
    if (!cached.starts.empty() && cached.starts.back() == start) continue;
    if (!content::Allows(entry.seasons, date.season) || !context_.Holds(entry.when, date)) continue;
    cached.starts.push_back(start);
    cached.entries.push_back(
        {entry.plans, Planner(context_, npc_).CommonPick({entry.plans, routine, date})});
  }
}

}  // namespace belfry::sim
