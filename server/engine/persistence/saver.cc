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
constexpr size_t kOutdatedPerSave = 5'000;
constexpr size_t kMostDivertedPerSave = 10'000;
constexpr size_t kPlacesPerFinalWrite = 50'000;

bool SameClock(store::ClockRecord a, const store::ClockRecord& b) {
  a.saved_at_unix_ms = b.saved_at_unix_ms;
  return a == b;
}

// Adds the places of `npcs` and of all who follow them. Recovery replays a follower from its
// leader's moves, so a follower's place must never be older than its leader's.
void AddPlaces(const sim::Simulation& simulation, std::span<const sim::NpcIndex> npcs,
               store::Batch& batch) {
  batch.places.reserve(batch.places.size() + npcs.size());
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

// The places of those whose timetables the operation is about to change, unless they are too many.
// A replay of the past with the new timetables would put them elsewhere.
void AddReplannedPlaces(const sim::Simulation& simulation, const sim::Operation& operation,
                        store::Batch& batch) {
  const sim::Operation::Npcs npcs = operation.survey(simulation.state(), kOutdatedPerSave);
  const size_t first = batch.places.size();
  if (npcs) AddPlaces(simulation, *npcs, batch);
  // Of too many to list, those that the batch has already may be any.
  for (store::PlaceRecord& place : std::span(batch.places).subspan(npcs ? first : 0)) {
    place.excused = true;
    place.excused_through_ms.reset();
  }
}

}  // namespace

void Saver::OnTransition(const sim::Transition& transition) {
  if (transition.cause == sim::Cause::kRemoved) {
    delayed_.erase(transition.npc);
  } else if (IsHeld(transition.to, transition.driver)) {
    delayed_.insert(transition.npc);
  }
}

void Saver::OnNotice(sim::NpcIndex npc, sim::Notice notice) {
  if (notice == sim::Notice::kReplanned) return Outdate(npc);
  if (notice != sim::Notice::kDiverted) return;
  if (unsaved_.diverted.size() < kMostDivertedPerSave) {
    unsaved_.diverted.insert(npc);
    return;
  }
  // So many are written far more quickly in order of id, with everyone else.
  if (!std::exchange(has_overflowed_, true)) OutdateAll();
  Outdate(npc);
}

void Saver::OutdateAll() {
  for (const sim::NpcIndex npc : simulation_.roster().by_id()) Outdate(npc);
}

