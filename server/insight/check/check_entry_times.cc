#include "insight/check/check_entry_times.h"

#include <absl/strings/str_format.h>

#include <algorithm>

#include "insight/wording.h"

namespace belfry::insight {

void EntryTimesChecker::Try(sim::NpcIndex npc, const sim::Occurrence& occurrence,
                            const sim::Occurrence& next) {
  // Only the world as written has the variations.
  const sim::World& world = cases_.context().world();
  const auto index = &occurrence.written() - world.routines[occurrence.routine].entries.data();
  const content::Entry& entry = cases_.written().routines[occurrence.routine].entries[index];
  if (entry.until && !untils_.IsCleared(entry.source)) TryUntil(npc, entry, occurrence, next);
  if (entry.vary > base::GameDuration(0) && !variations_.IsCleared(entry.source)) {
    TryVariation(npc, entry, occurrence, next);
  }
}

void EntryTimesChecker::Report(Findings& findings) const {
  untils_.Report(kIgnoredUntil, findings);
  variations_.Report(kLimitedVariation, findings);
}

void EntryTimesChecker::TryUntil(sim::NpcIndex npc, const content::Entry& entry,
                                 const sim::Occurrence& occurrence, const sim::Occurrence& next) {
  if (occurrence.until <= next.start) return untils_.Clear(entry.source);
  const sim::World& world = cases_.context().world();
  const content::Source& other = next.written().source;
  const bool repeats_first = KeyOf(other) == KeyOf(entry.source);
  untils_.Note(
      entry.source,
      absl::StrFormat(
          R"(this "until" has no effect: it is %s after the start, and %s after %s; %s)",
          InWords(occurrence.until - occurrence.start),
          repeats_first ? "the entry repeats" : "the entry at " + InWords(world, other) + " starts",
          InWords(next.start - occurrence.start),
          repeats_first ? "it is when to leave the first time"
                        : "make it earlier, or that entry later"),
      cases_.ExampleOf(npc, next.start));
}

void EntryTimesChecker::TryVariation(sim::NpcIndex npc, const content::Entry& entry,
                                     const sim::Occurrence& occurrence,
                                     const sim::Occurrence& next) {
  const base::GameTime start = occurrence.start;
  const sim::Occurrence before =
      sim::Agenda(cases_.context(), npc).InForceAt(start - sim::kInstant);
  base::GameDuration earlier = std::min<base::GameDuration>(entry.vary, (start - before.start) / 2);
  if (before.until <= start) earlier = std::min(earlier, start - before.until);
  const base::GameDuration later = std::min<base::GameDuration>(
      entry.vary, (std::min(next.start, occurrence.until) - start) / 2);
  if (earlier == entry.vary && later == entry.vary) return variations_.Clear(entry.source);
  variations_.Note(
      entry.source,
      absl::StrFormat(
          R"("vary_minutes" asks for %s, but this entry can start only %s earlier and %s )"
          R"(later: a start stays within halfway to its neighbours and its "until", and )"
          R"(after the "until" before it)",
          InWords(entry.vary), InWords(earlier), InWords(later)),
      cases_.ExampleOf(npc, start));
}

}  // namespace belfry::insight
