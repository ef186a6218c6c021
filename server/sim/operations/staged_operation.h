#pragma once

#include "sim/operations/operation.h"
#include "sim/state/npc_set.h"

namespace belfry::sim {

// Applies an Operation to a copy of a simulation, and then puts the copy in the original's place.
// That is double buffering: the long part can pause for other work, which sees the original whole
// and unchanged. Meanwhile no time may pass in the original, and only talks and the game's control
// may change it. The NPCs that they touch are redone at the end: see redo.h.
//
// If nothing touches any, the result is exactly that of the operation in place.
class StagedOperation {
 public:
  // Both must outlive this.
  StagedOperation(Simulation& live, const Operation& operation);
  ~StagedOperation();
  StagedOperation(const StagedOperation&) = delete;
  StagedOperation& operator=(const StagedOperation&) = delete;

  // The long part. `listeners` hear of what happens in the copy, and must have `pause`.
  void Prepare(Listeners listeners);

  const Simulation& copy() const { return copy_; }

  // Has the NPC redone, for a change to it that the simulation does not see.
  void Touch(NpcIndex npc) { touched_.Add(npc); }

  // If so, what the listeners have heard of the NPC is void, up to and including any removal.
  bool IsTouched(NpcIndex npc) const { return touched_.contains(npc); }

  // The last two steps, between which the NPCs to redo are still as the copy had them. The first
  // exchanges the two simulations, but not their listeners. Those hear just before of the removal
  // of any NPC that has been touched.
  void Switch();
  void RedoTouched();

  // What is left over, for the caller to free where that holds nobody up.
  SimState TakeSpare() { return std::move(copy_.state_); }

 private:
  void Copy(const std::function<void()>& pause);
  std::vector<NpcIndex> NpcsToRedo(const Roster& roster) const;

  Simulation& live_;
  const Operation& operation_;
  Simulation copy_;
  NpcSet touched_;
  NpcSet removed_;
};

}  // namespace belfry::sim
