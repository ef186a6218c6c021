#pragma once

#include <memory>
#include <string>
#include <utility>

#include "engine/clock/clock_authority.h"
#include "engine/cluster/directory.h"
#include "engine/commands/reloader.h"
#include "engine/leases/control_leases.h"
#include "engine/leases/lease_clock.h"
#include "engine/leases/talk_locks.h"
#include "engine/operations/observers.h"
#include "engine/persistence/load.h"
#include "engine/scenes/scene_watchers.h"
#include "watch/event_readers.h"
#include "watch/public_flags.h"
#include "watch/watchers.h"
#include "watch/ways_version.h"

namespace belfry::engine {

// The state of one running world, and the tick that advances it: the simulation with its clock,
// commands, leases, database, watchers and scenes. It has no sockets or threads, and knows nothing
// of callers. api::Shard puts request handlers on top of it. Not thread-safe: use it on
// `loops.shard`, and call Admit before each request.
class Engine {
 public:
  // The loops must be idle when the engine is destroyed.
  Engine(Options options, Loaded loaded, Loops loops);
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;

  // Joins the world's other shards, if it has Options::cluster. It blocks, so call it before the
  // loops start. `self` says where clients reach it.
  absl::Status Join(v1::ShardInfo self);

  // Brings the world up to the present for a request, or says why it cannot be served.
  absl::Status Admit();

  // Lets time pass, expires leases, sends watchers their updates, and saves in the background.
  void Tick();

  // Refuses all from now on, and ends every stream. Returns the error that it refuses with.
  absl::Status Close();

  // After Close: saves everything.
  void SaveAll(Saver::Done done);

  // Queues one of the Director's commands.
  template <typename Response, typename Request>
  void Direct(const Request& request, codec::Reply<Response> reply) {
    // A command may change when an NPC will leave, which a scene shows, without changing the NPC.
    commands_.Submit(request,
                     BeforeSuccess([this] { scene_watchers_.OnBulkChange(); }, std::move(reply)),
                     [this](const Request& queued, Response& response) {
                       return director_.Prepare(queued, response);
                     });
  }

  // Sends one watcher its backlog, without waiting for the next tick.
  void Flush(const watch::Stream& stream);

  // With all but the model's part.
  v1::GetStatusResponse Status() const;

  const Options& options() const { return options_; }
  int64_t epoch() const { return loaded_.epoch; }
  const sim::Simulation& simulation() const { return simulation_; }
  const DirectionTable& directions() const { return loaded_.direction_table; }
  const ShardClock& clock() const { return clock_; }
  const Directory& directory() const { return directory_; }

  ClockAuthority& authority() { return *authority_; }
  Reloader& reloader() { return reloader_; }
  LeaseClock& lease_clock() { return lease_clock_; }
  TalkLocks& talk_locks() { return talk_locks_; }
  ControlLeases& control_leases() { return control_leases_; }
  store::Database& database() { return *loaded_.database; }
  PlayerStore& player_store() { return player_store_; }
  watch::EventLog& events() { return events_; }
  watch::EventReaders& event_readers() { return event_readers_; }
  watch::Watchers& watchers() { return watchers_; }
  SceneBuilder& scenes() { return scenes_; }
  SceneWatchers& scene_watchers() { return scene_watchers_; }

 private:
  std::unique_ptr<ClockAuthority> NewAuthority();
  void OnTalk(const Talk& talk);
  void OnReloaded();
  watch::WorldUpdate NextUpdate();
  void FlushAll();
  void FlushSome();

  Options options_;
  base::Loop& loop_;
  Loaded loaded_;
  sim::Simulation& simulation_;

  watch::EventLog events_;
  watch::EventReaders event_readers_;
  watch::WaysVersion ways_version_;
  watch::PublicFlags public_flags_;
  watch::Watchers watchers_;

  LeaseClock lease_clock_;
  TalkLocks talk_locks_;
  ControlLeases control_leases_;

  Saver saver_;
  PlayerStore player_store_;
  SceneBuilder scenes_;
  SceneWatchers scene_watchers_;
  Observers observers_;
  ExclusiveTasks tasks_;
  OperationRunner operations_;
  ShardClock clock_;
  LocalCommitter committer_;
  CommandQueue commands_;
  Director director_;
  Reloader reloader_;
  Directory directory_;
  std::unique_ptr<ClockAuthority> authority_;
  base::RealTime started_;
  uint64_t reloads_ = 0;
  bool flushing_ = false;
  absl::Status serving_;
};

}  // namespace belfry::engine
