#include <absl/strings/str_format.h>

#include <algorithm>
#include <vector>

#include "base/spelling.h"
#include "content/model/leaders.h"
#include "insight/check/findings.h"

namespace belfry::insight {
namespace {

using base::Quoted;

content::Choices BitOfMode(sim::Mode mode) { return content::Choices{1} << static_cast<int>(mode); }

// Which of a world's flags, markers and routines something in it refers to.
struct Mentions {
  explicit Mentions(const sim::World& world)
      : flags(world.flags.size()),
        markers(world.markers.size()),
        routines(world.routines.size()),
        modes(world.markers.size()),
        modes_at_home(world.routines.size()) {
    for (const content::Marker& marker : world.markers) Add(marker.when);
    for (const content::Closable& way : world.closables) Add(way.when);
    for (const content::FlagSchedule& schedule : world.flag_schedules) {
      Add(schedule.when);
      flags[schedule.flag] = true;
    }
    for (const sim::FlagIndex flag : world.public_flags) flags[flag] = true;
    for (size_t i = 0; i < world.routines.size(); ++i) Add(world.routines[i], modes_at_home[i]);
    for (const content::Character& npc : world.npcs) Add(npc, world);
    for (const content::Character& crowd : world.crowds) Add(crowd, world);
    // A marker at which roads meet, or a road meets a level, is of use to those who pass it.
    std::vector<bool> has_road(markers.size());
    for (const content::Road& road : world.roads) {
      for (const sim::MarkerIndex end : {road.from, road.to}) {
        if (has_road[end] || world.markers[end].triangle != ground::kNoTriangle)
          markers[end] = true;
        has_road[end] = true;
      }
    }
  }

  void Add(const content::Condition& when) {
    for (const sim::FlagIndex flag : when.flags) flags[flag] = true;
    for (const sim::FlagIndex flag : when.not_flags) flags[flag] = true;
  }

  void Add(const std::optional<sim::MarkerIndex>& marker) {
    if (marker) markers[*marker] = true;
  }

  void Add(const content::Routine& routine, content::Choices& at_home) {
    at_home = BitOfMode(sim::Mode::kHome);  // For when every plan fails.
    Add(routine.home);
    for (const content::Entry& entry : routine.entries) {
      Add(entry.when);
      for (const sim::Plan& plan : entry.plans) {
        Add(plan.when);
        for (const content::Place& place : plan.places) {
          Add(place.marker);
          (place.marker ? modes[*place.marker] : at_home) |= BitOfMode(plan.act->mode);
        }
      }
    }
  }

  void AddModesAtHomes(const content::Character& npc, const sim::World& world) {
    content::Choices at_home = 0;
    std::vector<sim::MarkerIndex> of_routines;
    for (const sim::RoutineIndex routine : content::RoutinesOf(npc)) {
      at_home |= modes_at_home[routine];
      if (const auto home = world.routines[routine].home) of_routines.push_back(*home);
    }
    std::vector<sim::MarkerIndex> own =
        npc.crowd ? npc.crowd->homes : std::vector<sim::MarkerIndex>();
    if (npc.home) own.push_back(*npc.home);
    for (const sim::MarkerIndex home : own.empty() ? of_routines : own) modes[home] |= at_home;
  }

  void Add(const content::Character& character, const sim::World& world) {
    AddModesAtHomes(character, world);
    for (const content::Variant& variant : character.traits->variants) {
      Add(variant.when);
      routines[variant.routine] = true;
    }
    if (character.crowd == nullptr) {
      Add(character.home);
      routines[character.routine] = true;
      return;
    }
    for (const sim::MarkerIndex home : character.crowd->homes) markers[home] = true;
    for (const sim::RoutineIndex routine : character.crowd->routines) routines[routine] = true;
  }

  std::vector<bool> flags;
  std::vector<bool> markers;
  std::vector<bool> routines;
  std::vector<content::Choices> modes;          // By marker: those of the plans that lead there.
  std::vector<content::Choices> modes_at_home;  // By routine.
};

// A seat with no `for` may be only scenery, unless it is in a queue.
void CheckUnusedSeats(const content::Marker& marker, content::Choices used, Findings& findings) {
  const auto unused = std::ranges::find_if(marker.seats, [&](const content::Seat& seat) {
    return (seat.modes & used) == 0 && (marker.queue || seat.modes != content::Seat().modes);
  });
  if (unused == marker.seats.end()) return;
  findings.Add(
      kUnused, marker.source,
      absl::StrFormat(R"(%s marker %s is for %s, but no plan there has such a mode%s)",
                      marker.queue ? "the queue at" : "a seat of", Quoted(marker.id),
                      ModesInWords(unused->modes),
                      used == 0 ? "" : "; add " + ModesInWords(used) + R"( to its "for")"));
}

}  // namespace

void CheckUnused(const sim::World& world, Findings& findings) {
  const Mentions mentions(world);
  for (size_t i = 0; i < world.flags.size(); ++i) {
    if (mentions.flags[i]) continue;
    findings.Add(kUnused, world.flag_sources[i],
                 R"(no "when" asks about flag )" + Quoted(world.flags[i]));
  }
  for (size_t i = 0; i < world.markers.size(); ++i) {
    if (mentions.markers[i]) CheckUnusedSeats(world.markers[i], mentions.modes[i], findings);
    if (mentions.markers[i] || world.markers[i].generated) continue;
    findings.Add(
        kUnused, world.markers[i].source,
        "nobody lives at marker " + Quoted(world.markers[i].id) + ", goes there or passes it");
  }
  for (size_t i = 0; i < world.routines.size(); ++i) {
    if (mentions.routines[i]) continue;
    findings.Add(kUnused, world.routines[i].source,
                 "no npc or crowd has routine " + Quoted(world.routines[i].id));
  }
}

}  // namespace belfry::insight
