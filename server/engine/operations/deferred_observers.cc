#include "engine/operations/deferred_observers.h"

#include <utility>

namespace belfry::engine {

DeferredObservers::DeferredObservers(const Observers& observers, const sim::StagedOperation& staged)
    : observers_(observers), staged_(staged), events_(observers.events.SequelFor(staged.copy())) {}

sim::Listeners DeferredObservers::Listeners() {
  sim::Listeners listeners = observers_.RareListenersOf(
      staged_.copy(), events_,
      [this](auto reaction) { reactions_.push_back(std::move(reaction)); });
  listeners.transition = std::bind_front(&DeferredObservers::OnTransition, this);
  listeners.notice = [this](sim::NpcIndex npc, sim::Notice notice) {
    changes_.Note(npc, notice);
    if (notice == sim::Notice::kDiverted) diverted_.push_back(npc);
    if (notice == sim::Notice::kReplanned) replanned_.push_back(npc);
  };
  return listeners;
}

void DeferredObservers::IndexChanges(const std::function<void()>& pause) {
  bounds_ = observers_.watchers.BoundsAfter(staged_.copy(), changes_.changed, pause);
}

void DeferredObservers::BeforeSwitch() {
  observers_.watchers.DistributeChanges();
  for (const auto& reaction : reactions_) reaction();
  for (const sim::Transition& transition : leased_transitions_) {
    if (!staged_.IsTouched(transition.npc)) observers_.TellLeasesAndSaver(transition);
  }
  for (const sim::NpcIndex npc : replanned_)
    observers_.saver.OnNotice(npc, sim::Notice::kReplanned);
  for (const sim::NpcIndex npc : diverted_) observers_.saver.OnNotice(npc, sim::Notice::kDiverted);
}

void DeferredObservers::AfterSwitch() {
  observers_.events.Append(events_, [&](sim::NpcIndex npc) { return staged_.IsTouched(npc); });
  observers_.watchers.DistributeInBulk(std::move(changes_), bounds_);
}

void DeferredObservers::OnTransition(const sim::Transition& transition) {
  const sim::NpcIndex npc = transition.npc;
  const bool ends_talks =
      transition.from == sim::State::kTalking && transition.to != sim::State::kTalking;
  if (ends_talks && talks_ended_.insert(npc).second) observers_.LogEndedTalks(transition, events_);
  events_.Add(transition);
  changes_.Note(transition);
  if (transition.cause == sim::Cause::kRemoved || Saver::IsHeld(transition.to, transition.driver) ||
      observers_.talk_locks.Tracks(npc) || leased_.contains(npc)) {
    leased_.insert(npc);
    leased_transitions_.push_back(transition);
  }
}

}  // namespace belfry::engine
