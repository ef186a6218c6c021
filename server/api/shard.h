#pragma once

#include <memory>
#include <utility>

#include "api/handlers/backup_handler.h"
#include "api/handlers/control_handler.h"
#include "api/handlers/forecast_handler.h"
#include "api/handlers/levels/level_handler.h"
#include "api/handlers/levels/route_handler.h"
#include "api/handlers/player_handler.h"
#include "api/handlers/query_handler.h"
#include "api/handlers/relationship_handler.h"
#include "api/handlers/talk_handler.h"
#include "api/handlers/warnings_handler.h"
#include "engine/engine.h"

namespace belfry::api {

// One running world behind the API's messages: an engine::Engine and the request handlers on top of
// it. It has no sockets, and no threads but those that ask a language model. It trusts its caller:
// tokens and limits are the Dispatcher's job.
// Not thread-safe: call it on its loop, and call Admit before each request.
class Shard {
 public:
  // The loops must be idle when the shard is destroyed.
  static absl::StatusOr<std::unique_ptr<Shard>> Open(const std::shared_ptr<const sim::World>& world,
                                                     engine::Options options, engine::Loops loops);

  // These three are as in engine::Engine.
  absl::Status Join(v1::ShardInfo self) { return engine_.Join(std::move(self)); }
  absl::Status Admit() { return engine_.Admit(); }
  void Tick();

  // Call this one on the disk's loop. See store::Database.
  void CheckFiles() { engine_.database().CheckFiles(); }

  // Refuses all from now on, ends every stream, and saves everything.
  void Stop(engine::Saver::Done done);

  const sim::World& world() const { return engine_.simulation().world(); }

  const QueryHandler& queries() const { return queries_; }
  const engine::Directory& directory() const { return engine_.directory(); }
  TalkHandler& talks() { return talks_; }
  ControlHandler& controls() { return controls_; }
  engine::SceneBuilder& scenes() { return engine_.scenes(); }
  RelationshipHandler& relationships() { return relationships_; }
  PlayerHandler& players() { return players_; }
  ForecastHandler& forecasts() { return forecasts_; }
  LevelHandler& levels() { return levels_; }
  WarningsHandler& warnings() { return warnings_; }

  v1::GetStatusResponse GetStatus() const;
  absl::StatusOr<v1::ExplainNpcResponse> Explain(const v1::ExplainNpcRequest& request) const;
  absl::StatusOr<v1::ListWaysResponse> ListWays(const v1::ListWaysRequest& request) {
    return routes_.ListWays(request, engine_.simulation().now());
  }
  absl::StatusOr<v1::FindRouteResponse> FindRoute(const v1::FindRouteRequest& request) {
    return routes_.Find(request, engine_.simulation().now());
  }
  void GetPicture(const v1::GetPictureRequest& request, codec::Reply<v1::GetPictureResponse> reply);

  void SetClock(const v1::SetClockRequest& request, codec::Reply<v1::SetClockResponse> reply) {
    engine_.authority().SetClock(request, std::move(reply));
  }
  absl::StatusOr<v1::FollowClockResponse> FollowClock(const v1::FollowClockRequest& request) {
    return engine_.authority().Follow(request);
  }
  void SetFlags(const v1::SetFlagsRequest& request, codec::Reply<v1::SetFlagsResponse> reply) {
    engine_.authority().SetFlags(request, std::move(reply));
  }
  void Reload(const v1::ReloadRequest& request, codec::Reply<v1::ReloadResponse> reply);

  // Any other of engine::Director's commands.
  template <typename Response, typename Request>
  void Direct(const Request& request, codec::Reply<Response> reply) {
    engine_.Direct(request, std::move(reply));
  }

  // If one of these succeeds, `stream` must last until it is closed or given to EndWatch.
  absl::Status Watch(const v1::WatchRequest& request, watch::Stream& stream);
  absl::Status Watch(const v1::WatchEventsRequest& request, watch::EventStream& stream);
  absl::Status Watch(const v1::WatchSceneRequest& request, engine::SceneStream& stream) {
    return engine_.scene_watchers().Add(request, stream);
  }
  absl::Status Watch(const v1::BackupRequest& /*request*/, BackupStream& stream) {
    return backups_.Begin(stream);
  }

  absl::StatusOr<v1::MoveWatchResponse> MoveWatch(const v1::MoveWatchRequest& request);
  absl::StatusOr<v1::MoveSceneWatchResponse> MoveSceneWatch(
      const v1::MoveSceneWatchRequest& request) {
    return engine_.scene_watchers().Move(request);
  }

  void OnWritten(const watch::Stream& stream);
  void OnWritten(watch::EventStream& stream);
  void OnWritten(const engine::SceneStream& stream) { engine_.scene_watchers().OnWritten(stream); }
  void OnWritten(const BackupStream& stream) { backups_.OnWritten(stream); }

  void EndWatch(const watch::Stream& stream) { engine_.watchers().Remove(stream); }
  void EndWatch(watch::EventStream& stream) { engine_.event_readers().Remove(stream); }
  void EndWatch(const engine::SceneStream& stream) { engine_.scene_watchers().Remove(stream); }
  void EndWatch(const BackupStream& stream) { backups_.Remove(stream); }

 private:
  Shard(engine::Options options, engine::Loaded loaded, engine::Loops loops);

  void OnErased(const std::string& player_id);

  engine::Engine engine_;
  QueryHandler queries_;
  TalkHandler talks_;
  ControlHandler controls_;
  RelationshipHandler relationships_;
  PlayerHandler players_;
  ForecastHandler forecasts_;
  LevelHandler levels_;
  RouteHandler routes_;
  WarningsHandler warnings_;
  BackupHandler backups_;
};

}  // namespace belfry::api
