#include "shard/saver.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <utility>

namespace belfry::shard {
namespace {

constexpr std::chrono::milliseconds kSavePeriod{500};
constexpr std::chrono::seconds kSweepPeriod{30};
constexpr size_t kSweptPerSave = 5'000;
constexpr size_t kPlacesPerFinalWrite = 50'000;

store::Coordinates ToCoordinates(const sim::Point& point) { return {point.x, point.y, point.z}; }

bool SameClock(store::ClockRecord a, const store::ClockRecord& b) {
  a.saved_at_unix_ms = b.saved_at_unix_ms;
  return a == b;
}

}  // namespace

void Saver::OnTransition(const sim::Transition& transition) {
  if (transition.to == sim::State::kTalking) delayed_.insert(transition.npc);
}

void Saver::Tick(const store::ClockRecord& clock, sim::RealTime now) {
  if (saving_ || now < save_due_) return;
  save_due_ = now + kSavePeriod;

  store::Batch batch{.clock = clock};
  for (const sim::NpcIndex npc : delayed_) {
    batch.places.push_back(PlaceOf(npc, clock));
    if (simulation_.npc(npc).state == sim::State::kAtPlace) settled_.push_back(npc);
  }
  for (const sim::NpcIndex npc : settled_) delayed_.erase(npc);
  Sweep(now, batch);
  if (batch.places.empty() && saved_clock_ && SameClock(*saved_clock_, clock)) return;

  saving_ = true;
  saved_clock_ = clock;
  Write(std::move(batch), [this](const absl::Status& status) { OnSaved(status); });
}

void Saver::SaveChange(std::string request_id, std::optional<store::Batch> change,
                       std::function<void(absl::StatusOr<Earlier>)> done) {
  if (change) {
    // Talkers stay where they are while the clock moves, which the rules alone would not reproduce.
    for (const sim::NpcIndex npc : delayed_) {
      if (simulation_.npc(npc).state != sim::State::kTalking) continue;
      change->places.push_back(PlaceOf(npc, change->clock));
    }
    saved_clock_.reset();
  }
  disk_.Post(
      [this, id = std::move(request_id), change = std::move(change), done = std::move(done)] {
        absl::StatusOr<Earlier> result = id.empty() ? Earlier() : database_.FindRequest(id);
        if (result.ok() && !result->has_value() && change) {
          if (const absl::Status status = database_.Commit(*change); !status.ok()) result = status;
        }
        loop_.Post([done, result] { done(result); });
      });
}

void Saver::AfterWrites(std::function<void()> then) {
  disk_.Post([this, then = std::move(then)] { loop_.Post(then); });
}

store::PlaceRecord Saver::PlaceOf(sim::NpcIndex npc, const store::ClockRecord& clock) const {
  const sim::World& world = simulation_.world();
  const sim::SavedPlace saved = simulation_.Save(npc);
  store::PlaceRecord row{
      .npc_id = world.npcs[npc].id,
      .generation = clock.generation,
      .as_of_ms = clock.time_ms,
      .marker_id = world.markers[saved.place.marker].id,
      .space = world.spaces[saved.at.space],
      .spot_mm = ToCoordinates(saved.place.point),
  };
  if (saved.at != saved.place.point) row.point_mm = ToCoordinates(saved.at);
  if (saved.on_time_arrival) row.on_time_arrival_ms = content::ToMillis(*saved.on_time_arrival);
  return row;
}

// Adds the next few places in key order, which SQLite writes twenty times as fast as any other.
// Walkers are passed over: their older rows reproduce their walks exactly, and new ones might not.
void Saver::Sweep(sim::RealTime now, store::Batch& batch) {
  if (sweep_next_ == 0) {
    if (now < sweep_due_ || swept_at_ == simulation_.now()) return;
    sweep_due_ = now + kSweepPeriod;
    swept_at_ = simulation_.now();
  }
  const size_t end = std::min(sweep_next_ + kSweptPerSave, simulation_.npc_count());
  for (; sweep_next_ < end; ++sweep_next_) {
    if (simulation_.npc(sweep_next_).state != sim::State::kAtPlace) continue;
    batch.places.push_back(PlaceOf(sweep_next_, batch.clock));
  }
  if (sweep_next_ == simulation_.npc_count()) sweep_next_ = 0;
}

void Saver::OnSaved(const absl::Status& status) {
  if (!status.ok()) {
    if (status_.ok()) spdlog::error("saving fails: {}", std::string(status.message()));
    delayed_.insert(settled_.begin(), settled_.end());
    saved_clock_.reset();
  } else if (!status_.ok()) {
    spdlog::info("saving works again");
  }
  settled_.clear();
  saving_ = false;
  status_ = status;
}

// In several writes, so that a large world is never in memory twice.
void Saver::SaveFrom(sim::NpcIndex first, const store::ClockRecord& clock, Done done) {
  const size_t end = std::min(first + kPlacesPerFinalWrite, simulation_.npc_count());
  store::Batch batch{.clock = clock};
  for (sim::NpcIndex npc = first; npc < end; ++npc) batch.places.push_back(PlaceOf(npc, clock));
  Write(std::move(batch), [this, end, clock, done = std::move(done)](const absl::Status& status) {
    if (status.ok() && end < simulation_.npc_count()) {
      SaveFrom(end, clock, done);
    } else {
      done(status);
    }
  });
}

void Saver::Write(store::Batch batch, Done done) {
  disk_.Post([this, batch = std::move(batch), done = std::move(done)] {
    loop_.Post([done, status = database_.Commit(batch)] { done(status); });
  });
}

}  // namespace belfry::shard
