#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <map>
#include <optional>
#include <ranges>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "base/spelling.h"
#include "content/model/limits.h"
#include "insight/check/findings.h"
#include "insight/forecast/seat_contention.h"
#include "sim/schedule/timetable.h"

namespace belfry::insight {
namespace {

// The most NPCs that are considered for one marker's seats. Only a crowd has more, and its members
// are alike.
constexpr size_t kMaxSeatCandidates = 5 * content::kMaxSeats;
constexpr size_t kMostNamed = 5;

// NPCs with identical timetables, so that only the first need be evaluated.
using NpcGroup = std::vector<sim::NpcIndex>;

std::vector<NpcGroup> GroupsOf(const std::vector<sim::NpcIndex>& npcs,
                               const CaseEnumerator& cases) {
  using Kind = std::tuple<const content::Traits*, sim::RoutineIndex,
                          std::optional<sim::MarkerIndex>, int64_t>;
  absl::flat_hash_map<Kind, size_t> positions;
  std::vector<NpcGroup> groups;
  for (const sim::NpcIndex npc : npcs) {
    if (cases.HasOwnDraws(npc)) {
      groups.push_back({npc});
      continue;
    }
    const sim::Person& person = cases.context().roster()[npc];
    const Kind kind(&person.traits(), person.routine(), person.home(), person.delay().count());
    const auto [position, is_new] = positions.try_emplace(kind, groups.size());
    if (is_new) groups.emplace_back();
    groups[position->second].push_back(npc);
  }
  return groups;
}

// The seats of which a plan takes one: those for some modes, at its marker or its alternatives.
struct SeatPool {
  content::Choices modes = 0;
  std::set<sim::MarkerIndex> markers;

  auto operator<=>(const SeatPool&) const = default;

  bool Includes(const SeatPool& other) const {
    return (other.modes & ~modes) == 0 && std::ranges::includes(markers, other.markers);
  }
};

size_t SizeOf(const SeatPool& pool, const sim::World& world) {
  size_t size = 0;
  for (const sim::MarkerIndex marker : pool.markers) {
    size += std::ranges::count_if(world.markers[marker].seats, [&](const content::Seat& seat) {
      return (seat.modes & pool.modes) != 0;
    });
  }
  return size;
}

// Unset unless the choice needs a seat wherever it leads, and may lead to `marker`.
std::optional<SeatPool> PoolOf(const sim::Choice& choice, sim::MarkerIndex marker,
                               const sim::World& world) {
  if (!choice.stop.seat) return std::nullopt;
  const sim::Mode mode = choice.plan->act->mode;
  SeatPool pool{.modes = content::Choices{1} << static_cast<int>(mode)};
  for (const content::Place& place : choice.plan->places) {
    const sim::MarkerIndex each = place.marker.value_or(choice.stop.spot.marker);
    if (!world.markers[each].FirstSeatFor(mode)) return std::nullopt;
    pool.markers.insert(each);
  }
  if (!pool.markers.contains(marker)) return std::nullopt;
  return pool;
}

// A sweep-line event: a group takes seats when it sets off for them, and frees them when it sets
// off elsewhere.
struct SeatEvent {
  base::GameTime time;
  bool takes = false;  // At equal times, freeing sorts before taking.
  const NpcGroup* group = nullptr;

