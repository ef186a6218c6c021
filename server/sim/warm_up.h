#pragma once

#include <functional>
#include <memory>
#include <span>

#include "sim/simulation.h"

// Finding routes ahead of a change that makes every NPC decide at once, so that the change itself
// finds them in the router's cache. None of this changes a result.
namespace belfry::sim {

// Each call does about a millisecond of searching, and returns whether any is left. It is empty if
// there is nothing to do, and must not outlive the simulation.
using WarmUp = std::function<bool()>;

// The routes between spots, which stay valid while time passes.
WarmUp WarmUpTimetables(const Simulation& simulation, GameTime new_time);
WarmUp WarmUpTimetables(const Simulation& simulation, std::span<const FlagChange> changes);
WarmUp WarmUpTimetables(const Simulation& simulation, std::shared_ptr<nav::Router> reloaded,
                        const Directions& directions);

// The routes from where each walker is. They are of use only if no time passes until the change,
// and stay in the cache for as long as the WarmUp lives. The reloaded world must be one that
// CanBarWays.
WarmUp WarmUpWalks(const Simulation& simulation, std::span<const FlagChange> changes);
WarmUp WarmUpWalks(const Simulation& simulation, std::shared_ptr<nav::Router> reloaded,
                   const Directions& directions);

}  // namespace belfry::sim
