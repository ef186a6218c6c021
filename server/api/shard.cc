#include "api/shard.h"

#include "api/handlers/decode_watch.h"
#include "base/random_id.h"
#include "insight/explanation.h"

namespace belfry::api {

absl::StatusOr<std::unique_ptr<Shard>> Shard::Open(const std::shared_ptr<const sim::World>& world,
                                                   engine::Options options, engine::Loops loops) {
  absl::StatusOr<engine::Loaded> loaded = engine::Load(world, options);
  if (!loaded.ok()) return loaded.status();
  return std::unique_ptr<Shard>(new Shard(std::move(options), *std::move(loaded), loops));
}

Shard::Shard(engine::Options options, engine::Loaded loaded, engine::Loops loops)
    : engine_(std::move(options), std::move(loaded), loops),
      queries_(engine_.simulation(), engine_.directions(), engine_.clock()),
      talks_(engine_.simulation(), engine_.talk_locks(), engine_.lease_clock(), engine_.epoch()),
      controls_(engine_.simulation(), engine_.control_leases(), engine_.lease_clock(),
                engine_.epoch()),
      relationships_(
          {engine_.simulation(), engine_.player_store(), engine_.events(), engine_.options(),
           loops.shard,
           std::bind_front(&engine::SceneWatchers::OnRelationships, &engine_.scene_watchers())}),
      players_({engine_.simulation(), engine_.player_store(), engine_.talk_locks(), talks_,
                engine_.lease_clock(), engine_.events(), engine_.options().clocks,
                std::bind_front(&Shard::OnErased, this)}),
      forecasts_(engine_.simulation(), engine_.clock(), loops.shard),
      levels_(engine_.simulation(), loops),
      routes_(engine_.simulation().context()),
      warnings_(engine_.simulation(), loops),
      backups_(engine_.database(), engine_.options().clocks, loops) {}

void Shard::Tick() {
  backups_.Tick();
  warnings_.DropCancelled();
  engine_.Tick();
}

void Shard::Stop(engine::Saver::Done done) {
  const absl::Status stopping = engine_.Close();
  forecasts_.RefuseWaiting(stopping);
  levels_.RefuseWaiting(stopping);
  warnings_.RefuseWaiting(stopping);
  backups_.Close(stopping);
  if (engine::DemeanourGenerator* generator = relationships_.generator()) generator->Stop();
  engine_.SaveAll(std::move(done));
}

v1::GetStatusResponse Shard::GetStatus() const {
  v1::GetStatusResponse status = engine_.Status();
  if (const engine::DemeanourGenerator* generator = relationships_.generator()) {
    *status.mutable_model() = generator->Encode();
  }
  return status;
}

absl::StatusOr<v1::ExplainNpcResponse> Shard::Explain(const v1::ExplainNpcRequest& request) const {
  codec::RequestReader read(world());
  const sim::NpcIndex npc = read.Npc("npc_id", request.npc_id(), engine_.simulation());
  if (!read.ok()) return read.status();

  v1::ListTalksRequest its_talks;
  its_talks.set_npc_id(request.npc_id());
  const absl::StatusOr<v1::ListTalksResponse> talks = talks_.List(its_talks);
  if (!talks.ok()) return talks.status();

  v1::ExplainNpcResponse response;
  *response.mutable_clock() = engine_.clock().Encode();
  *response.mutable_talks() = talks->talks();
  insight::Explain(engine_.simulation(), npc, response);
  return response;
}

// A check for warnings uses the same thread, and would make the reload wait.
void Shard::Reload(const v1::ReloadRequest& request, codec::Reply<v1::ReloadResponse> reply) {
  warnings_.Preempt();
  engine_.reloader().Reload(request, std::move(reply));
}

// It would make a picture wait too.
void Shard::GetPicture(const v1::GetPictureRequest& request,
                       codec::Reply<v1::GetPictureResponse> reply) {
  warnings_.Preempt();
  levels_.GetPicture(request, std::move(reply));
}

absl::Status Shard::Watch(const v1::WatchRequest& request, watch::Stream& stream) {
  codec::RequestReader read(world());
  watch::WatchOptions options = ReadWatchOptions(read, request, engine_.simulation().roster());
  if (read.ok()) engine_.watchers().Add(stream, base::NewRandomId(), std::move(options));
  return read.status();
}

absl::Status Shard::Watch(const v1::WatchEventsRequest& request, watch::EventStream& stream) {
  codec::RequestReader read(world());
  watch::EventFilter filter = ReadEventFilter(read, request.filter());
  const watch::EventLog& events = engine_.events();
  const v1::Cursor& after = request.after();
  read.Require(after.epoch() != events.epoch() || after.revision() <= events.latest(),
               "after.revision", "is beyond the last event of this epoch");
  if (!read.ok()) return read.status();
  engine_.event_readers().Add(stream, std::move(filter),
                              request.has_after() ? std::optional(after) : std::nullopt);
  return absl::OkStatus();
}

absl::StatusOr<v1::MoveWatchResponse> Shard::MoveWatch(const v1::MoveWatchRequest& request) {
  codec::RequestReader read(world());
  const std::string id = read.Text("watch_id", request.watch_id());
  read.Require(request.sequence() > 0, "sequence", "must be at least 1");
  nav::Interest interest = read.Area("area", request.area());
  if (!read.ok()) return read.status();
  if (engine_.watchers().Move(id, request.sequence(), std::move(interest)))
    return v1::MoveWatchResponse();
  return codec::Refusal(v1::ERROR_REASON_UNKNOWN_WATCH, "no running watch has this watch_id");
}

void Shard::OnWritten(const watch::Stream& stream) {
  if (engine_.watchers().OnWritten(stream)) engine_.Flush(stream);
}

void Shard::OnWritten(watch::EventStream& stream) {
  engine_.event_readers().OnWritten(stream, engine_.options().clocks.monotonic());
}

void Shard::OnErased(const std::string& player_id) {
  if (engine::DemeanourGenerator* generator = relationships_.generator())
    generator->Forget(player_id);
  engine_.scene_watchers().OnRelationships(player_id);
}

}  // namespace belfry::api
