#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <absl/functional/function_ref.h>

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "nav/router.h"
#include "sim/schedule/closure_cache.h"
#include "sim/schedule/schedule_cache.h"
#include "sim/state/roster.h"

namespace belfry::sim {

// Whether two routines have the same v1::Habits.
bool HaveSameHabits(const content::Routine& a, const content::Routine& b);

// An NPC's own home, or else that of `routine`, or else that of its usual routine.
MarkerIndex HomeOf(const World& world, const Person& npc, RoutineIndex routine);

// The replacement for a marker that has left the content: a new one on its point, as after a
// rename, or else the nearest. Unset if the point's space has none.
std::optional<MarkerIndex> ReplacementMarkerFor(
    const Point& point, const World& world,
    absl::FunctionRef<bool(const std::string& marker_id)> is_new);

// The inputs of all timetables: the content, and the flags, animals and NPCs that the game has set.
// Copies share the content and the route cache, so keep them on one thread.
class ScheduleContext {
 public:
  explicit ScheduleContext(std::shared_ptr<const World> world, const Directions& directions = {});
  ScheduleContext(std::shared_ptr<nav::Router> router, const Directions& directions);

  // The same as `whole`, with only these NPCs, numbered in this order.
  ScheduleContext(const ScheduleContext& whole, std::span<const NpcIndex> npcs);

  // Changes to the router's world, and leaves the roster as it is.
  void ChangeWorld(std::shared_ptr<nav::Router> router, const Directions& directions);

  const World& world() const { return *world_; }
  const std::shared_ptr<const World>& shared_world() const { return world_; }
  nav::Router& router() const { return *router_; }
  ScheduleCache& cache() const { return cache_; }
  const Roster& roster() const { return roster_; }
  Roster& roster() { return roster_; }

  bool IsOn(FlagIndex flag) const { return flags_[flag]; }
  void SetFlag(FlagIndex flag, bool on);
  bool Holds(const content::Condition& when, const content::Date& date) const {
    return when.Holds(date, flags_);
  }

  bool has_closables() const { return closures_.has_closables(); }

  // The ways that are closed at `time`: they follow the flags, and the date that the clock shows.
  Closure ClosureAt(GameTime time) const {
    return has_closables() ? closures_.At({*world_, flags_, *router_}, time) : kAllOpen;
  }

  // A midnight after `time`, before which no way opens or closes unless a flag changes.
  GameTime NextWayChange(GameTime time) const {
    if (!closures_.follows_calendar()) return kNever;
    return closures_.NextChange({*world_, flags_, *router_}, time);
  }
  bool WaysChangeAt(GameTime time) const {
    return closures_.follows_calendar() && ClosureAt(time) != ClosureAt(time - kInstant);
  }

  const std::vector<std::string>& AnimalsAt(MarkerIndex marker) const;
  // Unset restores the content's animals.
  void SetAnimals(MarkerIndex marker, std::optional<std::vector<std::string>> animals);

  // Whether any routine's `with` names this NPC.
  bool IsPartner(const std::string& npc_id) const { return partners_.contains(npc_id); }

  // No entry starts outside these times from its day's midnight.
  GameDuration earliest_start() const { return earliest_start_; }
  GameDuration latest_start() const { return latest_start_; }

 private:
  void IndexRoutine(const content::Routine& routine);

  std::shared_ptr<const World> world_;
  std::shared_ptr<nav::Router> router_;
  mutable ScheduleCache cache_;
  Roster roster_;
  mutable ClosureCache closures_;
  std::vector<bool> flags_;
  absl::flat_hash_map<MarkerIndex, std::vector<std::string>> animals_;
  absl::flat_hash_set<std::string> partners_;
  GameDuration earliest_start_{};
  GameDuration latest_start_{};
};

}  // namespace belfry::sim
