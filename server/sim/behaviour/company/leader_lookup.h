#pragma once

#include <optional>

#include "sim/state/sim_state.h"

// Where leaders really are. Nothing here changes the state.
namespace belfry::sim {

// Whether it moves, and is not just arriving.
inline bool IsUnderWay(const Npc& npc, GameTime now) { return npc.moving() && npc.arrival > now; }

// The end of its walk if it moves, or else where it stands.
Stop StopOf(const SimState& state, NpcIndex index);

// Where it is at a time of its walk.
Stop StopOnWalk(const NpcView& view, GameTime time);

// Whether one that follows is in formation, or near enough to fall in.
bool IsWithLeader(const SimState& state, NpcIndex follower, const Following& following);

// Orders and spawns can make a loop that the content could not. If following this leader would, it
// gives the member whose plan fails: the one with the newest order, or else the last in order of
// id.
std::optional<NpcIndex> WhoGivesWayInLoop(const SimState& state, NpcIndex follower,
                                          NpcIndex leader);

// Records what the leader is doing.
void NoteLeader(const SimState& state, Following& following);

// The LeaderFinder of one decision. It remembers whom it was asked for.
class LeaderLookup {
 public:
  LeaderLookup(const SimState& state, const Planner& planner, const Task& task, GameTime time,
               EntryLookup lookup)
      : state_(state), planner_(planner), task_(task), time_(time), lookup_(lookup) {}

  std::optional<Stop> Find(NpcIndex leader, const Plan& plan);

  const Leaders& tried() const { return tried_; }

  // Whether the last stop found is where the leader's timetable has it, and not where it is.
  bool is_timetabled() const { return is_timetabled_; }

  // When such a stop gives way to the real one.
  GameTime look_again_at() const { return look_again_at_; }

 private:
  bool MeetsEarly(NpcIndex leader, const Plan& plan, const std::optional<Stop>& at_start) const;

  const SimState& state_;
  const Planner& planner_;
  const Task& task_;
  GameTime time_;
  EntryLookup lookup_;
  Leaders tried_;
  bool is_timetabled_ = false;
  GameTime look_again_at_ = kNever;
};

}  // namespace belfry::sim
