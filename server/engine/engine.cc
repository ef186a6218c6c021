#include "engine/engine.h"

#include "codec/encode.h"
#include "engine/clock/cluster_authority.h"
#include "engine/clock/local_authority.h"
#include "engine/leases/encode_leases.h"

namespace belfry::engine {
namespace {

// The count of starts alone would repeat with a new database, or with one from a backup.
uint64_t EpochOfEvents(const Loaded& loaded) {
  return loaded.clock.saved_at_unix_ms + loaded.epoch;
}

}  // namespace

Engine::Engine(Options options, Loaded loaded, Loops loops)
    : options_(std::move(options)),
      loop_(loops.shard),
      loaded_(std::move(loaded)),
      simulation_(*loaded_.simulation),
      events_(simulation_, EpochOfEvents(loaded_), options_.event_history),
      event_readers_(events_),
      public_flags_(simulation_),
      watchers_(simulation_),
      lease_clock_(options_.clocks),
      talk_locks_(simulation_, options_.talk_lease, std::bind_front(&Engine::OnTalk, this)),
      control_leases_(simulation_),
      saver_(simulation_, *loaded_.database, options_.clocks, loops),
      player_store_(*loaded_.database, loops),
      scenes_(simulation_, watchers_, player_store_),
      scene_watchers_(simulation_, watchers_, scenes_, options_.clocks),
      observers_{loaded_.direction_table, talk_locks_, control_leases_, saver_, events_,
                 public_flags_,           watchers_,   scene_watchers_},
      tasks_(loop_, options_, [this] { clock_.CatchUp(); }),
      operations_(simulation_, observers_, tasks_, options_, loops),
      clock_({simulation_, options_.clocks, loop_, tasks_, operations_,
              [this] { watchers_.DistributeChanges(); }},
             loaded_.clock),
      committer_(clock_, saver_, loaded_.direction_table, tasks_, operations_),
      commands_(committer_),
      director_({simulation_, loaded_.direction_table, events_,
                 std::bind_front(&watch::Watchers::Near, &watchers_), [this] { tasks_.Pause(); },
                 loaded_.epoch}),
      reloader_({simulation_, loaded_.direction_table, commands_, events_, options_, loops, tasks_,
                 operations_, [this] { OnReloaded(); }}),
      directory_(simulation_),
      authority_(NewAuthority()),
      started_(options_.clocks.monotonic()) {
  simulation_.set_listeners(observers_.ListenersOf(simulation_));
  for (DirectionTable::Record& record : std::exchange(loaded_.expired, {})) {
    saver_.OnExpired(std::move(record));
  }
  if (loaded_.places_outdated) saver_.OutdateAll();
}

absl::Status Engine::Join(v1::ShardInfo self) {
  self.set_zone(simulation_.world().zone);
  tasks_.set_may_pause(false);
  absl::Status joined = authority_->Join(self);
  tasks_.set_may_pause(true);
  return joined;
}

absl::Status Engine::Admit() {
  if (serving_.ok()) clock_.CatchUp();
  return serving_;
}

void Engine::Tick() {
  if (!Admit().ok()) return;
  const base::RealTime now = lease_clock_.Now();
  talk_locks_.Expire(now);
  control_leases_.Expire(now);
  authority_->RetryReport();
  FlushAll();
  // A save of the present world must not follow that of a change which is still to be applied.
  if (!clock_.held()) saver_.Tick(clock_.Record());
}

absl::Status Engine::Close() {
  clock_.CatchUp();
  clock_.Stop();
  serving_ = codec::Refusal(v1::ERROR_REASON_NOT_SERVING, "the shard is stopping");
  authority_->Close();
  reloader_.RefuseWaiting(serving_);
  commands_.Close(serving_);
  player_store_.Close(serving_);
  watchers_.CloseAll(serving_);
  scene_watchers_.CloseAll(serving_);
  event_readers_.CloseAll(serving_, options_.clocks.monotonic());
  return serving_;
}

void Engine::SaveAll(Saver::Done done) {
  tasks_.Between([this, done = std::move(done)] { saver_.SaveAll(clock_.Record(), done); });
}

void Engine::Flush(const watch::Stream& stream) {
  if (!Admit().ok()) return;
  watchers_.Flush(stream, NextUpdate(), options_.clocks.monotonic());
}

v1::GetStatusResponse Engine::Status() const {
  const sim::World& world = simulation_.world();
  v1::GetStatusResponse status;
  status.set_version(BELFRY_VERSION);
  status.set_world_id(world.id);
  status.set_zone(world.zone);
  *status.mutable_clock() = clock_.Encode();
  codec::Encode(world.calendar, simulation_.now(), *status.mutable_date());
  status.set_epoch(loaded_.epoch);
  status.set_uptime_ms((options_.clocks.monotonic() - started_) / std::chrono::milliseconds(1));

  status.set_npc_count(simulation_.roster().by_id().size());
  status.set_at_place_count(simulation_.CountIn(sim::State::kAtPlace));
  status.set_walking_count(simulation_.CountIn(sim::State::kWalking));
  status.set_hurrying_count(simulation_.CountIn(sim::State::kHurrying));
  status.set_talking_count(simulation_.CountIn(sim::State::kTalking));
  status.set_talk_count(talk_locks_.live_count());
  status.set_order_count(directions().Count(DirectionTable::Kind::kOrder));
  status.set_raid_count(directions().Count(DirectionTable::Kind::kRaid));
  status.set_control_count(control_leases_.live().size());
  status.set_watcher_count(watchers_.size());
  status.set_event_watcher_count(event_readers_.size());
  status.set_scene_watcher_count(scene_watchers_.size());
  status.set_event_count(events_.latest());

  status.set_save_error(std::string(loaded_.database->write_status().message()));
  status.set_reload_error(reloader_.error());
  authority_->AddStatus(status);
  return status;
}

std::unique_ptr<ClockAuthority> Engine::NewAuthority() {
  ClockAuthority::Parts parts{.simulation = simulation_,
                              .clocks = options_.clocks,
                              .shard_clock = clock_,
                              .director = director_,
                              .commands = commands_,
                              .local = committer_,
                              .flush = [this] { FlushAll(); },
                              .refresh_scenes = [this] { scene_watchers_.OnBulkChange(); }};
  if (options_.cluster == nullptr) return std::make_unique<LocalAuthority>(std::move(parts));
  return std::make_unique<ClusterAuthority>(std::move(parts), *options_.cluster, loaded_,
                                            directory_, loop_);
}

void Engine::OnTalk(const Talk& talk) {
  operations_.OnTalk(talk.npc);
  events_.AddTalk(talk.npc, talk.player,
                  talk.end ? std::optional(Encode(*talk.end)) : std::nullopt);
}

void Engine::OnReloaded() {
  ++reloads_;
  public_flags_.Invalidate();
  watchers_.OnReload();
  scene_watchers_.OnBulkChange();
  clock_.OnReload();
}

watch::WorldUpdate Engine::NextUpdate() {
  watch::WorldUpdate update = clock_.NextUpdate();
  update.map_revision = reloads_ + director_.map_revision();
  update.map_version = director_.MapVersion();
  update.ways_version = ways_version_.Of(simulation_);
  update.public_flags = public_flags_.Latest();
  return update;
}

// Begins a round in which each stream is sent at most one message.
void Engine::FlushAll() {
  event_readers_.Flush(options_.clocks.monotonic());
  watchers_.BeginRound();
  scene_watchers_.BeginRound();
  if (!flushing_) FlushSome();
}

// The rest of the round is queued behind the calls that have come meanwhile.
void Engine::FlushSome() {
  flushing_ = Admit().ok();
  if (!flushing_) return;
  constexpr std::chrono::milliseconds kSlice{2};
  const base::RealTime began = options_.clocks.monotonic();
  const bool watchers_left = watchers_.FlushSome(
      NextUpdate(), began, [&] { return options_.clocks.monotonic() > began + kSlice; });
  flushing_ = scene_watchers_.FlushSome() || watchers_left;
  if (flushing_) loop_.Post([this] { FlushSome(); });
}

}  // namespace belfry::engine