  auto operator<=>(const SeatEvent&) const = default;
};

using EventsByPool = std::map<SeatPool, std::vector<SeatEvent>>;

EventsByPool SeatEventsOn(const sim::ScheduleContext& context, base::GameTime midnight,
                          sim::MarkerIndex marker, const std::vector<NpcGroup>& groups) {
  EventsByPool by_pool;
  for (const NpcGroup& group : groups) {
    const sim::Timetable timetable(context, group.front());
    for (base::GameTime time = midnight; time < midnight + base::kDay;) {
      const sim::Slot slot = timetable.SlotAt(time, sim::EntryLookup::kDue);
      if (const std::optional<SeatPool> pool = PoolOf(slot.first_choice, marker, context.world())) {
        std::vector<SeatEvent>& events = by_pool[*pool];
        events.push_back({time, true, &group});
        events.push_back({slot.next_set_off, false, &group});
      }
      time = slot.next_set_off;
    }
  }
  return by_pool;
}

// Each pool that is wanted, and then all of them as one, since they may share seats.
std::vector<SeatPool> PoolsToCount(const EventsByPool& by_pool) {
  std::vector<SeatPool> pools;
  SeatPool all;
  for (const auto& [pool, events] : by_pool) {
    pools.push_back(pool);
    all.modes |= pool.modes;
    all.markers.insert(pool.markers.begin(), pool.markers.end());
  }
  if (pools.size() > 1) pools.push_back(std::move(all));
  return pools;
}

// The events of those who can have no seat outside `pool`, in order.
std::vector<SeatEvent> EventsWithin(const SeatPool& pool, const EventsByPool& by_pool) {
  std::vector<SeatEvent> within;
  for (const auto& [other, events] : by_pool) {
    if (pool.Includes(other)) within.insert(within.end(), events.begin(), events.end());
  }
  std::ranges::sort(within);
  return within;
}

// The events up to the peak demand for seats, and that demand.
std::pair<std::span<const SeatEvent>, size_t> UpToThePeak(const std::vector<SeatEvent>& events,
                                                          const ClockFlags& flags) {
  std::pair<std::span<const SeatEvent>, size_t> peak;
  size_t count = 0;
  for (size_t i = 0; i + 1 < events.size(); ++i) {
    const size_t size = events[i].group->size();
    count = events[i].takes ? count + size : count - size;
    if (count > peak.second && flags.ArePossibleDuring(events[i].time, events[i + 1].time)) {
      peak = {std::span(events).first(i + 1), count};
    }
  }
  return peak;
}

std::string WhoWantsOneAfter(std::span<const SeatEvent> events, const sim::Roster& roster) {
  std::set<sim::NpcIndex> npcs;
  for (const SeatEvent& event : events) {
    for (const sim::NpcIndex npc : *event.group) {
      if (npcs.erase(npc) == 0) npcs.insert(npc);
    }
  }
  std::vector<std::string> ids;
  for (const sim::NpcIndex npc : npcs | std::views::take(kMostNamed))
    ids.push_back(roster.IdOf(npc));
  if (npcs.size() > ids.size()) ids.emplace_back("...");
  return absl::StrJoin(ids, ", ");
}

ScheduleInputs InputsOf(const std::vector<NpcGroup>& groups, const CaseEnumerator& cases) {
  ScheduleInputs inputs;
  absl::flat_hash_set<std::pair<const content::Traits*, sim::RoutineIndex>> seen;
  for (const NpcGroup& group : groups) {
    const sim::Person& person = cases.context().roster()[group.front()];
    if (seen.emplace(&person.traits(), person.routine()).second)
      inputs.Add(cases.InputsOf(group.front()));
  }
  return inputs;
}

// No fewer NPCs than this can fill the seats for any mode.
size_t FewestSeatsForAMode(const content::Marker& marker) {
  size_t fewest = marker.seats.size();
  for (int mode = 0; mode < static_cast<int>(sim::Mode::kPatrol); ++mode) {
    const size_t count = std::ranges::count_if(marker.seats, [&](const content::Seat& seat) {
      return seat.IsFor(static_cast<sim::Mode>(mode));
    });
    if (count > 0) fewest = std::min(fewest, count);
  }
  return fewest;
}

// `wanting` is a number of NPCs, in words.
std::string DescribeShortage(const SeatPool& pool, const std::string& wanting,
                             const sim::World& world) {
  const size_t seats = SizeOf(pool, world);
  const std::string markers =
      absl::StrJoin(pool.markers, ", ", [&](std::string* text, sim::MarkerIndex marker) {
        *text += base::Quoted(world.markers[marker].id);
      });
  const bool is_one = pool.markers.size() == 1;
  if (is_one && pool.modes == content::Seat().modes) {
    return absl::StrFormat("marker %s seats %d, but %s NPCs want to sit there at once", markers,
                           seats, wanting);
  }
  return absl::StrFormat("%s %s %s %d seat%s for %s, but %s NPCs want one at once",
                         is_one ? "marker" : "markers", markers, is_one ? "has" : "have", seats,
                         seats == 1 ? "" : "s", ModesInWords(pool.modes), wanting);
}

}  // namespace

std::string ModesInWords(content::Choices modes) {
  std::vector<std::string> names;
  for (size_t mode = 0; mode < std::size(content::kModeNames); ++mode) {
    if ((modes >> mode & 1) != 0) names.push_back(base::Quoted(content::kModeNames[mode]));
  }
  return absl::StrJoin(names, " or ");
}

sim::MarkerSet CheckSeats(CaseEnumerator& cases, Findings& findings) {
  const sim::ScheduleContext& context = cases.context();
  const sim::World& world = context.world();
  const auto candidates = SeatCandidatesOf(context, kMaxSeatCandidates);
  absl::flat_hash_map<sim::MarkerIndex, std::vector<NpcGroup>> groups;
  CaseEnumerator::IndicesByInputs markers;
  for (const auto& [marker, npcs] : candidates) {
    if (npcs.size() <= FewestSeatsForAMode(world.markers[marker])) continue;
    groups[marker] = GroupsOf(npcs, cases);
    markers[InputsOf(groups[marker], cases)].push_back(marker);
  }
  for (auto& [inputs, alike] : markers) std::ranges::sort(alike);

  sim::MarkerSet overbooked;
  cases.Run(markers, [&](sim::MarkerIndex marker, base::GameTime midnight) {
    if (overbooked.contains(marker)) return;
    const EventsByPool by_pool = SeatEventsOn(context, midnight, marker, groups.at(marker));
    for (const SeatPool& pool : PoolsToCount(by_pool)) {
      const std::vector<SeatEvent> events = EventsWithin(pool, by_pool);
      const auto [until_peak, count] = UpToThePeak(events, cases.clock_flags());
      if (count <= SizeOf(pool, world)) continue;
      overbooked.insert(pool.markers.begin(), pool.markers.end());
      const bool is_sample = candidates.at(marker).size() == kMaxSeatCandidates;
      return findings.Add(
          kOverbooked, world.markers[marker].source,
          absl::StrCat(
              DescribeShortage(pool, absl::StrCat(is_sample ? "at least " : "", count), world),
              " (", WhoWantsOneAfter(until_peak, context.roster()), ")"),
          cases.ExampleOf(until_peak.back().group->back(), until_peak.back().time));
    }
  });
  return overbooked;
}

}  // namespace belfry::insight
