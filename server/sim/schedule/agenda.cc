#include "sim/schedule/agenda.h"

#include <algorithm>
#include <memory>
#include <vector>

#include "sim/schedule/planner.h"

namespace belfry::sim {

using base::kDay;
using base::MidnightBefore;

namespace {

using DayOffset = ScheduleCache::Offset;

// A start never varies past halfway to its neighbour's, or to its own `until`, nor to before the
// `until` of the entry before. The days on either side are taken to be like this one.
void LimitVariations(const ScheduleCache::Day& day,
                     std::vector<ScheduleCache::Variation>& variations) {
  const std::span<const DayOffset> starts = day.starts;
  for (size_t i = 0; i < starts.size(); ++i) {
    ScheduleCache::Variation& variation = variations[i];
    const DayOffset start = starts[i];
    variation.earliest = start - variation.vary;
    variation.latest = start + variation.vary;
    if (variation.vary == DayOffset(0)) continue;
    const auto keep_from = [&](DayOffset other) {
      const DayOffset halfway = start + (other - start) / 2;
      if (other < start) variation.earliest = std::max(variation.earliest, halfway + DayOffset(1));
      if (other > start) variation.latest = std::min(variation.latest, halfway);
    };
    const auto [first, last] = std::ranges::equal_range(starts, start);
    const size_t before = (first == starts.begin() ? starts.end() : first) - starts.begin() - 1;
    const DayOffset back = first == starts.begin() ? DayOffset(kDay) : DayOffset(0);
    keep_from(starts[before] - back);
    keep_from(last == starts.end() ? starts.front() + DayOffset(kDay) : *last);
    if (day.entries[i].until != DayOffset::max()) keep_from(day.entries[i].until);
    if (const DayOffset left = day.entries[before].until - back; left <= start) {
      variation.earliest = std::max(variation.earliest, left);
    }
  }
}

}  // namespace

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
  const auto holds = [&](const content::Variant& each) {
    return context_.HoldsFor(npc_, each.when, date);
  };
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
    const Occurrence last = LastBy(DayAt(midnight), time);
    if (last.entry && (!best.entry || last.start > best.start)) best = last;
  }
}

Occurrence Agenda::After(GameTime time) const {
  Occurrence best;
  for (GameTime midnight = MidnightBefore(time - delay_ - context_.latest_start()) + kDay;;
       midnight += kDay) {
    if (best.entry && midnight + delay_ + context_.earliest_start() > best.start) return best;
    const Occurrence next = FirstAfter(DayAt(midnight), time);
    if (next.entry && (!best.entry || next.start <= best.start)) best = next;
  }
}

// It is the next of the same day if all of the day before's entries have started, and none of the
// day after's can start sooner.
Occurrence Agenda::After(const Occurrence& occurrence) const {
  const ScheduleCache::Day& day = *occurrence.day;
  const size_t index = occurrence.entry - day.entries.data() + 1;
  if (index < day.starts.size() && !day.variations &&
      day.starts[index - 1] + kDay >= context_.latest_start() &&
      day.starts[index] < kDay + context_.earliest_start()) {
    return OccurrenceOf({day, occurrence.routine}, index);
  }
  return After(occurrence.start);
}

inline Occurrence Agenda::LastBy(const RoutineDay& day, GameTime time) const {
  const size_t started = StartedAsWritten(day.cached, time);
  if (day.cached.variations) return LastDrawnBy(day, started, time);
  return started == 0 ? Occurrence() : OccurrenceOf(day, started - 1);
}

inline Occurrence Agenda::FirstAfter(const RoutineDay& day, GameTime time) const {
  const size_t started = StartedAsWritten(day.cached, time);
  if (day.cached.variations) return FirstDrawnAfter(day, started, time);
  return started == day.cached.starts.size() ? Occurrence() : OccurrenceOf(day, started);
}

// In these two, only the entries of the minute on either side of `time` can have varied across it.

Occurrence Agenda::LastDrawnBy(const RoutineDay& day, size_t started, GameTime time) const {
  const std::span<const DayOffset> starts = day.cached.starts;
  size_t end = started;
  if (end < starts.size()) end = std::ranges::upper_bound(starts, starts[end]) - starts.begin();
  while (end > 0) {
    const Occurrence drawn = DrawnOccurrence(day, --end);
    if (drawn.entry && drawn.start <= time) return drawn;
  }
  return {};
}

