#include <functional>

#include "belfry/v1/world_service.grpc.pb.h"
#include "rpc/gateway.h"
#include "rpc/watch_stream.h"

namespace belfry::rpc {
namespace {

using World = v1::WorldService;
using WorldMethods =
    Mixed<World::Service, World::WithCallbackMethod_GetMap, World::WithCallbackMethod_GetClock,
          World::WithCallbackMethod_GetNpc, World::WithRawMethod_Watch,
          World::WithCallbackMethod_MoveWatch, World::WithCallbackMethod_BeginTalk,
          World::WithCallbackMethod_RenewTalk, World::WithCallbackMethod_EndTalk,
          World::WithCallbackMethod_ListRooms, World::WithCallbackMethod_GetScene,
          World::WithRawMethod_WatchScene, World::WithCallbackMethod_MoveSceneWatch,
          World::WithCallbackMethod_GetRelationship, World::WithCallbackMethod_ListRelationships,
          World::WithCallbackMethod_Forecast>;

class WorldService : public WorldMethods::Service, public Gateway {
 public:
  using Gateway::Gateway;

  grpc::Service& service() override { return *this; }

  Reactor* GetMap(Context* context, const v1::GetMapRequest* request,
                  v1::GetMapResponse* response) override {
    return Serve(context, request, response,
                 [request](Shard& shard) { return shard.queries().GetMap(*request); });
  }

  Reactor* ListRooms(Context* context, const v1::ListRoomsRequest* request,
                     v1::ListRoomsResponse* response) override {
    return Serve(context, request, response,
                 [request](Shard& shard) { return shard.queries().ListRooms(*request); });
  }

  Reactor* GetClock(Context* context, const v1::GetClockRequest* request,
                    v1::GetClockResponse* response) override {
    return Serve(context, request, response,
                 [](Shard& shard) { return shard.queries().GetClock(); });
  }

  Reactor* Forecast(Context* context, const v1::ForecastRequest* request,
                    v1::ForecastResponse* response) override {
    return ServeCaller(
        context, request, response,
        [context, request](Shard& shard, const Call& call, const auto& reply) {
          const int64_t most_work =
              call.is_by_player() ? PlayerLimits::kForecastWork : shard::ForecastDesk::kMostWork;
          shard.forecasts().Forecast(
              *request, [context] { return context->IsCancelled(); }, reply, most_work);
        });
  }

  Reactor* GetNpc(Context* context, const v1::GetNpcRequest* request,
                  v1::GetNpcResponse* response) override {
    return Serve(context, request, response,
                 [request](Shard& shard) { return shard.queries().GetNpc(*request); });
  }

  Reactor* MoveWatch(Context* context, const v1::MoveWatchRequest* request,
                     v1::MoveWatchResponse* response) override {
    return Serve(context, request, response,
                 [request](Shard& shard) { return shard.MoveWatch(*request); });
  }

  Reactor* BeginTalk(Context* context, const v1::BeginTalkRequest* request,
                     v1::BeginTalkResponse* response) override {
    return ServeCaller(context, request, response,
                       [this, request](Shard& shard, const Call& call, const auto& reply) {
                         const size_t most_talks =
                             call.is_by_player() ? gate().front.limits.talks : SIZE_MAX;
                         if (most_talks > 0)
                           return reply(shard.talks().Begin(*request, most_talks));
                         reply(RoleTooLow("begin a talk on this shard", call.caller->role,
                                          access::Role::kDirector));
                       });
  }

  Reactor* RenewTalk(Context* context, const v1::RenewTalkRequest* request,
                     v1::RenewTalkResponse* response) override {
    return Serve(context, request, response,
                 [request](Shard& shard) { return shard.talks().Renew(*request); });
  }

  Reactor* EndTalk(Context* context, const v1::EndTalkRequest* request,
                   v1::EndTalkResponse* response) override {
    return Serve(context, request, response,
                 [request](Shard& shard) { return shard.talks().End(*request); });
  }

  Reactor* GetScene(Context* context, const v1::GetSceneRequest* request,
                    v1::GetSceneResponse* response) override {
    return ServeLater(context, request, response, [request](Shard& shard, const auto& reply) {
      shard.scenes().Get(*request, reply);
    });
  }

  Reactor* MoveSceneWatch(Context* context, const v1::MoveSceneWatchRequest* request,
                          v1::MoveSceneWatchResponse* response) override {
    return Serve(context, request, response,
                 [request](Shard& shard) { return shard.MoveSceneWatch(*request); });
  }

  Reactor* GetRelationship(Context* context, const v1::GetRelationshipRequest* request,
                           v1::GetRelationshipResponse* response) override {
    return ServeLater(context, request, response, [request](Shard& shard, const auto& reply) {
      shard.relationships().Get(*request, reply);
    });
  }

  Reactor* ListRelationships(Context* context, const v1::ListRelationshipsRequest* request,
                             v1::ListRelationshipsResponse* response) override {
    return ServeLater(context, request, response, [request](Shard& shard, const auto& reply) {
      shard.relationships().List(*request, reply);
    });
  }

  void ServeStreams() override {
    ServeWatches(gate(), role(), std::bind_front(&WorldService::RequestWatch, this));
    ServeSceneWatches(gate(), role(), std::bind_front(&WorldService::RequestWatchScene, this));
  }
};

}  // namespace

std::unique_ptr<Gateway> NewWorldService(Gate& gate) {
  return std::make_unique<WorldService>(gate, access::Role::kPlayer);
}

}  // namespace belfry::rpc
