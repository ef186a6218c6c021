#include "shard/shard.h"

#include <functional>

#include "insight/explanation.h"
#include "shard/arguments.h"
#include "shard/secret.h"
#include "watch/describe.h"

namespace belfry::shard {
namespace {

// The count of starts alone would come again with a new database, or with one from a backup.
uint64_t EpochOfEvents(const Loaded& loaded) {
  return loaded.clock.saved_at_unix_ms + loaded.epoch;
}

watch::EventFilter ReadFilter(Arguments& read, const v1::EventFilter& filter) {
  for (const int kind : filter.kinds()) {
    read.Require(v1::EventKind_IsValid(kind) && kind != v1::EVENT_KIND_UNSPECIFIED, "filter.kinds",
                 "has one that is not a known kind");
  }
  read.Count("filter.npc_ids", filter.npc_ids_size(), 0, kMaxListed);
  read.Count("filter.markers", filter.markers_size(), 0, kMaxListed);
  for (const std::string& id : filter.npc_ids()) read.AnyId("filter.npc_ids", id);
  for (const std::string& id : filter.markers()) read.Text("filter.markers", id);
  if (!read.ok()) return {};
  return {{filter.kinds().begin(), filter.kinds().end()},
          {filter.npc_ids().begin(), filter.npc_ids().end()},
          {filter.markers().begin(), filter.markers().end()}};
}

}  // namespace

absl::StatusOr<std::unique_ptr<Shard>> Shard::Open(const std::shared_ptr<const sim::World>& world,
                                                   Options options, Loops loops) {
  absl::StatusOr<Loaded> loaded = Load(world, options);
  if (!loaded.ok()) return loaded.status();
  return std::unique_ptr<Shard>(new Shard(std::move(options), *std::move(loaded), loops));
}

Shard::Shard(Options options, Loaded loaded, Loops loops)
    : options_(std::move(options)),
      loop_(loops.shard),
      loaded_(std::move(loaded)),
      simulation_(*loaded_.simulation),
      events_(simulation_, EpochOfEvents(loaded_), options_.event_history),
      event_readers_(events_),
      watchers_(simulation_),
      lease_clock_(options_.clocks),
      talk_locks_(simulation_, options_.talk_lease,
                  [this](const sim::Talk& talk) { events_.Add(talk); }),
      control_leases_(simulation_),
      saver_(simulation_, *loaded_.database, options_.clocks, loops),
      timekeeper_(simulation_, options_.clocks, loaded_.clock),
      changes_(timekeeper_, saver_, loaded_.ledger),
      director_(simulation_, loaded_.ledger, events_, loaded_.epoch),
      reloader_({simulation_, loaded_.ledger, changes_, events_, options_, loops,
                 std::bind_front(&Shard::OnReloaded, this)}),
      queries_(simulation_, loaded_.ledger, timekeeper_),
      talk_desk_(simulation_, talk_locks_, lease_clock_, loaded_.epoch),
      control_desk_(simulation_, control_leases_, lease_clock_, loaded_.epoch),
      player_store_(*loaded_.database, loops),
      scene_desk_(simulation_, watchers_, player_store_),
      scene_watchers_(simulation_, watchers_, scene_desk_, options_.clocks),
      relationship_desk_({simulation_, player_store_, events_, options_, loop_,
                          std::bind_front(&SceneWatchers::OnRelationships, &scene_watchers_)}),
      player_desk_({simulation_, player_store_, talk_locks_, talk_desk_, lease_clock_, events_,
                    std::bind_front(&Shard::OnErased, this)}),
      forecast_desk_(simulation_, timekeeper_, loop_),
      auditor_(simulation_, loops),
      backup_desk_(*loaded_.database, options_.clocks, loops),
      directory_(simulation_),
      started_(options_.clocks.monotonic()) {
  simulation_.set_listeners({
      .transition = [this](const sim::Transition& transition) { OnTransition(transition); },
      .notice =
          [this](sim::NpcIndex npc, sim::Notice notice) {
            watchers_.OnNotice(npc, notice);
            saver_.OnNotice(npc, notice);
          },
      .jump =
          [this](sim::GameTime to) {
            events_.AddJump(to);
            watchers_.OnJump();
            scene_watchers_.OnUpheaval();
          },
      .expiry = [this](sim::Serial serial) { OnExpiry(serial); },
  });
  for (Ledger::Record& record : std::exchange(loaded_.expired, {}))
    saver_.OnExpired(std::move(record));
  if (loaded_.places_outdated) saver_.SweepNow();
}

absl::Status Shard::Join(v1::ShardInfo self) {
  if (options_.commons == nullptr) return absl::OkStatus();
  const auto tell_all = [this] {
    scene_watchers_.OnUpheaval();
    Flush();
  };
  self.set_zone(world().zone);
  return commons_desk_
      .emplace(CommonsDesk::Parts{*options_.commons, simulation_, loaded_.ledger, options_.clocks,
                                  timekeeper_, director_, changes_, directory_, loop_, tell_all})
      .Join(self);
}

void Shard::Tick() {
  if (!Admit().ok()) return;
  const sim::RealTime now = lease_clock_.Now();
  talk_locks_.Expire(now);
  control_leases_.Expire(now);
  backup_desk_.Tick();
  if (commons_desk_) commons_desk_->Tick();
  Flush();
  // A save of the present world must not follow that of a change which is still to be applied.
  if (!timekeeper_.held()) saver_.Tick(timekeeper_.Record());
}

absl::Status Shard::Admit() {
  if (serving_.ok()) timekeeper_.CatchUp();
  return serving_;
}

void Shard::Stop(Saver::Done done) {
  timekeeper_.CatchUp();
  serving_ = Refusal(v1::ERROR_REASON_NOT_SERVING, "the shard is stopping");
  if (commons_desk_) commons_desk_->Close(serving_);
  reloader_.RefuseWaiting(serving_);
  changes_.RefuseWaiting(serving_);
  forecast_desk_.RefuseWaiting(serving_);
  auditor_.RefuseWaiting(serving_);
  player_store_.Close(serving_);
  backup_desk_.Close(serving_);
  if (Adviser* adviser = relationship_desk_.adviser()) adviser->Stop();
  watchers_.CloseAll(serving_);
  scene_watchers_.CloseAll(serving_);
  event_readers_.CloseAll(serving_, options_.clocks.monotonic());
  saver_.AfterWrites(
      [this, done = std::move(done)] { saver_.SaveAll(timekeeper_.Record(), done); });
}

v1::GetStatusResponse Shard::GetStatus() const {
  v1::GetStatusResponse status;
  status.set_version(BELFRY_VERSION);
  status.set_world_id(simulation_.world().id);
  *status.mutable_clock() = timekeeper_.Describe();
  watch::Describe(simulation_.world().calendar, simulation_.now(), *status.mutable_date());
  status.set_epoch(loaded_.epoch);
  status.set_uptime_ms((options_.clocks.monotonic() - started_) / std::chrono::milliseconds(1));
  status.set_npc_count(simulation_.roster().by_id().size());
  status.set_at_place_count(simulation_.CountIn(sim::State::kAtPlace));
  status.set_walking_count(simulation_.CountIn(sim::State::kWalking));
  status.set_hurrying_count(simulation_.CountIn(sim::State::kHurrying));
  status.set_talking_count(simulation_.CountIn(sim::State::kTalking));
  status.set_talk_count(talk_locks_.live_count());
  status.set_order_count(loaded_.ledger.Count(Ledger::Kind::kOrder));
  status.set_raid_count(loaded_.ledger.Count(Ledger::Kind::kRaid));
  status.set_control_count(control_leases_.live().size());
  status.set_watcher_count(watchers_.size());
  status.set_event_watcher_count(event_readers_.size());
  status.set_scene_watcher_count(scene_watchers_.size());
  if (const Adviser* adviser = relationship_desk_.adviser())
    *status.mutable_model() = adviser->Describe();
  status.set_save_error(std::string(loaded_.database->write_status().message()));
  status.set_event_count(events_.latest());
  status.set_reload_error(reloader_.error());
  status.set_zone(world().zone);
  if (commons_desk_) *status.mutable_etcd() = commons_desk_->Describe();
  return status;
}

absl::StatusOr<v1::ExplainNpcResponse> Shard::Explain(const v1::ExplainNpcRequest& request) const {
  Arguments read(simulation_.world());
  const sim::NpcIndex npc = read.Npc("npc_id", request.npc_id(), simulation_.roster());
  if (!read.ok()) return read.status();
  v1::ListTalksRequest its_talks;
  its_talks.set_npc_id(request.npc_id());
  const absl::StatusOr<v1::ListTalksResponse> talks = talk_desk_.List(its_talks);
  if (!talks.ok()) return talks.status();

  v1::ExplainNpcResponse response;
  *response.mutable_clock() = timekeeper_.Describe();
  *response.mutable_talks() = talks->talks();
  insight::Explain(simulation_, npc, response);
  return response;
}

void Shard::SetClock(const v1::SetClockRequest& request, Reply<v1::SetClockResponse> reply) {
  if (commons_desk_) return commons_desk_->SetClock(request, std::move(reply));
  const Reply<v1::SetClockResponse> tell_all = [this, reply = std::move(reply)](auto response) {
    // At once, since until clients hear of it their clocks run on as before.
    if (response.ok()) Flush();
    reply(std::move(response));
  };
  changes_.Make(request, tell_all, [this](const auto& waited, auto& response) {
    return timekeeper_.Prepare(waited, response);
  });
}

absl::StatusOr<v1::FollowClockResponse> Shard::FollowClock(const v1::FollowClockRequest& request) {
  return commons_desk_ ? commons_desk_->Follow(request) : timekeeper_.Follow(request);
}

void Shard::SetFlags(const v1::SetFlagsRequest& request, Reply<v1::SetFlagsResponse> reply) {
  if (commons_desk_) return commons_desk_->SetFlags(request, std::move(reply));
  Direct(request, std::move(reply));
}

void Shard::Reload(const v1::ReloadRequest& request, Reply<v1::ReloadResponse> reply) {
  auditor_.GiveWay();
  reloader_.Reload(request, std::move(reply));
}

absl::Status Shard::Watch(const v1::WatchRequest& request, watch::Stream& stream) {
  Arguments read(simulation_.world());
  watch::WatchOptions options = read.Watch(request, simulation_.roster());
  if (read.ok()) watchers_.Add(stream, NewSecret(), std::move(options));
  return read.status();
}

absl::Status Shard::Watch(const v1::WatchEventsRequest& request, watch::EventStream& stream) {
  Arguments read(simulation_.world());
  watch::EventFilter filter = ReadFilter(read, request.filter());
  const v1::Cursor& after = request.after();
  read.Require(after.epoch() != events_.epoch() || after.revision() <= events_.latest(),
               "after.revision", "is beyond the last event of this epoch");
  if (!read.ok()) return read.status();
  event_readers_.Add(stream, std::move(filter),
                     request.has_after() ? std::optional(after) : std::nullopt);
  return absl::OkStatus();
}

absl::Status Shard::Watch(const v1::WatchSceneRequest& request, SceneStream& stream) {
  return scene_watchers_.Add(request, stream);
}

absl::StatusOr<v1::MoveSceneWatchResponse> Shard::MoveSceneWatch(
    const v1::MoveSceneWatchRequest& request) {
  return scene_watchers_.Move(request);
}

absl::StatusOr<v1::MoveWatchResponse> Shard::MoveWatch(const v1::MoveWatchRequest& request) {
  Arguments read(simulation_.world());
  const std::string id = read.Text("watch_id", request.watch_id());
  read.Require(request.sequence() > 0, "sequence", "must be at least 1");
  watch::Interest interest = read.Area("area", request.area());
  if (!read.ok()) return read.status();
  if (watchers_.Move(id, request.sequence(), std::move(interest))) return v1::MoveWatchResponse();
  return Refusal(v1::ERROR_REASON_UNKNOWN_WATCH, "no running watch has this watch_id");
}

void Shard::OnWritten(const watch::Stream& stream) {
  if (!watchers_.OnWritten(stream) || !Admit().ok()) return;
  watchers_.Flush(stream, News(), options_.clocks.monotonic());
}

void Shard::OnWritten(watch::EventStream& stream) {
  event_readers_.OnWritten(stream, options_.clocks.monotonic());
}

void Shard::OnTransition(const sim::Transition& transition) {
  talk_locks_.OnTransition(transition);
  control_leases_.OnTransition(transition);
  events_.Add(transition);
  watchers_.OnTransition(transition);
  saver_.OnTransition(transition);
}

void Shard::OnExpiry(sim::Serial serial) {
  Ledger::Record record = loaded_.ledger.TakeExpired(simulation_.drivers().IdOf(serial), serial);
  const bool is_order = record.key.kind == Ledger::Kind::kOrder;
  events_.Add(is_order ? v1::EVENT_KIND_ORDER_EXPIRED : v1::EVENT_KIND_RAID_EXPIRED, record.key.id);
  saver_.OnExpired(std::move(record));
}

void Shard::OnReloaded(const sim::World& before) {
  ++reloads_;
  watchers_.OnReload(before);
  scene_watchers_.OnUpheaval();
  timekeeper_.OnReload();
}

void Shard::OnErased(const std::string& player_id) {
  if (Adviser* adviser = relationship_desk_.adviser()) adviser->Forget(player_id);
  scene_watchers_.OnRelationships(player_id);
}

watch::News Shard::News() {
  watch::News news = timekeeper_.News();
  news.map_revision = reloads_ + director_.map_revision();
  return news;
}

void Shard::Flush() {
  event_readers_.Flush(options_.clocks.monotonic());
  watchers_.BeginRound();
  scene_watchers_.BeginRound();
  if (!flushing_) FlushSome();
}

// The rest of the round takes its turn behind the calls that have come meanwhile.
void Shard::FlushSome() {
  flushing_ = Admit().ok();
  if (!flushing_) return;
  const bool watchers_left = watchers_.FlushSome(News(), options_.clocks.monotonic());
  flushing_ = scene_watchers_.FlushSome() || watchers_left;
  if (flushing_) loop_.Post([this] { FlushSome(); });
}

}  // namespace belfry::shard
