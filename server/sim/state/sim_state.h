#pragma once

#include <absl/container/flat_hash_map.h>

#include <array>
#include <vector>

#include "sim/state/drivers.h"
#include "sim/state/follow_table.h"
#include "sim/state/listeners.h"
#include "sim/state/partner_tracker.h"
#include "sim/state/retained_acts.h"
#include "sim/state/returns.h"
#include "sim/state/saved_place.h"
#include "sim/state/seats.h"
#include "sim/state/slot_cache.h"
#include "sim/state/timing_wheel.h"

namespace belfry::sim {

// All the data of a simulation. The rules are the free functions of behaviour/, and the methods
// here only keep the parts consistent with each other.
struct SimState {
  // Has an empty record for each NPC of the roster. No event may be scheduled before `time`.
  SimState(ScheduleContext schedules, GameTime time);

  const World& world() const { return context.world(); }
  const Roster& roster() const { return context.roster(); }
  NpcView ViewOf(NpcIndex index) const { return {context, overrides, index, npcs[index], now}; }
  Closure closure() const { return context.ClosureAt(now); }
  bool MayWaysBeClosed() const {  // Now, or on a later day with these flags.
    return closure() != kAllOpen || context.NextWayChange(now) != kNever;
  }
  size_t& CountIn(State state) { return state_counts[static_cast<size_t>(state)]; }
  size_t CountIn(State state) const { return state_counts[static_cast<size_t>(state)]; }
  Facing FacingOf(NpcIndex index) const;

  // Null unless the NPC follows.
  const Following* FollowingOf(NpcIndex index) const {
    return npcs[index].depends_on_leader ? follows.Find(index) : nullptr;
  }

  // The `until` of the entry that the NPC last took up, or else never.
  GameTime UntilOf(NpcIndex index) const {
    return npcs[index].has_until ? untils.at(index) : kNever;
  }
  bool SetUntil(NpcIndex index, GameTime until);  // Returns whether that is a change.

  // Whether an order or a raid may concern the NPC before its next transition. If not, that is
  // cached in Npc::undirected, which a new order or raid must clear.
  bool MayBeDirected(NpcIndex index) {
    Npc& npc = npcs[index];
    if (npc.driver != Driver::kTimetable) return true;
    if (npc.undirected || drivers.empty()) return false;
    npc.undirected = !drivers.MayConcern(ViewOf(index));
    return !npc.undirected;
  }

  // See Listeners for these two.
  void Touch(NpcIndex index) const {
    if (listeners.touch) listeners.touch(index);
  }
  void Pause() const {
    if (listeners.pause) listeners.pause();
  }

  // Makes a transition of the state machine, and tells the listeners.
  void EnterState(NpcIndex index, State state, Cause cause);

  // Lets the queue that the NPC is in move up, which its talk may have prevented.
  void ReviewQueueOf(NpcIndex index);

  // These add to `companions_to_review`: those who depend on the NPC, and those whom it follows at
  // any remove.
  void ReviewDependentsOf(NpcIndex index);
  void ReviewLeadersOf(NpcIndex index);

  // Tells the listeners of a change that is no transition.
  void Notify(NpcIndex index, Notice notice) const;

  // Notifies each NPC that has gained or lost this one as a partner.
  void UpdatePartners(NpcIndex index);

  void Assign(NpcIndex index, const Assignment& assignment);

  // Of an order or a raid. Returns the NPCs that it applied to.
  std::vector<NpcIndex> RemoveDriver(Serial serial) {
    return drivers.Remove(serial, roster(), [this] { Pause(); });
  }

  // Replaces the NPC's one pending event. With kNever it has none.
  void Schedule(NpcIndex index, GameTime time);

  // The same, but sooner if before `time` an order or a raid may take the NPC over, ways may
  // change, or it must leave a walk with its leader.
  void ScheduleBy(NpcIndex index, GameTime time);

  ScheduleContext context;
  GameTime now;
  std::vector<Npc> npcs;
  WalkOverrides overrides;
  absl::flat_hash_map<NpcIndex, GameTime> excused_through;
  RetainedActs retained_acts;
  std::array<size_t, 4> state_counts{};
  TimingWheel wheel;
  Drivers drivers;
  Seats seats;
  FollowTable follows;
  absl::flat_hash_map<NpcIndex, GameTime> untils;
  Returns returns;
  mutable SlotCache slots;

  // These are dealt with after all other events of this millisecond.
  std::vector<NpcIndex> seat_requests;
  std::vector<NpcIndex> new_in_line;
  std::vector<NpcIndex> companions_to_review;

  // Those for whom another has given way in a loop of leaders since those lists were last empty.
  // Each gives way itself the next time, so that two cannot take turns for ever.
  std::vector<NpcIndex> loop_winners;

  PartnerTracker partners;
  Absences absences;
  Listeners listeners;
};

}  // namespace belfry::sim
