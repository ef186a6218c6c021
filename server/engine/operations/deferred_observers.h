#pragma once

#include <absl/container/flat_hash_set.h>

#include <functional>
#include <vector>

#include "engine/operations/observers.h"
#include "sim/operations/staged_operation.h"

namespace belfry::engine {

// Listens to the copy of a StagedOperation, and keeps what it hears from the Observers until the
// copy has become the live simulation. Telling them then takes little time.
class DeferredObservers {
 public:
  // Both must outlive this.
  DeferredObservers(const Observers& observers, const sim::StagedOperation& staged);

  sim::Listeners Listeners();

  // The long part of telling the watchers. Call it once the operation is prepared.
  void IndexChanges(const std::function<void()>& pause);

  // These go on either side of StagedOperation::Switch.
  void BeforeSwitch();
  void AfterSwitch();

 private:
  void OnTransition(const sim::Transition& transition);

  const Observers& observers_;
  const sim::StagedOperation& staged_;
  watch::EventLog events_;
  watch::NpcChanges changes_;
  nav::Grid bounds_;
  std::vector<std::function<void()>> reactions_;
  std::vector<sim::NpcIndex> diverted_;
  std::vector<sim::NpcIndex> replanned_;

  // The transitions that matter to leases, and their NPCs.
  std::vector<sim::Transition> leased_transitions_;
  absl::flat_hash_set<sim::NpcIndex> leased_;
  absl::flat_hash_set<sim::NpcIndex> talks_ended_;
};

}  // namespace belfry::engine
