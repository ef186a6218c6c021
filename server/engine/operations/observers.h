#pragma once

#include <functional>

#include "engine/commands/direction_table.h"
#include "engine/leases/control_leases.h"
#include "engine/leases/talk_locks.h"
#include "engine/persistence/saver.h"
#include "engine/scenes/scene_watchers.h"
#include "watch/event_log.h"
#include "watch/public_flags.h"
#include "watch/watchers.h"

namespace belfry::engine {

// The parts of the engine that must hear of what happens in the simulation.
struct Observers {
  // Runs a reaction, now or later.
  using Scheduler = std::function<void(std::function<void()> reaction)>;

  // Those of the live simulation.
  sim::Listeners ListenersOf(const sim::Simulation& live) const;

  // All but `transition` and `notice`, for the live simulation or a copy. They write to `log` at
  // once, and give all else that they do to `schedule`.
  sim::Listeners RareListenersOf(const sim::Simulation& simulation, watch::EventLog& log,
                                 const Scheduler& schedule) const;

  // The talks that a transition ends have their events just before its own.
  void LogEndedTalks(const sim::Transition& transition, watch::EventLog& log) const;
  void TellLeasesAndSaver(const sim::Transition& transition) const;

  DirectionTable& directions;
  TalkLocks& talk_locks;
  ControlLeases& control_leases;
  Saver& saver;
  watch::EventLog& events;
  watch::PublicFlags& public_flags;
  watch::Watchers& watchers;
  SceneWatchers& scene_watchers;
};

}  // namespace belfry::engine
