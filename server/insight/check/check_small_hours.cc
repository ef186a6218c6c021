#include <absl/strings/str_format.h>

#include <algorithm>
#include <chrono>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "insight/check/findings.h"

namespace belfry::insight {
namespace {

using EntryList = std::vector<const content::Entry*>;

constexpr std::chrono::hours kEveningStart{17};
constexpr std::chrono::hours kSmallHoursEnd{5};

bool DependsOnDay(const content::Condition& when) {
  return when.seasons != 0 || when.weekdays != 0 || !when.days.empty();
}

bool DependsOnDay(const sim::World& world, const content::Entry& entry) {
  const auto place_depends = [&](const content::Place& place) {
    return place.marker && DependsOnDay(world.markers[*place.marker].when);
  };
  const auto plan_depends = [&](const content::Plan& plan) {
    return DependsOnDay(plan.when) || std::ranges::any_of(plan.places, place_depends);
  };
  return entry.seasons != 0 || DependsOnDay(entry.when) ||
         std::ranges::any_of(entry.plans, plan_depends);
}

// Those that an NPC has on some days and not on others.
std::set<content::RoutineIndex> RoutinesChosenByDay(const sim::World& world) {
  std::set<content::RoutineIndex> routines;
  const auto add = [&](const content::Character& npc) {
    const std::vector<content::Variant>& variants = npc.traits->variants;
    if (std::ranges::none_of(variants, [](const auto& each) { return DependsOnDay(each.when); })) {
      return;
    }
    for (const content::Variant& variant : variants) routines.insert(variant.routine);
    if (npc.crowd) {
      routines.insert(npc.crowd->routines.begin(), npc.crowd->routines.end());
    } else {
      routines.insert(npc.routine);
    }
  };
  std::ranges::for_each(world.npcs, add);
  std::ranges::for_each(world.crowds, add);
  return routines;
}

// Whether `night` names a day that `evening` does not, as Saturday's 00:30 after Friday's 22:00.
bool NamesAnotherDay(const content::Condition& evening, const content::Condition& night) {
  return (evening.weekdays != 0 && (night.weekdays & ~evening.weekdays) != 0) ||
         (!evening.days.empty() && !std::ranges::includes(evening.days, night.days));
}

// The entries in the small hours that end `written`, if it is in order up to an evening before
// them.
EntryList SmallHoursAtEnd(const EntryList& written) {
  const auto night = std::ranges::is_sorted_until(written, {}, &content::Entry::start);
  if (night == written.end()) return {};
  const content::Entry& evening = **std::prev(night);
  const auto is_small = [](const content::Entry* entry) { return entry->start < kSmallHoursEnd; };
  if (evening.start < kEveningStart || !std::all_of(night, written.end(), is_small)) return {};
  EntryList entries(night, written.end());
  std::erase_if(entries,
                [&](const auto* entry) { return NamesAnotherDay(evening.when, entry->when); });
  return entries;
}

// Looks at the routine as a whole, and at each set of entries with the same conditions, since those
// are often written together.
std::set<const content::Entry*> SmallHoursAfterEvenings(const content::Routine& routine) {
  EntryList written;
  std::set<SourceKey> seen;  // An entry that repeats is written where it first starts.
  for (const content::Entry& entry : routine.entries) {
    if (seen.insert(KeyOf(entry.source)).second) written.push_back(&entry);
  }
  std::ranges::sort(written, {}, [](const content::Entry* entry) {
    return std::pair(entry->source.line, entry->source.column);
  });
  const EntryList of_all = SmallHoursAtEnd(written);
  std::set<const content::Entry*> found(of_all.begin(), of_all.end());
  std::map<std::pair<content::Choices, content::Condition>, EntryList> alike;
  for (const content::Entry* entry : written) alike[{entry->seasons, entry->when}].push_back(entry);
  for (const auto& [conditions, entries] : alike) {
    for (const content::Entry* entry : SmallHoursAtEnd(entries)) found.insert(entry);
  }
  return found;
}

}  // namespace

void CheckSmallHours(const sim::World& world, Findings& findings) {
  const std::set<content::RoutineIndex> chosen_by_day = RoutinesChosenByDay(world);
  for (content::RoutineIndex routine = 0; routine < world.routines.size(); ++routine) {
    const std::set<const content::Entry*> night = SmallHoursAfterEvenings(world.routines[routine]);
    // Entries that start together must move together, or the one left would win over the other.
    std::set<base::GameDuration> starts;
    for (const content::Entry* entry : night) {
      if (chosen_by_day.contains(routine) || DependsOnDay(world, *entry)) {
        starts.insert(entry->start);
      }
    }
    for (const content::Entry* entry : night) {
      if (!starts.contains(entry->start)) continue;
      const std::chrono::hh_mm_ss at(entry->start);
      findings.Add(kSmallHours, entry->source,
                   absl::StrFormat(R"(this entry is written after an evening's, but starts early )"
                                   R"(on the same day, before that evening; for the night after )"
                                   R"(it, write "%d:%02d", or else list this entry first)",
                                   at.hours().count() + 24, at.minutes().count()));
    }
  }
}

}  // namespace belfry::insight
