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
#include "sim/schedule/content_index.h"
#include "sim/schedule/flags.h"
#include "sim/schedule/pick_cache.h"
#include "sim/schedule/schedule_cache.h"
#include "sim/spots/wander_area.h"
#include "sim/state/roster.h"

namespace belfry::sim {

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

  // The same as `whole`, with only these NPCs, numbered in this order.
  ScheduleContext(const ScheduleContext& whole, std::span<const NpcIndex> npcs);

  // A copy with empty caches, at a cost that does not follow the number of NPCs.
  ScheduleContext WithoutCaches() const;

  // Leaves the roster as it is. Without a `router` it keeps its own, for a world with the same map.
  void ChangeWorld(std::shared_ptr<const World> world, std::shared_ptr<ContentIndex> index,
                   std::shared_ptr<nav::Router> router, const Directions& directions);

  const World& world() const { return *world_; }
  const std::shared_ptr<const World>& shared_world() const { return world_; }
  nav::Router& router() const { return *router_; }
  ScheduleCache& cache() const { return cache_; }
  PickCache& picks() const { return picks_; }
  const Roster& roster() const { return *roster_; }
  Roster& mutable_roster();  // It may invalidate references to the roster.

  // It changes whenever any timetable may.
  uint32_t revision() const { return revision_ + roster_->revision(); }

  const Flags& flags() const { return flags_; }
  bool IsOn(FlagIndex flag) const { return flags_.values()[flag]; }
  bool IsOverridden(FlagIndex flag) const { return flags_.IsOverridden(flag); }
  GameTime NextFlagChange() const { return flags_.next_change(); }

  // These return the flags that have toggled. A new context is at d1 00:00.
  std::vector<FlagIndex> ChangeFlags(std::span<const FlagChange> changes);
  std::vector<FlagIndex> SetClock(GameTime time);

  const DependencyIndex& dependencies() const { return index_->dependencies; }
  bool MayFollowClockFlags(const Person& npc) const {
    return index_->MayFollowClockFlags(*world_, npc);
  }

  // For the `when` of a marker or a way, whose chance is the same for everyone.
  bool Holds(const content::Condition& when, const content::Date& date) const {
    return when.Holds(date, flags_.values());
  }

  // For that of a variant, an entry or a plan.
  bool HoldsFor(NpcIndex npc, const Shared<content::Condition>& when,
                const content::Date& date) const {
    return when.empty() || HoldsFor(npc, *when, date);
  }
  bool HoldsFor(NpcIndex npc, const content::Condition& when, const content::Date& date) const {
    return when.Holds(date, flags_.values(), roster()[npc].seed());
  }

  bool has_closables() const { return closures_.has_closables(); }

  // The ways that are closed at `time`: they follow the flags, and the date that the clock shows.
  Closure ClosureAt(GameTime time) const {
    return has_closables() ? closures_.At({*world_, flags_.values(), *router_}, time) : kAllOpen;
  }

  // A midnight after `time`, before which no way opens or closes unless a flag changes.
  GameTime NextWayChange(GameTime time) const {
    if (!closures_.follows_calendar()) return kNever;
    return closures_.NextChange({*world_, flags_.values(), *router_}, time);
  }
  bool WaysChangeAt(GameTime time) const {
    return closures_.follows_calendar() && ClosureAt(time) != ClosureAt(time - kInstant);
  }

  const std::vector<std::string>& AnimalsAt(MarkerIndex marker) const;
  // Unset restores the content's animals.
  void SetAnimals(MarkerIndex marker, std::optional<std::vector<std::string>> animals);

  // Unset if there is no such NPC, or if it is the follower itself.
  std::optional<NpcIndex> LeaderOf(NpcIndex follower, const Act& act) const;

  WanderArea WanderAreaAt(MarkerIndex marker, const content::Place& place) const {
    return index_->wander_areas.At(*world_, marker, place);
  }

  bool has_untils() const { return index_->has_untils; }
  bool has_hops() const { return index_->has_hops; }
  bool has_followers() const { return index_->has_followers; }
  bool has_seats_for_homes() const { return index_->has_seats_for_homes; }

  // No entry starts outside these times from its day's midnight.
  GameDuration earliest_start() const { return index_->earliest_start; }
  GameDuration latest_start() const { return index_->latest_start; }

 private:
  // A cached result of LeaderOf. An Act's address may be reused, so the key is a hash of the
  // two ids.
  struct KnownLeader {
    content::Draw ids;
    std::optional<NpcIndex> npc;
    uint64_t validity = 0;  // The seed of `npc` or, if there was none, the roster's revision.
  };

  std::vector<FlagIndex> ClearCachesFor(std::vector<FlagIndex> toggled);

  std::shared_ptr<const World> world_;
  std::shared_ptr<nav::Router> router_;
  mutable ScheduleCache cache_;
  mutable PickCache picks_;
  uint32_t revision_ = 0;
  std::shared_ptr<Roster> roster_ = std::make_shared<Roster>();  // Copied on write.
  mutable ClosureCache closures_;
  Flags flags_;
  absl::flat_hash_map<MarkerIndex, std::vector<std::string>> animals_;
  std::shared_ptr<ContentIndex> index_;
  mutable absl::flat_hash_map<NpcIndex, KnownLeader> leaders_;
};

}  // namespace belfry::sim
