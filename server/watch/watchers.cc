#include "watch/watchers.h"

#include <google/protobuf/arena.h>

#include <algorithm>
#include <tuple>
#include <utility>

namespace belfry::watch {
namespace {

// A millisecond or two, counted in messages. The scan of an area counts as several.
constexpr int kMaxWorkPerFlush = 32;
constexpr int kWorkOfScan = 4;

constexpr int32_t kAreaCellMm = 1'000'000;
constexpr size_t kArenaBytes = size_t{256} * 1024;

// Below this many changes, fanning each one out is quick enough.
constexpr size_t kFewestInBulk = 2000;

void UpdateBounds(const sim::Simulation& simulation, sim::NpcIndex npc, nav::Grid& bounds) {
  if (IsInWorld(simulation.npc(npc))) {
    bounds.Put(npc, simulation.ViewOf(npc).Bounds());
  } else {
    bounds.Remove(npc);
  }
}

nav::Grid BoundsOfEveryone(const sim::Simulation& simulation, const std::function<void()>& pause) {
  nav::Grid bounds;
  bounds.Reserve(sim::WithRoomToGrow(simulation.roster().index_limit()));
  for (const sim::NpcIndex npc : simulation.roster().by_id()) {
    UpdateBounds(simulation, npc, bounds);
    pause();
  }
  return bounds;
}

}  // namespace

Watchers::Watchers(const sim::Simulation& simulation)
    : simulation_(simulation),
      registry_{BoundsOfEveryone(simulation, [] {})},
      areas_(kAreaCellMm),
      arena_block_(kArenaBytes) {}

void Watchers::Add(Stream& stream, std::string id, WatchOptions options) {
  DistributeChanges();
  if (free_slots_.empty()) {
    free_slots_.push_back(slots_.size());
    round_order_.push_back(slots_.size());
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
  awaited_.push_back(slot);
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
  awaited_.push_back(slot);
  return true;
}

// Every NPC in a new space is already marked as changed, so the next flush sends it to its
// watchers.
void Watchers::OnReload() {
  for (const auto& [stream, slot] : slot_of_stream_) {
    Unindex(slot);
    slots_[slot]->watcher.NoteReload();
    Index(slot);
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

void Watchers::BeginRound() {
  awaited_in_round_ = awaited_.size();
  left_in_round_ = slots_.size();
}

bool Watchers::FlushSome(const WorldUpdate& update, base::RealTime now,
                         absl::FunctionRef<bool()> is_time_up) {
  DistributeChanges();
  const std::array revisions{update.revision, update.map_revision, update.ways_version,
                             update.public_flags.revision};
  if (std::exchange(revisions_, revisions) != revisions) due_.assign(due_.size(), {});
  int work = 0;
  const auto serve = [&](Slot slot) {
    const int done = Serve(slot, update, now);
    work += done > 0 && is_time_up() ? kMaxWorkPerFlush / 2 : done;
  };
  for (; awaited_in_round_ > 0 && work < kMaxWorkPerFlush / 2; --awaited_in_round_) {
    serve(awaited_.front());
    awaited_.pop_front();
  }
  for (; left_in_round_ > 0 && work < kMaxWorkPerFlush; --left_in_round_) {
    if (next_in_round_ == slots_.size()) next_in_round_ = 0;
    serve(round_order_[next_in_round_++]);
  }
  return awaited_in_round_ > 0 || left_in_round_ > 0;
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

void Watchers::DistributeChanges() {
  if (changes_.changed.size() == 0) return;
  UpdateVersions(changes_);
  const std::vector<sim::NpcIndex>& npcs = changes_.changed.list();
  if (npcs.size() > std::max(kFewestInBulk, simulation_.roster().index_limit() / 8)) {
    for (const sim::NpcIndex npc : npcs) UpdateBounds(simulation_, npc, registry_.bounds);
    return LeaveToEachWatcher(std::exchange(changes_.changed, {}));
  }
  for (const sim::NpcIndex npc : npcs) DistributeChange(npc);
  changes_.changed.Clear();
}

nav::Grid Watchers::BoundsAfter(const sim::Simulation& copy, const sim::NpcSet& changed,
                                const std::function<void()>& pause) {
  if (changed.size() > copy.roster().index_limit() / 2) return BoundsOfEveryone(copy, pause);
  DistributeChanges();
  sim::PauseAfterLongStep(pause);
  nav::Grid bounds = registry_.bounds;
  sim::PauseAfterLongStep(pause);
  for (const sim::NpcIndex npc : changed.list()) {
    UpdateBounds(copy, npc, bounds);
    pause();
  }
  return bounds;
}

void Watchers::DistributeInBulk(NpcChanges changes, nav::Grid& bounds) {
  std::swap(registry_.bounds, bounds);
  UpdateVersions(changes);
  LeaveToEachWatcher(std::move(changes.changed));
}

void Watchers::UpdateVersions(NpcChanges& changes) {
  for (const sim::NpcIndex npc : std::exchange(changes.removed, {})) {
    ++registry_.versions[npc].generation;
  }
  for (const sim::NpcIndex npc : std::exchange(changes.new_profiles, {})) {
    ++registry_.versions[npc].profile;
  }
  for (const sim::NpcIndex npc : std::exchange(changes.spawned, {})) {
    if (!simulation_.roster().Has(npc)) continue;
    for (const Slot slot : unbounded_) slots_[slot]->watcher.NoteSpawn(npc);
  }
}

// A change concerns those who watch where the NPC was, and those who watch where it will be.
void Watchers::DistributeChange(sim::NpcIndex npc) {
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

// When many NPCs have changed, as after a jump or a flag, it is cheaper for each watcher to scan
// its own area. It does so when its turn comes.
void Watchers::LeaveToEachWatcher(sim::NpcSet changed) {
  const auto shared = std::make_shared<const sim::NpcSet>(std::move(changed));
  for (const auto& [stream, slot] : slot_of_stream_) slots_[slot]->unscanned.push_back(shared);
  due_.assign(due_.size(), {});
  SortRoundByPlace();
  listener_.on_bulk_change();
}

// Neighbours then find each other's NPCs in the CPU's cache.
void Watchers::SortRoundByPlace() {
  std::ranges::sort(round_order_, {}, [&](Slot slot) {
    const nav::Box box = areas_.BoxOf(slot).value_or(nav::Box());
    return std::tuple(box.space, box.min_x / kAreaCellMm, box.min_y, slot);
  });
}

// Only ever makes the slot due sooner: it may be due for a WorldUpdate that the watcher has not
// seen.
void Watchers::BringForward(Slot slot) {
  const Watcher::Due next = slots_[slot]->watcher.NextDue();
  due_[slot] = {std::min(due_[slot].game, next.game), std::min(due_[slot].real, next.real)};
}

// Returns the work that it took.
int Watchers::Serve(Slot slot, const WorldUpdate& update, base::RealTime now) {
  const bool is_due = due_[slot].game <= simulation_.now() || due_[slot].real <= now;
  if (!is_due || slots_[slot] == nullptr) return 0;
  const bool scans = !slots_[slot]->unscanned.empty();
  const int work_of_message = slots_[slot]->watcher.must_scan() ? kWorkOfScan : 1;
  return (scans ? kWorkOfScan : 0) + (Send(slot, update, now) ? work_of_message : 0);
}

// Returns whether there was anything to send.
bool Watchers::Send(Slot slot, const WorldUpdate& update, base::RealTime now) {
  Subscription& subscription = *slots_[slot];
  for (const auto& changed : std::exchange(subscription.unscanned, {})) {
    subscription.watcher.NoteChanges(*changed);
  }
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
