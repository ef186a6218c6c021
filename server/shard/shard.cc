#include "shard/shard.h"

#include <utility>

#include "shard/arguments.h"
#include "shard/queries.h"
#include "shard/secret.h"

namespace belfry::shard {

absl::StatusOr<std::unique_ptr<Shard>> Shard::Open(std::shared_ptr<const sim::World> world,
                                                   Options options, Loop& loop, Loop& disk) {
  absl::StatusOr<Loaded> loaded = Load(*world, options);
  if (!loaded.ok()) return loaded.status();
  return std::unique_ptr<Shard>(
      new Shard(std::move(world), std::move(options), *std::move(loaded), loop, disk));
}

Shard::Shard(std::shared_ptr<const sim::World> world, Options options, Loaded loaded, Loop& loop,
             Loop& disk)
    : world_(std::move(world)),
      options_(std::move(options)),
      loaded_(std::move(loaded)),
      simulation_(*loaded_.simulation),
      talk_locks_(simulation_, options_.talk_lease),
      watchers_(simulation_),
      saver_(simulation_, *loaded_.database, loop, disk),
      timekeeper_(simulation_, saver_, options_.clocks, loaded_.saved.clock),
      talk_desk_(simulation_, talk_locks_, options_.clocks, loaded_.saved.shard.epoch),
      started_(options_.clocks.monotonic()) {
  simulation_.set_listener([this](const sim::Transition& transition) {
    talk_locks_.OnTransition(transition);
    watchers_.NoteChange(transition.npc);
    saver_.OnTransition(transition);
  });
}

void Shard::Tick() {
  if (!Admit().ok()) return;
  const sim::RealTime now = options_.clocks.monotonic();
  talk_locks_.Expire(now);
  Flush();
  // A save of the present clock must not follow that of a change which is still to be applied.
  if (!timekeeper_.changing()) saver_.Tick(timekeeper_.Record(), now);
}

absl::Status Shard::Admit() {
  if (serving_.ok()) timekeeper_.CatchUp();
  return serving_;
}

void Shard::Stop(Saver::Done done) {
  timekeeper_.CatchUp();
  serving_ = Refusal(v1::ERROR_REASON_NOT_SERVING, "the shard is stopping");
  timekeeper_.RefuseWaiting(serving_);
  watchers_.CloseAll(serving_);
  saver_.AfterWrites(
      [this, done = std::move(done)] { saver_.SaveAll(timekeeper_.Record(), done); });
}

absl::StatusOr<v1::GetMapResponse> Shard::GetMap(const v1::GetMapRequest& request) const {
  return shard::GetMap(*world_, request);
}

absl::StatusOr<v1::GetNpcResponse> Shard::GetNpc(const v1::GetNpcRequest& request) const {
  return shard::GetNpc(simulation_, timekeeper_.Describe(), request);
}

absl::StatusOr<v1::ListNpcsResponse> Shard::ListNpcs(const v1::ListNpcsRequest& request) const {
  return shard::ListNpcs(simulation_, timekeeper_.Describe(), request);
}

v1::GetClockResponse Shard::GetClock() const {
  v1::GetClockResponse response;
  *response.mutable_clock() = timekeeper_.Describe();
  return response;
}

v1::GetStatusResponse Shard::GetStatus() const {
  v1::GetStatusResponse status;
  status.set_version(BELFRY_VERSION);
  status.set_world_id(world_->id);
  *status.mutable_clock() = timekeeper_.Describe();
  status.set_epoch(loaded_.saved.shard.epoch);
  status.set_uptime_ms((options_.clocks.monotonic() - started_) / std::chrono::milliseconds(1));
  status.set_npc_count(simulation_.npc_count());
  status.set_at_place_count(simulation_.CountIn(sim::State::kAtPlace));
  status.set_walking_count(simulation_.CountIn(sim::State::kWalking));
  status.set_hurrying_count(simulation_.CountIn(sim::State::kHurrying));
  status.set_talking_count(simulation_.CountIn(sim::State::kTalking));
  status.set_talk_count(talk_locks_.live_count());
  status.set_watcher_count(watchers_.size());
  status.set_save_error(std::string(saver_.status().message()));
  return status;
}

void Shard::SetClock(const v1::SetClockRequest& request, Reply<v1::SetClockResponse> reply) {
  timekeeper_.Set(request, [this, reply = std::move(reply)](auto response) {
    // At once, since until clients hear of it their clocks run on as before.
    if (response.ok()) Flush();
    reply(std::move(response));
  });
}

absl::StatusOr<v1::FollowClockResponse> Shard::FollowClock(const v1::FollowClockRequest& request) {
  return timekeeper_.Follow(request);
}

absl::Status Shard::Watch(const v1::WatchRequest& request, watch::Stream& stream) {
  Arguments read(*world_);
  watch::WatchOptions options = read.Watch(request);
  if (read.ok()) watchers_.Add(stream, NewSecret(), std::move(options));
  return read.status();
}

absl::StatusOr<v1::MoveWatchResponse> Shard::MoveWatch(const v1::MoveWatchRequest& request) {
  Arguments read(*world_);
  const std::string id = read.Text("watch_id", request.watch_id());
  read.Require(request.sequence() > 0, "sequence", "must be at least 1");
  watch::Area area = read.Area(request.area());
  if (!read.ok()) return read.status();
  if (watchers_.Move(id, request.sequence(), std::move(area))) return v1::MoveWatchResponse();
  return Refusal(v1::ERROR_REASON_UNKNOWN_WATCH, "no running watch has this watch_id");
}

void Shard::OnWritten(const watch::Stream& stream) {
  if (!watchers_.OnWritten(stream) || !Admit().ok()) return;
  watchers_.Flush(stream, timekeeper_.News(), options_.clocks.monotonic());
}

void Shard::Flush() { watchers_.Flush(timekeeper_.News(), options_.clocks.monotonic()); }

}  // namespace belfry::shard
