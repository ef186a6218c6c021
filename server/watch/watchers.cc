#include "watch/watchers.h"

#include <google/protobuf/arena.h>

#include <algorithm>
#include <utility>

#include "social/demeanour.h"

namespace belfry::watch {
namespace {

// About a millisecond's work.
constexpr int kMaxMessagesPerFlush = 32;

constexpr int32_t kAreaCellMm = 1'000'000;
constexpr size_t kArenaBytes = size_t{256} * 1024;

}  // namespace

Watchers::Watchers(const sim::Simulation& simulation)
    : simulation_(simulation),
      changed_(simulation.roster().index_limit()),
      areas_(kAreaCellMm),
      arena_block_(kArenaBytes) {
  registry_.bounds.Reserve(changed_.size());
  for (const sim::NpcIndex npc : simulation.roster().by_id()) UpdateBounds(npc);
}

void Watchers::Add(Stream& stream, std::string id, WatchOptions options) {
  DistributeChanges();
  if (free_slots_.empty()) {
    free_slots_.push_back(slots_.size());
    slots_.emplace_back();
    due_.emplace_back();
  }
  const Slot slot = free_slots_.back();
  free_slots_.pop_back();
  slot_of_stream_[&stream] = slot;
  slot_of_id_[id] = slot;
  slots_[slot] = std::make_unique<Subscription>(
      Subscription{stream, Watcher(std::move(id), simulation_, registry_, std::move(options))});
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

bool Watchers::Move(const std::string& id, uint64_t sequence, nav::Interest interest) {
  const auto found = slot_of_id_.find(id);
  if (found == slot_of_id_.end()) return false;
  DistributeChanges();
  const Slot slot = found->second;
  Unindex(slot);
  slots_[slot]->watcher.Move(sequence, std::move(interest));
  Index(slot);
  return true;
}

void Watchers::OnTransition(const sim::Transition& transition) {
  NoteChange(transition.npc);
  if (transition.cause == sim::Cause::kRemoved) ++registry_.versions[transition.npc].generation;
  if (transition.cause != sim::Cause::kSpawned) return;
  for (const Slot slot : unbounded_) slots_[slot]->watcher.NoteSpawn(transition.npc);
}

void Watchers::OnNotice(sim::NpcIndex npc, sim::Notice notice) {
  if (notice == sim::Notice::kDiverted) return;
  NoteChange(npc);
  if (notice == sim::Notice::kProfile) ++registry_.versions[npc].profile;
}

// Every NPC in a new space is already marked as changed, so the next flush sends it to its
// watchers.
void Watchers::OnReload(const sim::World& before) {
  NoteRoomAndDemeanourChanges(before);
  for (const auto& [stream, slot] : slot_of_stream_) {
    Unindex(slot);
    slots_[slot]->watcher.NoteReload();
    Index(slot);
  }
}

// A reload may change an NPC's room or demeanour without any event from the simulation.
void Watchers::NoteRoomAndDemeanourChanges(const sim::World& before) {
  const sim::World& after = simulation_.world();
  const auto is_plain = [](const sim::World& world) {
    return world.rooms.all().empty() && world.demeanours.empty();
  };
  if (is_plain(before) && is_plain(after)) return;
  for (const sim::NpcIndex npc : simulation_.roster().by_id()) {
    const sim::NpcView view = simulation_.ViewOf(npc);
    const auto looks_in = [&, position = view.position()](const sim::World& world) {
      const content::Room* room = world.rooms.At(position);
      return std::pair<std::string_view, std::string_view>(
          room != nullptr ? room->id : std::string_view(),
          social::PublicDemeanour(world, view.person(), view.npc));
    };
    if (looks_in(before) != looks_in(after)) NoteChange(npc);
  }
}

std::vector<sim::NpcIndex> Watchers::Near(const nav::Box& box) {
  DistributeChanges();
  std::vector<sim::NpcIndex> npcs;
  registry_.bounds.ForEachOverlapping(box, [&](sim::NpcIndex npc) { npcs.push_back(npc); });
  return npcs;
}

void Watchers::OnJump() {
  for (const auto& [stream, slot] : slot_of_stream_) slots_[slot]->watcher.NoteJump();
}

void Watchers::NoteChange(sim::NpcIndex npc) {
  if (npc >= changed_.size()) changed_.resize(npc + 1);
  if (changed_[npc]) return;
  changed_[npc] = true;
  changes_.push_back(npc);
}

bool Watchers::FlushSome(const WorldUpdate& update, base::RealTime now) {
  DistributeChanges();
  const std::array revisions{update.revision, update.map_revision, update.ways_version,
                             update.public_flags.revision};
  if (std::exchange(revisions_, revisions) != revisions) due_.assign(due_.size(), {});
  for (int sent = 0; left_in_round_ > 0 && sent < kMaxMessagesPerFlush; --left_in_round_) {
    if (next_in_round_ == slots_.size()) next_in_round_ = 0;
    const Slot slot = next_in_round_++;
    const bool is_due = due_[slot].game <= simulation_.now() || due_[slot].real <= now;
    if (is_due && slots_[slot] != nullptr && Send(slot, update, now)) ++sent;
  }
  return left_in_round_ > 0;
}

bool Watchers::OnWritten(const Stream& stream) {
  const auto found = slot_of_stream_.find(&stream);
  if (found == slot_of_stream_.end()) return false;
  Subscription& subscription = *slots_[found->second];
  subscription.writing = false;
  return subscription.watcher.overflowed();
}

void Watchers::Flush(const Stream& stream, const WorldUpdate& update, base::RealTime now) {
  DistributeChanges();
  Send(slot_of_stream_.at(&stream), update, now);
}

void Watchers::Index(Slot slot) {
  if (const std::optional<nav::Box> bounds = slots_[slot]->watcher.bounds()) {
    areas_.Put(slot, *bounds);
  } else {
    unbounded_.insert(slot);
  }
  BringForward(slot);
}

void Watchers::Unindex(Slot slot) {
  areas_.Remove(slot);
  unbounded_.erase(slot);
}

// When many NPCs have changed, as after a jump or a flag, it is cheaper for each watcher to scan
// its own area.
void Watchers::DistributeChanges() {
  if (changes_.size() > changed_.size() / 8) return DistributeInBulk();
  for (const sim::NpcIndex npc : changes_) DistributeChange(npc);
  changes_.clear();
}

// A change concerns those who watch where the NPC was, and those who watch where it will be.
void Watchers::DistributeChange(sim::NpcIndex npc) {
  changed_[npc] = false;
  if (const std::optional<nav::Box> before = registry_.bounds.BoxOf(npc)) {
    areas_.ForEachOverlapping(*before, [&](Slot slot) {
      if (slots_[slot]->watcher.NoteChangeIfInView(npc)) BringForward(slot);
    });
    listener_.on_change(npc, *before);
  }
  const auto notify = [&](Slot slot) {
    if (slots_[slot]->watcher.NoteChange(npc)) BringForward(slot);
  };
  for (const Slot slot : unbounded_) notify(slot);
  if (!IsInWorld(simulation_.npc(npc))) return registry_.bounds.Remove(npc);

  // The route, which gives a tighter box, is looked up only if a watcher is near.
  const sim::NpcView view = simulation_.ViewOf(npc);
  nav::Box bounds = view.Bounds();
  if (view.npc.moving() && areas_.HasOverlapping(bounds)) bounds = view.walk().BoundsFrom(view.now);
  registry_.bounds.Put(npc, bounds);
  areas_.ForEachOverlapping(bounds, notify);
  listener_.on_change(npc, bounds);
}

void Watchers::DistributeInBulk() {
  for (const sim::NpcIndex npc : changes_) UpdateBounds(npc);
  for (Slot slot = 0; slot < slots_.size(); ++slot) {
    if (unbounded_.contains(slot)) {
      for (const sim::NpcIndex npc : changes_) slots_[slot]->watcher.NoteChange(npc);
    } else if (slots_[slot] != nullptr) {
      slots_[slot]->watcher.NoteChanges(changed_);
    }
  }
  due_.assign(due_.size(), {});
  changed_.assign(changed_.size(), false);
  changes_ = std::vector<sim::NpcIndex>();
  listener_.on_bulk_change();
}

void Watchers::UpdateBounds(sim::NpcIndex npc) {
  if (IsInWorld(simulation_.npc(npc))) {
    registry_.bounds.Put(npc, simulation_.ViewOf(npc).Bounds());
  } else {
    registry_.bounds.Remove(npc);
  }
}

// Only ever makes the slot due sooner: it may be due for a WorldUpdate that the watcher has not
// seen.
void Watchers::BringForward(Slot slot) {
  const Watcher::Due next = slots_[slot]->watcher.NextDue();
  due_[slot] = {std::min(due_[slot].game, next.game), std::min(due_[slot].real, next.real)};
}

// Returns whether there was anything to send.
bool Watchers::Send(Slot slot, const WorldUpdate& update, base::RealTime now) {
  Subscription& subscription = *slots_[slot];
  if (subscription.writing) return false;
  google::protobuf::Arena arena(arena_block_.data(), arena_block_.size());
  auto& message = *google::protobuf::Arena::CreateMessage<v1::WatchResponse>(&arena);
  Watcher& watcher = subscription.watcher;
  const bool has_content = watcher.Compose(update, now, message);
  due_[slot] = watcher.NextDue();
  if (!has_content) return false;
  subscription.writing = true;
  subscription.stream.Write(message, watcher.overflowed());
  return true;
}

}  // namespace belfry::watch
