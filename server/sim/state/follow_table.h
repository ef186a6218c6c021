#pragma once

#include <absl/container/btree_set.h>
#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include <optional>
#include <span>
#include <vector>

#include "base/prefetch.h"
#include "sim/state/npc.h"

namespace belfry::sim {

using Leaders = absl::InlinedVector<NpcIndex, 2>;

// What a follower needs in order to go with its leader, without deciding again.
struct Following {
  NpcIndex leader = 0;
  content::Offset offset;
  GameTime start;                // Of its task.
  GameTime decide_at;            // Until then it has no other choice to make.
  GameTime next_start = kNever;  // Of the entry for which it must leave its leader in time,
  Spot next_spot;                // and that entry's spot.

  // What the leader was doing when the follower last acted on it.
  Point leader_goal;
  Facing leader_facing = 0;
  GameTime leader_departed = kNever;
  GameTime leader_arrival = kNever;

  bool in_formation = false;  // Its walk, if it has one, goes with the leader's.
};

// Who follows whom, and whose choice depends on a leader that it could not follow. It maintains
// Npc::depends_on_leader and Npc::has_dependents.
class FollowTable {
 public:
  const Following* Find(NpcIndex follower) const;
  Following* Find(NpcIndex follower);

  // All the leaders that its present choice has tried.
  std::span<const NpcIndex> LeadersOf(NpcIndex follower) const;

  // The NPCs that have tried this one.
  const absl::btree_set<NpcIndex>& DependentsOf(NpcIndex leader) const;

  void PrefetchDependentsOf(NpcIndex leader) const { base::PrefetchLookup(dependents_, leader); }
  void PrefetchFollower(NpcIndex follower) const { base::PrefetchLookup(records_, follower); }

  // `leaders` includes that of `following`.
  void Set(std::span<Npc> npcs, NpcIndex follower, const Leaders& leaders,
           const std::optional<Following>& following);

  // After a change to its timetable, a follower decides again before it begins another walk.
  void Outdate(NpcIndex follower);

  // A copy with only `npcs`, renumbered in this order. `copies` are their new records.
  FollowTable Subset(std::span<const NpcIndex> npcs, std::span<Npc> copies) const;

 private:
  struct Record {
    Leaders leaders;
    std::optional<Following> following;
  };

  absl::flat_hash_map<NpcIndex, Record> records_;
  absl::flat_hash_map<NpcIndex, absl::btree_set<NpcIndex>> dependents_;
};

}  // namespace belfry::sim
