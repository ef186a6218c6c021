#pragma once

#include <absl/status/statusor.h>

#include <chrono>
#include <memory>
#include <optional>
#include <utility>

#include "shard/auditor.h"
#include "shard/backup_desk.h"
#include "shard/changes.h"
#include "shard/commons_desk.h"
#include "shard/control_desk.h"
#include "shard/director.h"
#include "shard/forecast_desk.h"
#include "shard/lease_clock.h"
#include "shard/load.h"
#include "shard/loop.h"
#include "shard/options.h"
#include "shard/player_desk.h"
#include "shard/queries.h"
#include "shard/relationship_desk.h"
#include "shard/reloader.h"
#include "shard/saver.h"
#include "shard/scene_watchers.h"
#include "shard/talk_desk.h"
#include "shard/timekeeper.h"
#include "watch/event_readers.h"
#include "watch/watchers.h"

namespace belfry::shard {

// One running world: its clock, NPCs, talks, watchers and database, behind the API's messages. It
// has no sockets and no threads of its own, but for those that ask a model. Not thread-safe: call
// it on its loop, and call Admit before each request.
class Shard {
 public:
  // The loops must be idle when the shard is destroyed.
  static absl::StatusOr<std::unique_ptr<Shard>> Open(const std::shared_ptr<const sim::World>& world,
                                                     Options options, Loops loops);

  // Takes its place among the world's shards, if it has Options::commons. It blocks, so call it
  // before the loops start. `self` says where clients reach it.
  absl::Status Join(v1::ShardInfo self);

  // Lets time pass, ends leases, tells watchers, and saves in the background.
  void Tick();

  // Brings the world up to the present for a request, or says why it cannot be served.
  absl::Status Admit();

  // Refuses all from now on, ends every stream, and saves everything.
  void Stop(Saver::Done done);

  const sim::World& world() const { return simulation_.world(); }
  const Queries& queries() const { return queries_; }
  const Directory& directory() const { return directory_; }
  TalkDesk& talks() { return talk_desk_; }
  ControlDesk& controls() { return control_desk_; }
  SceneDesk& scenes() { return scene_desk_; }
  RelationshipDesk& relationships() { return relationship_desk_; }
  PlayerDesk& players() { return player_desk_; }
  ForecastDesk& forecasts() { return forecast_desk_; }
  Auditor& auditor() { return auditor_; }
  v1::GetStatusResponse GetStatus() const;
  absl::StatusOr<v1::ExplainNpcResponse> Explain(const v1::ExplainNpcRequest& request) const;

  void SetClock(const v1::SetClockRequest& request, Reply<v1::SetClockResponse> reply);
  absl::StatusOr<v1::FollowClockResponse> FollowClock(const v1::FollowClockRequest& request);
  void SetFlags(const v1::SetFlagsRequest& request, Reply<v1::SetFlagsResponse> reply);
  void Reload(const v1::ReloadRequest& request, Reply<v1::ReloadResponse> reply);

  // Makes any other of the Director's changes.
  template <typename Response, typename Request>
  void Direct(const Request& request, Reply<Response> reply) {
    changes_.Make(request, Stirring(std::move(reply)),
                  [this](const Request& waited, Response& response) {
                    return director_.Prepare(waited, response);
                  });
  }

  // If one of these succeeds, `stream` must last until it is closed or given to EndWatch.
  absl::Status Watch(const v1::WatchRequest& request, watch::Stream& stream);
  absl::Status Watch(const v1::WatchEventsRequest& request, watch::EventStream& stream);
  absl::Status Watch(const v1::WatchSceneRequest& request, SceneStream& stream);
  absl::Status Watch(const v1::BackupRequest& /*request*/, BackupStream& stream) {
    return backup_desk_.Begin(stream);
  }
  absl::StatusOr<v1::MoveWatchResponse> MoveWatch(const v1::MoveWatchRequest& request);
  absl::StatusOr<v1::MoveSceneWatchResponse> MoveSceneWatch(
      const v1::MoveSceneWatchRequest& request);
  void OnWritten(const watch::Stream& stream);
  void OnWritten(watch::EventStream& stream);
  void OnWritten(const SceneStream& stream) { scene_watchers_.OnWritten(stream); }
  void OnWritten(const BackupStream& stream) { backup_desk_.OnWritten(stream); }
  void EndWatch(const watch::Stream& stream) { watchers_.Remove(stream); }
  void EndWatch(watch::EventStream& stream) { event_readers_.Remove(stream); }
  void EndWatch(const SceneStream& stream) { scene_watchers_.Remove(stream); }
  void EndWatch(const BackupStream& stream) { backup_desk_.Remove(stream); }

 private:
  Shard(Options options, Loaded loaded, Loops loops);

  // A change may give an NPC another time to leave, and yet be no change to the NPC.
  template <typename Response>
  Reply<Response> Stirring(Reply<Response> reply) {
    return [this, reply = std::move(reply)](absl::StatusOr<Response> response) {
      if (response.ok()) scene_watchers_.OnUpheaval();
      reply(std::move(response));
    };
  }

  void OnTransition(const sim::Transition& transition);
  void OnExpiry(sim::Serial serial);
  void OnReloaded(const sim::World& before);
  void OnErased(const std::string& player_id);
  watch::News News();
  void Flush();
  void FlushSome();

  Options options_;
  Loop& loop_;
  Loaded loaded_;
  sim::Simulation& simulation_;
  watch::EventLog events_;
  watch::EventReaders event_readers_;
  watch::Watchers watchers_;
  LeaseClock lease_clock_;
  sim::TalkLocks talk_locks_;
  sim::ControlLeases control_leases_;
  Saver saver_;
  Timekeeper timekeeper_;
  Changes changes_;
  Director director_;
  Reloader reloader_;
  Queries queries_;
  TalkDesk talk_desk_;
  ControlDesk control_desk_;
  PlayerStore player_store_;
  SceneDesk scene_desk_;
  SceneWatchers scene_watchers_;
  RelationshipDesk relationship_desk_;
  PlayerDesk player_desk_;
  ForecastDesk forecast_desk_;
  Auditor auditor_;
  BackupDesk backup_desk_;
  Directory directory_;
  std::optional<CommonsDesk> commons_desk_;
  sim::RealTime started_;
  uint64_t reloads_ = 0;
  bool flushing_ = false;
  absl::Status serving_;
};

}  // namespace belfry::shard
