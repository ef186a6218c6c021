#pragma once

#include <absl/functional/function_ref.h>

#include <memory>

#include "engine/operations/exclusive_tasks.h"
#include "sim/operations/staged_operation.h"

namespace belfry::engine {

struct Observers;

// Applies operations to the simulation without holding up the shard's loop. A small one is done in
// place. A large one is staged: calls are answered meanwhile, and see none of it until they see
// all. Not thread-safe: the shard's loop owns it.
class OperationRunner {
 public:
  OperationRunner(sim::Simulation& simulation, const Observers& observers, ExclusiveTasks& tasks,
                  const Options& options, Loops loops)
      : simulation_(simulation),
        observers_(observers),
        tasks_(tasks),
        options_(options),
        loops_(loops) {}

  // How many NPCs an operation may concern and still be done in place.
  size_t MostInPlace() const;

  // These two are for an exclusive task. `announce` is called just before the result can be seen,
  // and no other call comes between that and the return.
  void Apply(const sim::Operation& operation, absl::FunctionRef<void()> announce);
  void DryRun(const sim::Operation& operation);

  // Must be called when a talk begins or ends.
  void OnTalk(sim::NpcIndex npc);

  // Frees something large on another thread.
  void Dispose(std::shared_ptr<const void> garbage) const;

 private:
  sim::Simulation& simulation_;
  const Observers& observers_;
  ExclusiveTasks& tasks_;
  const Options& options_;
  Loops loops_;
  sim::StagedOperation* staged_ = nullptr;
};

}  // namespace belfry::engine
