#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <absl/status/status.h>

#include <array>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <deque>
#include "nav/grid.h"
#include "sim/simulation.h"
#include "watch/npc_changes.h"
#include "watch/stream_writer.h"
#include "watch/watcher.h"

namespace belfry::watch {

using Stream = StreamWriter<v1::WatchResponse>;

// Interest management for a shard: fans each NPC's change out to the watchers whose area it
// touches, using spatial indices of NPCs and of areas. It only reads the simulation.
// Not thread-safe: the shard's loop owns it.
class Watchers {
 public:
  // Called as changes are distributed. `on_change` gets an NPC's old bounding box, and then its new
  // one. `on_bulk_change` is called instead when too many NPCs have changed.
  struct ChangeListener {
    std::function<void(sim::NpcIndex, const nav::Box&)> on_change = [](auto&&...) {};
    std::function<void()> on_bulk_change = [] {};
  };

  explicit Watchers(const sim::Simulation& simulation);

  void set_change_listener(ChangeListener listener) { listener_ = std::move(listener); }

  // `id` must be new, and `stream` must last until it is removed or closed.
  void Add(Stream& stream, std::string id, WatchOptions options);
  void Remove(const Stream& stream);
  void CloseAll(const absl::Status& status);
  size_t size() const { return slot_of_stream_.size(); }

  // Returns false if there is no such watcher.
  bool Move(const std::string& id, uint64_t sequence, nav::Interest interest);

  // It must be told of every transition and notice. The work is deferred to the next flush.
  NpcChanges& changes() { return changes_; }

  void OnReload();
  void OnJump();

  void DistributeChanges();

  // These two are for a copy of the simulation that takes its place, and in which many NPCs have
  // changed. The first does the long part, before the switch. The second swaps `bounds` for the
  // old.
  nav::Grid BoundsAfter(const sim::Simulation& copy, const sim::NpcSet& changed,
                        const std::function<void()>& pause);
  void DistributeInBulk(NpcChanges changes, nav::Grid& bounds);

  // The NPCs that may be in `box`, now or before their next transition. None is away.
  std::vector<sim::NpcIndex> Near(const nav::Box& box);

  // A round sends one message, round-robin, to each watcher that has an update and no write in
  // flight. FlushSome does one time slice of it, so that requests need not wait, and returns
  // whether any is left. A slice also ends when `is_time_up`, since routes may have to be found.
  void BeginRound();
  bool FlushSome(const WorldUpdate& update, base::RealTime now,
                 absl::FunctionRef<bool()> is_time_up);

  // The stream is free again. Returns whether it has a backlog, such as the rest of a large
  // snapshot, which should be flushed without waiting for the others.
  bool OnWritten(const Stream& stream);
  void Flush(const Stream& stream, const WorldUpdate& update, base::RealTime now);

 private:
  using Slot = nav::Grid::Id;

  struct Subscription {
    Stream& stream;
    Watcher watcher;
    bool writing = false;
    std::vector<std::shared_ptr<const sim::NpcSet>> unscanned;  // Of changes in bulk.
  };

  void Index(Slot slot);
  void Unindex(Slot slot);
  void UpdateVersions(NpcChanges& changes);
  void DistributeChange(sim::NpcIndex npc);
  void LeaveToEachWatcher(sim::NpcSet changed);
  void BringForward(Slot slot);
  void SortRoundByPlace();
  int Serve(Slot slot, const WorldUpdate& update, base::RealTime now);
  bool Send(Slot slot, const WorldUpdate& update, base::RealTime now);

  const sim::Simulation& simulation_;
  NpcRegistry registry_;  // Does not yet reflect `changes_`.
  NpcChanges changes_;
  ChangeListener listener_;

  std::vector<std::unique_ptr<Subscription>> slots_;
  std::vector<Watcher::Due> due_;  // A separate array, so that a round skips idle watchers quickly.
  std::vector<Slot> free_slots_;
  std::deque<Slot> awaited_;  // New and moved watchers, which go first in the next round.
  size_t awaited_in_round_ = 0;
  std::vector<Slot> round_order_;
  size_t next_in_round_ = 0;
  size_t left_in_round_ = 0;
  absl::flat_hash_map<const Stream*, Slot> slot_of_stream_;
  absl::flat_hash_map<std::string, Slot> slot_of_id_;
  nav::Grid areas_;                      // The watchers whose area has bounds,
  absl::flat_hash_set<Slot> unbounded_;  // and the others.

  std::array<uint64_t, 4> revisions_{};  // Of the last WorldUpdate.
  std::vector<char> arena_block_;
};

}  // namespace belfry::watch
