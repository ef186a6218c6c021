#include "watch/watchers.h"

#include <utility>

namespace belfry::watch {

Watchers::Watchers(const sim::Simulation& simulation)
    : simulation_(simulation), changed_(simulation.roster().index_limit()) {
  census_.editions.resize(changed_.size());
  for (const sim::NpcIndex npc : simulation.roster().by_id()) {
    census_.reach.Put(npc, Reach(simulation.npc(npc), simulation.now()));
  }
}

void Watchers::Add(Stream& stream, std::string id, WatchOptions options) {
  DealOutChanges();
  if (free_slots_.empty()) {
    free_slots_.push_back(slots_.size());
    slots_.emplace_back();
  }
  const Slot slot = free_slots_.back();
  free_slots_.pop_back();
  slot_of_stream_[&stream] = slot;
  slot_of_id_[id] = slot;
  slots_[slot] = std::make_unique<Subscription>(
      Subscription{stream, Watcher(std::move(id), simulation_, census_, std::move(options))});
  Index(slot);
}

void Watchers::Remove(const Stream& stream) {
  const auto found = slot_of_stream_.extract(&stream);
  if (found.empty()) return;
  const Slot slot = found.mapped();
  Unindex(slot);
  slot_of_id_.erase(slots_[slot]->watcher.id());
  slots_[slot].reset();
  free_slots_.push_back(slot);
}

void Watchers::CloseAll(const absl::Status& status) {
  for (const std::unique_ptr<Subscription>& subscription : slots_) {
    if (subscription == nullptr) continue;
    Stream& stream = subscription->stream;
    Remove(stream);
    stream.Close(status);
  }
}

bool Watchers::Move(const std::string& id, uint64_t sequence, Interest interest) {
  const auto found = slot_of_id_.find(id);
  if (found == slot_of_id_.end()) return false;
  DealOutChanges();
  const Slot slot = found->second;
  Unindex(slot);
  slots_[slot]->watcher.Move(sequence, std::move(interest));
  Index(slot);
  return true;
}

void Watchers::OnTransition(const sim::Transition& transition) {
  NoteChange(transition.npc);
  if (transition.cause == sim::Cause::kRemoved) ++census_.editions[transition.npc].life;
  if (transition.cause != sim::Cause::kSpawned) return;
  for (const Slot slot : unbounded_) slots_[slot]->watcher.NoteSpawn(transition.npc);
}

void Watchers::OnNotice(sim::NpcIndex npc, sim::Notice notice) {
  if (notice == sim::Notice::kDiverted) return;
  NoteChange(npc);
  if (notice == sim::Notice::kProfile) ++census_.editions[npc].profile;
}

// Whoever is in a new space has changed, so the next Flush tells those who watch it.
void Watchers::OnReload() {
  for (const auto& [stream, slot] : slot_of_stream_) {
    Unindex(slot);
    slots_[slot]->watcher.NoteReload();
    Index(slot);
  }
}

void Watchers::NoteChange(sim::NpcIndex npc) {
  if (npc >= changed_.size()) {
    changed_.resize(npc + 1);
    census_.editions.resize(npc + 1);
  }
  if (changed_[npc]) return;
  changed_[npc] = true;
  changes_.push_back(npc);
}

void Watchers::Flush(const News& news, sim::RealTime now) {
  DealOutChanges();
  for (const std::unique_ptr<Subscription>& subscription : slots_) {
    if (subscription != nullptr) Send(*subscription, news, now);
  }
}

bool Watchers::OnWritten(const Stream& stream) {
  const auto found = slot_of_stream_.find(&stream);
  if (found == slot_of_stream_.end()) return false;
  Subscription& subscription = *slots_[found->second];
  subscription.writing = false;
  return subscription.watcher.overflowed();
}

void Watchers::Flush(const Stream& stream, const News& news, sim::RealTime now) {
  DealOutChanges();
  Send(*slots_[slot_of_stream_.at(&stream)], news, now);
}

void Watchers::Index(Slot slot) {
  if (const std::optional<sim::Box> bounds = slots_[slot]->watcher.Bounds()) {
    areas_.Put(slot, *bounds);
  } else {
    unbounded_.insert(slot);
  }
}

void Watchers::Unindex(Slot slot) {
  areas_.Remove(slot);
  unbounded_.erase(slot);
}

// A change concerns those who watch where the NPC was, and those who watch where it will be.
void Watchers::DealOutChanges() {
  for (const sim::NpcIndex npc : changes_) {
    changed_[npc] = false;
    const auto tell = [&](Slot slot) { slots_[slot]->watcher.NoteChange(npc); };
    const std::optional<sim::Box> before = census_.reach.BoxOf(npc);
    if (before && !areas_.empty()) areas_.ForEachOverlapping(*before, tell);
    if (!simulation_.roster().Has(npc)) {
      census_.reach.Remove(npc);
    } else if (const sim::Box after = Reach(simulation_.npc(npc), simulation_.now());
               after != before) {
      census_.reach.Put(npc, after);
      if (!areas_.empty()) areas_.ForEachOverlapping(after, tell);
    }
    for (const Slot slot : unbounded_) tell(slot);
  }
  changes_.clear();
}

void Watchers::Send(Subscription& subscription, const News& news, sim::RealTime now) {
  v1::WatchResponse message;
  if (subscription.writing || !subscription.watcher.Compose(news, now, message)) return;
  subscription.writing = true;
  subscription.stream.Write(std::move(message));
}

}  // namespace belfry::watch
