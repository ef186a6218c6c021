#include "sim/schedule/agenda.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "sim/schedule/planner.h"

namespace belfry::sim {

using base::kDay;
using base::MidnightBefore;

namespace {

using DayOffset = ScheduleCache::Offset;
using DayEntries = std::span<const ScheduleCache::Entry>;

// The indices of the first entry that starts with this one, and of the first that starts later.
std::pair<size_t, size_t> TiesOf(DayEntries entries, size_t index) {
  const auto [first, last] =
      std::ranges::equal_range(entries, entries[index].start, {}, &ScheduleCache::Entry::start);
  return {first - entries.begin(), last - entries.begin()};
}

// A start never varies past halfway to its neighbour's, or to its own `until`, nor to before the
// `until` of the entry before. The days on either side are taken to be like this one.
void LimitVariations(DayEntries entries, std::vector<ScheduleCache::Variation>& variations) {
  for (size_t i = 0; i < variations.size(); ++i) {
    ScheduleCache::Variation& variation = variations[i];
    const DayOffset start = entries[i].start;
    variation.earliest = start - variation.vary;
    variation.latest = start + variation.vary;
    if (variation.vary == DayOffset(0)) continue;
    const auto keep_from = [&](DayOffset other) {
      const DayOffset halfway = start + (other - start) / 2;
      if (other < start) variation.earliest = std::max(variation.earliest, halfway + DayOffset(1));
      if (other > start) variation.latest = std::min(variation.latest, halfway);
    };
    const auto [first, last] = TiesOf(entries, i);
    const ScheduleCache::Entry& before = first == 0 ? entries.back() : entries[first - 1];
    const DayOffset back = first == 0 ? DayOffset(kDay) : DayOffset(0);
    keep_from(before.start - back);
    keep_from(last == entries.size() ? entries[0].start + DayOffset(kDay) : entries[last].start);
    if (entries[i].until != DayOffset::max()) keep_from(entries[i].until);
    if (const DayOffset left = before.until - back; left <= start) {
      variation.earliest = std::max(variation.earliest, left);
    }
  }
}

}  // namespace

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
  if (index < day.entries.size() && day.variations.empty() &&
      occurrence.entry->start + kDay >= context_.latest_start() &&
      day.entries[index].start < kDay + context_.earliest_start()) {
    return OccurrenceOf({day, occurrence.routine}, index);
  }
  return After(occurrence.start);
}

inline Occurrence Agenda::LastBy(const RoutineDay& day, GameTime time) const {
  const size_t started = StartedAsWritten(day.cached, time);
  if (!day.cached.variations.empty()) return LastDrawnBy(day, started, time);
  return started == 0 ? Occurrence() : OccurrenceOf(day, started - 1);
}

inline Occurrence Agenda::FirstAfter(const RoutineDay& day, GameTime time) const {
  const size_t started = StartedAsWritten(day.cached, time);
  if (!day.cached.variations.empty()) return FirstDrawnAfter(day, started, time);
  return started == day.cached.entries.size() ? Occurrence() : OccurrenceOf(day, started);
}

// In these two, only the entries of the minute on either side of `time` can have varied across it.

Occurrence Agenda::LastDrawnBy(const RoutineDay& day, size_t started, GameTime time) const {
  const DayEntries entries = day.cached.entries;
  size_t end = started < entries.size() ? TiesOf(entries, started).second : started;
  while (end > 0) {
    const Occurrence drawn = DrawnOccurrence(day, --end);
    if (drawn.entry && drawn.start <= time) return drawn;
  }
  return {};
}

Occurrence Agenda::FirstDrawnAfter(const RoutineDay& day, size_t started, GameTime time) const {
  const DayEntries entries = day.cached.entries;
  for (size_t next = started > 0 ? TiesOf(entries, started - 1).first : 0; next < entries.size();
       ++next) {
    const Occurrence drawn = DrawnOccurrence(day, next);
    if (drawn.entry && drawn.start > time) return drawn;
  }
  return {};
}

inline Agenda::RoutineDay Agenda::DayAt(GameTime midnight) const {
  const RoutineIndex routine =
      variants_.empty() ? usual_routine_ : RoutineOn(context_.world().calendar.DateOf(midnight));
  ScheduleCache::Day& cached = context_.cache().DayFor(context_.world(), routine, midnight);
  if (cached.midnight() != midnight) FillCache(routine, midnight, cached);
  return {cached, routine};
}

// For a dozen entries a linear count is faster than a binary search.
inline size_t Agenda::StartedAsWritten(const ScheduleCache::Day& day, GameTime time) const {
  const GameDuration since = time - delay_ - day.midnight();
  return std::ranges::count_if(day.entries, [since](auto& entry) { return entry.start <= since; });
}

inline Occurrence Agenda::OccurrenceOf(const RoutineDay& day, size_t entry) const {
  const ScheduleCache::Day& cached = day.cached;
  Occurrence occurrence{&cached, &cached.entries[entry], day.routine,
                        cached.midnight() + cached.entries[entry].start + delay_};
  if (occurrence.entry->until != DayOffset::max()) {
    occurrence.until = cached.midnight() + occurrence.entry->until + delay_;
  }
  return occurrence;
}

// Of entries that start together, the first whose chance holds wins. A start varies by whole
// seconds.
Occurrence Agenda::DrawnOccurrence(const RoutineDay& day, size_t entry) const {
  const ScheduleCache::Day& cached = day.cached;
  const std::span<const ScheduleCache::Variation> variations = cached.variations;
  const uint32_t seed = context_.roster()[npc_].seed();
  if (!variations[entry].chance.Holds(cached.date, seed)) return {};
  const DayOffset written = cached.entries[entry].start;
  for (size_t rival = entry; rival > 0 && cached.entries[rival - 1].start == written; --rival) {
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
  const GameDuration shift = written.ShiftIn(date.season);
  const bool varies = std::ranges::any_of(written.entries, [](const content::Entry& entry) {
    return entry.vary > GameDuration(0) || !entry.when->chance.is_certain();
  });
  const Planner planner(context_, npc_);
  std::vector<ScheduleCache::Entry> entries;
  entries.reserve(written.entries.size());
  std::vector<ScheduleCache::Variation> variations;
  for (const content::Entry& entry : written.entries) {
    const DayOffset start = shift + entry.start;
    const bool is_tied = !entries.empty() && entries.back().start == start;
    if (is_tied && (!varies || variations.back().chance.is_certain())) continue;
    if (!content::Allows(entry.seasons, date.season) ||
        !entry.when->HoldsButForChance(date, context_.flags().values())) {
      continue;
    }
    const Task task{.plans = entry.plans, .routine = routine, .date = date};
    entries.push_back({.common = planner.CommonPick(task),
                       .start = start,
                       .written = &entry,
                       .until = entry.until ? DayOffset(shift + *entry.until) : DayOffset::max(),
                       .marker = planner.CommonMarker(task)});
    if (!varies) continue;
    const content::Draw key = content::Draw(world.seed).With(written.id).With(entry.start.count());
    variations.push_back({entry.when->chance, key, entry.vary});
  }
  LimitVariations(entries, variations);
  cached = {date, entries, variations};
  context_.cache().ShareLists(routine, cached);
}

}  // namespace belfry::sim
