#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <ranges>
#include <set>
#include <tuple>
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
                               const sim::ScheduleContext& context) {
  using Kind = std::tuple<const content::Traits*, sim::RoutineIndex,
                          std::optional<sim::MarkerIndex>, int64_t>;
  absl::flat_hash_map<Kind, size_t> positions;
  std::vector<NpcGroup> groups;
  for (const sim::NpcIndex npc : npcs) {
    const sim::Person& person = context.roster()[npc];
    const Kind kind(&person.traits(), person.routine(), person.home(), person.delay().count());
    const auto [position, is_new] = positions.try_emplace(kind, groups.size());
    if (is_new) groups.emplace_back();
    groups[position->second].push_back(npc);
  }
  return groups;
}

// A sweep-line event: a group takes seats when it sets off for them, and frees them when it sets
// off elsewhere.
struct SeatEvent {
  base::GameTime time;
  bool takes = false;  // At equal times, freeing sorts before taking.
  const NpcGroup* group = nullptr;

  auto operator<=>(const SeatEvent&) const = default;
};

std::vector<SeatEvent> SeatEventsOn(const sim::ScheduleContext& context, base::GameTime midnight,
                                    sim::MarkerIndex marker, const std::vector<NpcGroup>& groups) {
  std::vector<SeatEvent> events;
  for (const NpcGroup& group : groups) {
    const sim::Timetable timetable(context, group.front());
    for (base::GameTime time = midnight; time < midnight + base::kDay;) {
      const sim::Slot slot = timetable.SlotAt(time, sim::EntryLookup::kDue);
      if (const sim::Stop& stop = slot.first_choice.stop; stop.seat && stop.spot.marker == marker) {
        events.push_back({time, true, &group});
        events.push_back({slot.next_set_off, false, &group});
      }
      time = slot.next_set_off;
    }
  }
  std::ranges::sort(events);
  return events;
}

// The events up to the peak demand for seats, and that demand.
std::pair<std::span<const SeatEvent>, size_t> UpToThePeak(const std::vector<SeatEvent>& events) {
  std::pair<std::span<const SeatEvent>, size_t> peak;
  size_t count = 0;
  for (size_t i = 0; i < events.size(); ++i) {
    const size_t size = events[i].group->size();
    count = events[i].takes ? count + size : count - size;
    if (count > peak.second) peak = {std::span(events).first(i + 1), count};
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

}  // namespace

sim::MarkerSet CheckSeats(CaseEnumerator& cases, Findings& findings) {
  const sim::ScheduleContext& context = cases.context();
  const auto candidates = SeatCandidatesOf(context, kMaxSeatCandidates);
  absl::flat_hash_map<sim::MarkerIndex, std::vector<NpcGroup>> groups;
  CaseEnumerator::IndicesByInputs markers;
  for (const auto& [marker, npcs] : candidates) {
    if (npcs.size() <= context.world().markers[marker].seats.size()) continue;
    groups[marker] = GroupsOf(npcs, context);
    markers[InputsOf(groups[marker], cases)].push_back(marker);
  }

  sim::MarkerSet overbooked;
  cases.Run(markers, [&](sim::MarkerIndex index, base::GameTime midnight) {
    if (overbooked.contains(index)) return;
    const content::Marker& marker = context.world().markers[index];
    const std::vector<SeatEvent> events = SeatEventsOn(context, midnight, index, groups.at(index));
    const auto [until_peak, count] = UpToThePeak(events);
    if (count <= marker.seats.size()) return;
    overbooked.insert(index);
    findings.Add(
        kOverbooked, marker.source,
        absl::StrFormat("marker %s seats %d, but %s%d NPCs want to sit there at once (%s)",
                        base::Quoted(marker.id), marker.seats.size(),
                        candidates.at(index).size() == kMaxSeatCandidates ? "at least " : "", count,
                        WhoWantsOneAfter(until_peak, context.roster())),
        {until_peak.back().group->back(), until_peak.back().time, cases.flags_on()});
  });
  return overbooked;
}

}  // namespace belfry::insight
