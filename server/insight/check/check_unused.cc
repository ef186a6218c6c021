#include <vector>

#include "base/spelling.h"
#include "insight/check/findings.h"

namespace belfry::insight {
namespace {

using base::Quoted;

// Which of a world's flags, markers and routines something in it refers to.
struct Mentions {
  explicit Mentions(const sim::World& world)
      : flags(world.flags.size()), markers(world.markers.size()), routines(world.routines.size()) {
    for (const content::Marker& marker : world.markers) Add(marker.when);
    for (const content::Closable& way : world.closables) Add(way.when);
    for (const content::Routine& routine : world.routines) Add(routine);
    for (const content::Character& npc : world.npcs) Add(npc);
    for (const content::Character& crowd : world.crowds) Add(crowd);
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

  void Add(const content::Routine& routine) {
    Add(routine.home);
    for (const content::Entry& entry : routine.entries) {
      Add(entry.when);
      for (const sim::Plan& plan : entry.plans) {
        Add(plan.when);
        for (const content::Place& place : plan.places) Add(place.marker);
      }
    }
  }

  void Add(const content::Character& character) {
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
};

}  // namespace

void CheckUnused(const sim::World& world, Findings& findings) {
  const Mentions mentions(world);
  for (size_t i = 0; i < world.flags.size(); ++i) {
    if (mentions.flags[i]) continue;
    findings.Add(kUnused, world.flag_sources[i],
                 R"(no "when" asks about flag )" + Quoted(world.flags[i]));
  }
  for (size_t i = 0; i < world.markers.size(); ++i) {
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
