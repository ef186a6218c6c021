#pragma once

#include <absl/container/btree_set.h>
#include <absl/status/statusor.h>

#include <functional>
#include <optional>
#include <vector>

#include "shard/loop.h"
#include "sim/simulation.h"
#include "store/database.h"

namespace belfry::shard {

// Decides what is written when, and writes it on the disk's loop, in the order asked for.
//
// The rules reproduce an undisturbed NPC from any earlier place, so those are only swept out now
// and then. One that a talk has delayed is saved with the clock, twice a second, until it stands at
// a place again. Not thread-safe: the shard's loop owns it, and runs its callbacks.
class Saver {
 public:
  using Done = std::function<void(absl::Status)>;
  using Earlier = std::optional<store::RequestRecord>;

  Saver(const sim::Simulation& simulation, store::Database& database, Loop& loop, Loop& disk)
      : simulation_(simulation), database_(database), loop_(loop), disk_(disk) {}

  // Must be told of every transition.
  void OnTransition(const sim::Transition& transition);

  // Starts a background save, if one is due. `clock` is the clock as it is now.
  void Tick(const store::ClockRecord& clock, sim::RealTime now);

  // Writes a change to the clock that has not been made yet, unless an earlier request had the id
  // `request_id`: then `done` gets that one. Without a `change` it only looks.
  void SaveChange(std::string request_id, std::optional<store::Batch> change,
                  std::function<void(absl::StatusOr<Earlier>)> done);

  // Calls `then` after the callbacks of every write asked for so far.
  void AfterWrites(std::function<void()> then);

  // Writes the clock and every NPC exactly as they are. Neither may change from now on.
  void SaveAll(const store::ClockRecord& clock, Done done) { SaveFrom(0, clock, std::move(done)); }

  // Of the last background save.
  const absl::Status& status() const { return status_; }

 private:
  store::PlaceRecord PlaceOf(sim::NpcIndex npc, const store::ClockRecord& clock) const;
  void Sweep(sim::RealTime now, store::Batch& batch);
  void OnSaved(const absl::Status& status);
  void SaveFrom(sim::NpcIndex first, const store::ClockRecord& clock, Done done);
  void Write(store::Batch batch, Done done);

  const sim::Simulation& simulation_;
  store::Database& database_;
  Loop& loop_;
  Loop& disk_;

  absl::btree_set<sim::NpcIndex> delayed_;
  std::vector<sim::NpcIndex> settled_;  // No longer delayed, if the save under way succeeds.
  bool saving_ = false;
  sim::RealTime save_due_;
  std::optional<store::ClockRecord> saved_clock_;
  absl::Status status_;

  sim::NpcIndex sweep_next_ = 0;
  sim::RealTime sweep_due_;
  std::optional<sim::GameTime> swept_at_;
};

}  // namespace belfry::shard
