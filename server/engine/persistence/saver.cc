#include "engine/persistence/saver.h"

#include <absl/container/flat_hash_set.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <span>
#include <utility>

#include "engine/persistence/places.h"

namespace belfry::engine {
namespace {

constexpr std::chrono::milliseconds kSavePeriod{500};
constexpr std::chrono::seconds kSweepPeriod{30};
constexpr size_t kSweptPerSave = 2'000;
constexpr size_t kUrgentPerSave = 5'000;
constexpr size_t kMostDivertedPerSave = 20'000;
constexpr size_t kPlacesPerFinalWrite = 50'000;

bool SameClock(store::ClockRecord a, const store::ClockRecord& b) {
  a.saved_at_unix_ms = b.saved_at_unix_ms;
  return a == b;
}

// Whether it stays where it is, whatever the clock does.
bool IsHeld(const sim::Npc& npc) {
  return npc.state == sim::State::kTalking || npc.driver == sim::Driver::kGame;
}

// Adds the places of `npcs` and of all who follow them. Recovery replays a follower from its
// leader's moves, so a follower's place must never be older than its leader's.
void AddPlaces(const sim::Simulation& simulation, std::span<const sim::NpcIndex> npcs,
               store::Batch& batch) {
  absl::flat_hash_set<sim::NpcIndex> followers;
  for (const sim::NpcIndex npc : npcs) {
    batch.places.push_back(PlaceOf(simulation, npc, batch.clock));
    for (const sim::NpcIndex follower : simulation.FollowersOf(npc)) followers.insert(follower);
  }
  if (followers.empty()) return;
  for (const sim::NpcIndex npc : npcs) followers.erase(npc);
  std::vector<sim::NpcIndex> rest(followers.begin(), followers.end());
  std::ranges::sort(rest, simulation.roster().InOrderOfId());
  for (const sim::NpcIndex npc : rest)
    batch.places.push_back(PlaceOf(simulation, npc, batch.clock));
}

}  // namespace

void Saver::OnTransition(const sim::Transition& transition) {
  if (transition.cause == sim::Cause::kRemoved) {
    delayed_.erase(transition.npc);
  } else if (IsHeld(simulation_.npc(transition.npc))) {
    delayed_.insert(transition.npc);
  }
}

void Saver::OnNotice(sim::NpcIndex npc, sim::Notice notice) {
  if (notice != sim::Notice::kDiverted) return;
  if (unsaved_.diverted.size() < kMostDivertedPerSave) {
    unsaved_.diverted.insert(npc);
  } else {
    MarkAllDirty();
  }
}

void Saver::Tick(const store::ClockRecord& clock) {
  const base::RealTime now = clocks_.monotonic();
  NoteWriteStatus();
  if (saving_ || (now < save_due_ && (unsaved_.urgent == 0 || failing_))) return;
  save_due_ = now + kSavePeriod;

  store::Batch batch{.clock = clock};
  Unsaved unsaved = TakeUnsaved(batch);
  if (unsaved.urgent == 0) Sweep(now, batch);
  // While writes fail, even an empty batch is written, as a probe for recovery.
  if (!failing_ && batch.places.empty() && batch.expired.empty() && saved_clock_ &&
      SameClock(*saved_clock_, clock)) {
    return;
  }

  saving_ = true;
  saved_clock_ = clock;
  Write(std::move(batch), [this, unsaved = std::move(unsaved)](const absl::Status& status) {
    saving_ = false;
    if (status.ok()) return;
    Requeue(unsaved);
    saved_clock_.reset();
  });
}

void Saver::SaveDiverted(const store::ClockRecord& clock, std::function<void()> then) {
  // AddChange has saved a held NPC at the new time, which it could not do for its followers.
  const auto leads = [&](sim::NpcIndex npc) { return simulation_.npc(npc).has_dependents; };
  if (unsaved_.diverted.empty() && std::ranges::none_of(delayed_, leads)) {
    // A background save may be writing those NPCs.
    saving_ ? AfterWrites(std::move(then)) : then();
    return;
  }
  store::Batch batch{.clock = clock};
  Unsaved unsaved = TakeUnsaved(batch);
  Write(std::move(batch),
        [this, unsaved = std::move(unsaved), then = std::move(then)](const absl::Status& status) {
          if (!status.ok()) Requeue(unsaved);
          then();
        });
}

void Saver::SaveChange(const store::ClockRecord& clock, store::RequestRecord request,
                       const Change* change, std::function<void(absl::StatusOr<Earlier>)> done) {
  std::optional<store::Batch> batch;
  Unsaved unsaved;
  if (change != nullptr) {
    batch = {.clock = clock};
    if (change->replans) MarkAllDirty();
    unsaved = TakeUnsaved(*batch);
    AddChange(*change, *batch);
    if (!request.id.empty()) batch->request = request;
    saved_clock_.reset();
  }
  loops_.disk.Post([this, id = std::move(request.id), batch = std::move(batch),
                    unsaved = std::move(unsaved), done = std::move(done)] {
    absl::StatusOr<Earlier> result = id.empty() ? Earlier() : database_.FindRequest(id);
    if (result.ok() && !result->has_value() && batch) {
      if (const absl::Status status = database_.Commit(*batch); !status.ok()) result = status;
    }
    loops_.shard.Post([this, unsaved, done, result] {
      if (!result.ok() || result->has_value()) Requeue(unsaved);
      done(result);
    });
  });
}

void Saver::AfterWrites(std::function<void()> then) {
  loops_.disk.Post([this, then = std::move(then)] { loops_.shard.Post(then); });
}

// Adds everything that must be committed together with the batch's clock. Returns what it took from
// `unsaved_`, to be requeued if the write fails.
Saver::Unsaved Saver::TakeUnsaved(store::Batch& batch) {
  Unsaved unsaved{std::exchange(unsaved_.diverted, {}), std::exchange(unsaved_.expired, {})};
  for (const sim::NpcIndex npc : delayed_) unsaved.diverted.insert(npc);
  absl::erase_if(delayed_, [&](sim::NpcIndex npc) {
    return simulation_.npc(npc).state == sim::State::kAtPlace && !IsHeld(simulation_.npc(npc));
  });
  std::vector<sim::NpcIndex> npcs(unsaved.diverted.begin(), unsaved.diverted.end());
  std::erase_if(npcs, [&](sim::NpcIndex npc) { return !simulation_.roster().Has(npc); });
  AddPlaces(simulation_, npcs, batch);
  batch.expired = unsaved.expired;
  unsaved.urgent = std::min(unsaved_.urgent, kUrgentPerSave);
  unsaved_.urgent -= unsaved.urgent;
  SweepNext(unsaved.urgent, false, batch);
  return unsaved;
}

void Saver::Requeue(const Unsaved& unsaved) {
  unsaved_.diverted.insert(unsaved.diverted.begin(), unsaved.diverted.end());
  unsaved_.expired.insert(unsaved_.expired.end(), unsaved.expired.begin(), unsaved.expired.end());
  if (unsaved.urgent > 0) MarkAllDirty();
}

// The periodic incremental checkpoint. It skips walkers, and everyone at the instant of a jump:
// their existing rows reproduce them exactly, and new rows might not. It pauses with the clock.
void Saver::Sweep(base::RealTime now, store::Batch& batch) {
  if (batch.clock.time_ms == batch.clock.last_jump_ms || swept_at_ == simulation_.now()) return;
  const size_t everyone = simulation_.roster().by_id().size();
  if (sweep_next_ == 0 || sweep_next_ >= everyone) {
    if (now < sweep_due_) return;
    sweep_next_ = 0;
    sweep_due_ = now + kSweepPeriod;
  }
  swept_at_ = simulation_.now();
  SweepNext(std::min(everyone - sweep_next_, kSweptPerSave), true, batch);
}

// Adds the next places in key order, which SQLite writes twenty times as fast as any other.
void Saver::SweepNext(size_t count, bool at_place_only, store::Batch& batch) {
  const std::vector<sim::NpcIndex>& everyone = simulation_.roster().by_id();
  std::vector<sim::NpcIndex> npcs;
  for (size_t i = 0; i < std::min(count, everyone.size()); ++i) {
    if (sweep_next_ >= everyone.size()) sweep_next_ = 0;
    const sim::NpcIndex npc = everyone[sweep_next_++];
    if (!at_place_only || simulation_.npc(npc).state == sim::State::kAtPlace) npcs.push_back(npc);
  }
  AddPlaces(simulation_, npcs, batch);
}

// Adds the change, and the places that recovery needs to replay it.
void Saver::AddChange(const Change& change, store::Batch& batch) {
  batch.edits = change.edits;
  for (const std::string& id : change.edits.forget_places) {
    if (const std::optional<sim::NpcIndex> leaving = simulation_.roster().Find(id))
      AddPlaces(simulation_, simulation_.FollowersOf(*leaving), batch);
  }
  if (change.replans) {
    for (store::PlaceRecord& place : batch.places) {
      place.excused = true;
      place.excused_through_ms.reset();
    }
  }
  if (!change.clock) return;
  batch.clock = *change.clock;
  // Only these are sure to be in the same place at the new time.
  for (const sim::NpcIndex npc : delayed_) {
    if (IsHeld(simulation_.npc(npc)))
      batch.places.push_back(PlaceOf(simulation_, npc, batch.clock));
  }
}

void Saver::NoteWriteStatus() {
  const absl::Status status = database_.write_status();
  if (failing_ != status.ok()) return;
  failing_ = !status.ok();
  if (failing_) {
    spdlog::error("saving fails: {}", std::string(status.message()));
  } else {
    spdlog::info("saving works again");
  }
}

// In several writes, so that a large world is never in memory twice.
void Saver::SaveFrom(size_t first, const store::ClockRecord& clock, Done done) {
  const std::vector<sim::NpcIndex>& everyone = simulation_.roster().by_id();
  const size_t end = std::min(first + kPlacesPerFinalWrite, everyone.size());
  store::Batch batch{.clock = clock, .expired = std::exchange(unsaved_.expired, {})};
  AddPlaces(simulation_, std::span(everyone).subspan(first, end - first), batch);
  const bool is_last = end == everyone.size();
  Write(std::move(batch),
        [this, end, is_last, clock, done = std::move(done)](const absl::Status& status) {
          if (status.ok() && !is_last) {
            SaveFrom(end, clock, done);
          } else {
            done(status);
          }
        });
}

void Saver::Write(store::Batch batch, Done done) {
  loops_.disk.Post([this, batch = std::move(batch), done = std::move(done)] {
    loops_.shard.Post([done, status = database_.Commit(batch)] { done(status); });
  });
}

}  // namespace belfry::engine