void Saver::Tick(const store::ClockRecord& clock) {
  const base::RealTime now = clocks_.monotonic();
  NoteWriteStatus();
  const bool is_urgent = !outdated_.empty() && now >= outdated_due_ && !failing_;
  if (saving_ || (now < save_due_ && !is_urgent)) return;
  save_due_ = now + kSavePeriod;
  outdated_due_ = now + kFlushPeriod / 2;

  store::Batch batch{.clock = clock};
  Unsaved unsaved = TakeUnsaved(batch);
  unsaved.outdated = TakeOutdated(batch);
  if (unsaved.outdated.empty()) Sweep(now, batch);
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
    if (!saving_) return then();
    return loops_.disk.Post([this, then = std::move(then)] { loops_.shard.Post(then); });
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

void Saver::SaveReply(const store::ClockRecord& clock, const store::RequestRecord& request) {
  if (request.id.empty()) return;
  store::Batch batch{.clock = clock, .new_reply = request};
  Unsaved unsaved = TakeUnsaved(batch);
  Write(std::move(batch), [this, unsaved = std::move(unsaved)](const absl::Status& status) {
    if (!status.ok()) Requeue(unsaved);
  });
}

// Adds everything that must be committed together with the batch's clock. Returns what it took from
// `unsaved_`, to be requeued if the write fails.
Saver::Unsaved Saver::TakeUnsaved(store::Batch& batch) {
  Unsaved unsaved{std::exchange(unsaved_.diverted, {}), std::exchange(unsaved_.expired, {})};
  for (const sim::NpcIndex npc : delayed_) unsaved.diverted.insert(npc);
  absl::erase_if(delayed_, [&](sim::NpcIndex npc) {
    const sim::Npc& record = simulation_.npc(npc);
    return record.state == sim::State::kAtPlace && !IsHeld(record.state, record.driver);
  });
  std::vector<sim::NpcIndex> npcs(unsaved.diverted.begin(), unsaved.diverted.end());
  std::erase_if(npcs, [&](sim::NpcIndex npc) { return !simulation_.roster().Has(npc); });
  AddPlaces(simulation_, npcs, batch);
  batch.expired = unsaved.expired;
  has_overflowed_ = false;
  return unsaved;
}

void Saver::Requeue(const Unsaved& unsaved) {
  unsaved_.diverted.insert(unsaved.diverted.begin(), unsaved.diverted.end());
  unsaved_.expired.insert(unsaved_.expired.end(), unsaved.expired.begin(), unsaved.expired.end());
  for (const sim::NpcIndex npc : unsaved.outdated) Outdate(npc);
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
  std::vector<sim::NpcIndex> npcs;
  for (const size_t end = std::min(everyone, sweep_next_ + kSweptPerSave); sweep_next_ < end;) {
    const sim::NpcIndex npc = simulation_.roster().by_id()[sweep_next_++];
    if (simulation_.npc(npc).state == sim::State::kAtPlace) npcs.push_back(npc);
  }
  AddPlaces(simulation_, npcs, batch);
}

void Saver::Outdate(sim::NpcIndex npc) {
  if (npc >= is_outdated_.size()) is_outdated_.resize(sim::WithRoomToGrow(npc + 1));
  if (!is_outdated_[npc]) outdated_.push_back(npc);
  is_outdated_[npc] = true;
}

std::vector<sim::NpcIndex> Saver::TakeOutdated(store::Batch& batch) {
  std::vector<sim::NpcIndex> npcs;
  for (; !outdated_.empty() && npcs.size() < kOutdatedPerSave; outdated_.pop_front()) {
    is_outdated_[outdated_.front()] = false;
    if (simulation_.roster().Has(outdated_.front())) npcs.push_back(outdated_.front());
  }
  AddPlaces(simulation_, npcs, batch);
  return npcs;
}

// Adds the change, and the places that recovery needs to replay it.
void Saver::AddChange(const Change& change, store::Batch& batch) {
  batch.edits = change.edits;
  if (change.operation && !change.clock) AddReplannedPlaces(simulation_, *change.operation, batch);
  if (!change.clock) return;
  batch.clock = *change.clock;
  // Only these are sure to be in the same place at the new time.
  for (const sim::NpcIndex npc : delayed_) {
    if (IsHeld(simulation_.npc(npc).state, simulation_.npc(npc).driver))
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

struct Saver::FinalSave {
  store::ClockRecord clock;
  Done done;
  size_t next = 0;  // In order of id.
  int writing = 0;
  absl::Status status;
};

// In parts, so that a large world is never in memory twice. One is made while another is written.
void Saver::SaveAll(const store::ClockRecord& clock, Done done) {
  const auto save = std::make_shared<FinalSave>(FinalSave{clock, std::move(done)});
  SaveNextPart(save);
  if (save->next < simulation_.roster().by_id().size()) SaveNextPart(save);
}

void Saver::SaveNextPart(const std::shared_ptr<FinalSave>& save) {
  const std::span<const sim::NpcIndex> rest =
      std::span(simulation_.roster().by_id()).subspan(save->next);
  const size_t count = std::min(kPlacesPerFinalWrite, rest.size());
  store::Batch batch{.clock = save->clock};
  // Each part has the new clock, so the first has all that must go with that.
  if (save->next == 0) TakeUnsaved(batch);
  AddPlaces(simulation_, rest.first(count), batch);
  save->next += count;
  ++save->writing;
  Write(std::move(batch), [this, save](const absl::Status& status) {
    save->status.Update(status);
    --save->writing;
    if (save->status.ok() && save->next < simulation_.roster().by_id().size()) SaveNextPart(save);
    if (save->writing == 0) save->done(save->status);
  });
}

void Saver::Write(store::Batch batch, Done done) {
  loops_.disk.Post([this, batch = std::move(batch), done = std::move(done)] {
    loops_.shard.Post([done, status = database_.Commit(batch)] { done(status); });
  });
}

}  // namespace belfry::engine