Occurrence Agenda::FirstDrawnAfter(const RoutineDay& day, size_t started, GameTime time) const {
  const std::span<const DayOffset> starts = day.cached.starts;
  size_t next = started;
  if (next > 0) next = std::ranges::lower_bound(starts, starts[next - 1]) - starts.begin();
  for (; next < starts.size(); ++next) {
    const Occurrence drawn = DrawnOccurrence(day, next);
    if (drawn.entry && drawn.start > time) return drawn;
  }
  return {};
}

inline Agenda::RoutineDay Agenda::DayAt(GameTime midnight) const {
  const RoutineIndex routine =
      variants_.empty() ? usual_routine_ : RoutineOn(context_.world().calendar.DateOf(midnight));
  ScheduleCache::Day& cached = context_.cache().DayFor(context_.world(), routine, midnight);
  if (cached.midnight != midnight) FillCache(routine, midnight, cached);
  return {cached, routine};
}

// For a dozen entries a linear count is faster than a binary search.
inline size_t Agenda::StartedAsWritten(const ScheduleCache::Day& day, GameTime time) const {
  const GameDuration since = time - delay_ - day.midnight;
  return std::ranges::count_if(day.starts, [since](auto start) { return start <= since; });
}

inline Occurrence Agenda::OccurrenceOf(const RoutineDay& day, size_t entry) const {
  const ScheduleCache::Day& cached = day.cached;
  Occurrence occurrence{&cached, &cached.entries[entry], day.routine,
                        cached.midnight + cached.starts[entry] + delay_};
  if (context_.has_untils() && occurrence.entry->until != DayOffset::max()) {
    occurrence.until = cached.midnight + occurrence.entry->until + delay_;
  }
  return occurrence;
}

// Of entries that start together, the first whose chance holds wins. A start varies by whole
// seconds.
Occurrence Agenda::DrawnOccurrence(const RoutineDay& day, size_t entry) const {
  const ScheduleCache::Day& cached = day.cached;
  const std::vector<ScheduleCache::Variation>& variations = *cached.variations;
  const uint32_t seed = context_.roster()[npc_].seed();
  if (!variations[entry].chance.Holds(cached.date, seed)) return {};
  const DayOffset written = cached.starts[entry];
  for (size_t rival = entry; rival > 0 && cached.starts[rival - 1] == written; --rival) {
    if (variations[rival - 1].chance.Holds(cached.date, seed)) return {};
  }
  const auto& [chance, key, vary, earliest, latest] = variations[entry];
  const int64_t most = vary / std::chrono::seconds(1);
  const std::chrono::seconds by(key.With(seed).With(cached.date.number).Between(-most, most));
  Occurrence occurrence = OccurrenceOf(day, entry);
  occurrence.start += std::clamp<GameDuration>(written + by, earliest, latest) - written;
  return occurrence;
}

// Of entries that start together, the first that applies wins.
void Agenda::FillCache(RoutineIndex routine, GameTime midnight, ScheduleCache::Day& cached) const {
  const World& world = context_.world();
  const content::Routine& written = world.routines[routine];
  const content::Date date = world.calendar.DateOf(midnight);
  const GameDuration shift = written.shifts[date.season];
  const bool varies = std::ranges::any_of(written.entries, [](const content::Entry& entry) {
    return entry.vary > GameDuration(0) || !entry.when.chance.is_certain();
  });
  cached.midnight = midnight;
  cached.date = date;
  cached.starts.clear();
  cached.entries.clear();
  cached.entries.reserve(written.entries.size());
  cached.variations.reset();
  std::vector<ScheduleCache::Variation> variations;
  for (const content::Entry& entry : written.entries) {
    const DayOffset start = shift + entry.start;
    const bool is_tied = !cached.starts.empty() && cached.starts.back() == start;
    if (is_tied && (!varies || variations.back().chance.is_certain())) continue;
    if (!content::Allows(entry.seasons, date.season) ||
        !entry.when.HoldsButForChance(date, context_.flags().values())) {
      continue;
    }
    cached.starts.push_back(start);
    cached.entries.push_back({entry.plans,
                              Planner(context_, npc_).CommonPick({entry.plans, routine, date}),
                              entry.until ? DayOffset(shift + *entry.until) : DayOffset::max()});
    if (!varies) continue;
    const content::Draw key = content::Draw(world.seed).With(written.id).With(entry.start.count());
    variations.push_back({entry.when.chance, key, entry.vary});
  }
  if (!varies) return;
  LimitVariations(cached, variations);
  cached.variations = std::make_shared<const decltype(variations)>(std::move(variations));
}

}  // namespace belfry::sim
