#pragma once

#include <span>
#include <vector>

#include "sim/state/sim_state.h"

namespace belfry::sim {

// Where an NPC was due just before a change, and for when.
struct DueBefore {
  NpcIndex npc;
  Point point;
  GameTime start;
};

// Excuses the NPC if it is now due elsewhere.
void ExcuseIfMoved(SimState& state, const DueBefore& before);

// How NPCs react to a change that may alter their timetables: to a flag, animals, the content, or
// their partners or leaders. Make one just before the change, and finish it just after.
//
// NPCs at a place act on their new timetables at once, and the others when their walk or talk is
// over. Nobody hurries for a walk that the change has given them.
class Replan {
 public:
  // `concerned` are in order of id, and include all whose timetables may change.
  Replan(SimState& state, std::vector<NpcIndex> concerned);

  // Call it after removing any NPC, and before adding one, which may get the same index.
  void ForgetRemoved();

  void Add(std::span<const NpcIndex> added);  // In order of id.

  // Gives each Notice::kReplanned, for a change that a restart would not repeat.
  void OutdatePlaces() const;

  void Finish();

 private:
  SimState& state_;
  std::vector<NpcIndex> concerned_;
  std::vector<DueBefore> busy_or_early_;
};

}  // namespace belfry::sim
