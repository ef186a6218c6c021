#include "watch/watchers.h"

#include <utility>

namespace belfry::watch {

Watchers::Watchers(const sim::Simulation& simulation)
    : simulation_(simulation), changed_(simulation.npc_count()) {
  for (sim::NpcIndex npc = 0; npc < simulation.npc_count(); ++npc) {
    npcs_.Put(npc, Reach(simulation.npc(npc)));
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
      Subscription{stream, Watcher(std::move(id), simulation_, npcs_, std::move(options))});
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

bool Watchers::Move(const std::string& id, uint64_t sequence, Area area) {
  const auto found = slot_of_id_.find(id);
  if (found == slot_of_id_.end()) return false;
  DealOutChanges();
  const Slot slot = found->second;
  Unindex(slot);
  slots_[slot]->watcher.Move(sequence, std::move(area));
  Index(slot);
  return true;
}

void Watchers::NoteChange(sim::NpcIndex npc) {
  if (changed_[npc]) return;
  changed_[npc] = true;
  changes_.push_back(npc);
}

void Watchers::Flush(const ClockNews& news, sim::RealTime now) {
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

void Watchers::Flush(const Stream& stream, const ClockNews& news, sim::RealTime now) {
  DealOutChanges();
  Send(*slots_[slot_of_stream_.at(&stream)], news, now);
}

void Watchers::Index(Slot slot) {
  if (const std::optional<sim::Box> bounds = Bounds(slots_[slot]->watcher.area())) {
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
    const sim::Box before = npcs_.BoxOf(npc);
    const sim::Box after = Reach(simulation_.npc(npc));
    if (after != before) npcs_.Put(npc, after);
    if (!areas_.empty()) {
      areas_.ForEachOverlapping(before, tell);
      if (after != before) areas_.ForEachOverlapping(after, tell);
    }
    for (const Slot slot : unbounded_) tell(slot);
  }
  changes_.clear();
}

void Watchers::Send(Subscription& subscription, const ClockNews& news, sim::RealTime now) {
  v1::WatchResponse message;
  if (subscription.writing || !subscription.watcher.Compose(news, now, message)) return;
  subscription.writing = true;
  subscription.stream.Write(std::move(message));
}

}  // namespace belfry::watch
