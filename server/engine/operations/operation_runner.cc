#include "engine/operations/operation_runner.h"

#include <utility>

#include "engine/operations/deferred_observers.h"

namespace belfry::engine {

size_t OperationRunner::MostInPlace() const {
  return sim::NpcsHandledIn(simulation_.state(), options_.longest_step);
}

void OperationRunner::Apply(const sim::Operation& operation, absl::FunctionRef<void()> announce) {
  if (operation.survey(simulation_.state(), MostInPlace())) {
    announce();
    return operation.apply(simulation_);
  }

  const auto pause = [this] { tasks_.Pause(); };
  sim::StagedOperation staged(simulation_, operation);
  auto observers = std::make_shared<DeferredObservers>(observers_, staged);
  sim::Listeners listeners = observers->Listeners();
  listeners.pause = pause;
  staged_ = &staged;
  staged.Prepare(std::move(listeners));
  observers->IndexChanges(pause);
  staged_ = nullptr;

  announce();
  observers->BeforeSwitch();
  staged.Switch();
  observers->AfterSwitch();
  staged.RedoTouched();
  Dispose(std::make_shared<sim::SimState>(staged.TakeSpare()));
  Dispose(std::move(observers));
}

void OperationRunner::DryRun(const sim::Operation& operation) {
  sim::StagedOperation staged(simulation_, operation);
  staged.Prepare({.pause = [this] { tasks_.Pause(); }});
  Dispose(std::make_shared<sim::SimState>(staged.TakeSpare()));
}

void OperationRunner::OnTalk(sim::NpcIndex npc) {
  if (staged_ != nullptr) staged_->Touch(npc);
}

// The reader's loop may be busy for much longer than the disk's.
void OperationRunner::Dispose(std::shared_ptr<const void> garbage) const {
  loops_.disk.Post([garbage = std::move(garbage)] {});
}

}  // namespace belfry::engine
