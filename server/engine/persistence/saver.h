#pragma once

#include <absl/container/btree_set.h>
#include <absl/status/statusor.h>

#include <functional>
#include <optional>
#include <vector>

#include <deque>
#include <memory>
#include "engine/commands/change.h"
#include "engine/options.h"
#include "sim/simulation.h"
#include "store/database.h"

namespace belfry::engine {

// Write-behind persistence of the clock and NPCs' places, and the commit of changes. Writes run on
// the disk's loop, in the order requested.
//
// Recovery can simulate an undisturbed NPC forward from any earlier place, so those are only
// checkpointed by a periodic sweep. Any other is dirty, and is written with the next clock: once if
// a seat or a driver has diverted it, and on every save until it stands at a place again if a talk
// or the game has delayed it. Those who follow an NPC are written with it.
// Not thread-safe: the shard's loop owns it, and runs its callbacks.
class Saver {
 public:
  using Done = std::function<void(absl::Status)>;
  using Earlier = std::optional<store::RequestRecord>;

  Saver(const sim::Simulation& simulation, store::Database& database, const RealClocks& clocks,
        Loops loops)
      : simulation_(simulation), database_(database), clocks_(clocks), loops_(loops) {}

  // Must be called for every such event.
  void OnTransition(const sim::Transition& transition);
  void OnNotice(sim::NpcIndex npc, sim::Notice notice);
  void OnExpired(store::DirectionRecord record) { unsaved_.expired.push_back(std::move(record)); }

  // Whether such an NPC stays where it is, whatever the clock does.
  static bool IsHeld(sim::State state, sim::Driver driver) {
    return state == sim::State::kTalking || driver == sim::Driver::kGame;
  }

  // Has every place written again soon.
  void OutdateAll();

  // Starts a background save, if one is due. `clock` is the clock as it is now.
  void Tick(const store::ClockRecord& clock);

  // Calls `then` once the NPCs that have been diverted are written, or could not be.
  void SaveDiverted(const store::ClockRecord& clock, std::function<void()> then);

  // Commits a change before it is applied. Idempotent: if an earlier request had the same id,
  // nothing is written and `done` gets that request. Without a `change` it only looks up the id.
  void SaveChange(const store::ClockRecord& clock, store::RequestRecord request,
                  const Change* change, std::function<void(absl::StatusOr<Earlier>)> done);

  // Replaces the reply that SaveChange has stored with a request.
  void SaveReply(const store::ClockRecord& clock, const store::RequestRecord& request);

  // Writes the clock and every NPC exactly as they are. Neither may change from now on.
  void SaveAll(const store::ClockRecord& clock, Done done);

 private:
  // The dirty state that must be written with the next clock. Requeued if that write does not
  // happen.
  struct Unsaved {
    absl::btree_set<sim::NpcIndex> diverted;
    std::vector<store::DirectionRecord> expired;
    std::vector<sim::NpcIndex> outdated;
  };

  Unsaved TakeUnsaved(store::Batch& batch);
  void Requeue(const Unsaved& unsaved);
  void Sweep(base::RealTime now, store::Batch& batch);
  void Outdate(sim::NpcIndex npc);
  std::vector<sim::NpcIndex> TakeOutdated(store::Batch& batch);
  void AddChange(const Change& change, store::Batch& batch);
  void NoteWriteStatus();
  struct FinalSave;
  void SaveNextPart(const std::shared_ptr<FinalSave>& save);
  void Write(store::Batch batch, Done done);

  const sim::Simulation& simulation_;
  store::Database& database_;
  const RealClocks& clocks_;
  Loops loops_;

  absl::btree_set<sim::NpcIndex> delayed_;
  Unsaved unsaved_;
  std::deque<sim::NpcIndex> outdated_;  // Their places are written again, 5,000 a tick.
  std::vector<bool> is_outdated_;
  bool has_overflowed_ = false;  // Too many have been diverted since the last save.
  bool saving_ = false;
  base::RealTime outdated_due_;
  base::RealTime save_due_;
  std::optional<store::ClockRecord> saved_clock_;
  bool failing_ = false;

  size_t sweep_next_ = 0;  // In order of id.
  base::RealTime sweep_due_;
  std::optional<base::GameTime> swept_at_;
};

}  // namespace belfry::engine
