#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "content/model/world_diff.h"
#include "sim/behaviour/dependents.h"
#include "sim/reload/marker_map.h"

// The part of a reload whose cost follows the size of the world. It changes no simulation, so it
// can be done on another thread.
namespace belfry::sim {

// All that follows from the two worlds alone.
struct ContentEdit {
  ContentEdit(std::shared_ptr<const World> running, std::shared_ptr<const World> edited);

  std::shared_ptr<const World> before;
  std::shared_ptr<const World> after;
  content::WorldDiff diff;
  std::shared_ptr<ContentIndex> index;

  // These two are set only if the map has changed.
  std::shared_ptr<nav::Router> router;
  std::optional<MarkerMap> markers;
};

// What an edit does to one roster. It serves for one reload.
struct ReloadPlan {
  // `lasting` are the present directions in the new world's indices, with every order and raid.
  ReloadPlan(std::shared_ptr<const ContentEdit> edit, const Roster& roster, Directions lasting);

  std::shared_ptr<const ContentEdit> content;
  Directions directions;

  // What each NPC that stays becomes, by index.
  std::vector<Person> people;
  Roster::Newcomers newcomers;

  // In order of id.
  std::vector<NpcIndex> removed;
  std::vector<RosterEntry> added;

  ChangedInputs inputs;  // In the old world's indices. They say all only if the diff is local.

  // If it is set, an edit that is not local asks it whether an NPC looks different to watchers for
  // a reason that the simulation does not know.
  std::function<bool(const NpcView& after)> looks_different;

 private:
  std::optional<RosterEntry> CounterpartOf(const Roster& roster, NpcIndex npc) const;
  void FindAdded(const Roster& roster);
};

}  // namespace belfry::sim
