#include <functional>

#include "belfry/v1/world_service.grpc.pb.h"
#include "rpc/gateway.h"
#include "rpc/watch_stream.h"

namespace belfry::rpc {
namespace {

using Api = v1::WorldService;
using Stub = Api::Stub;

class WorldService
    : public GatewayOf<Api, Api::WithRawMethod_Watch<Api::WithRawMethod_WatchScene<Api::Service>>> {
 public:
  explicit WorldService(Gate& gate) : GatewayOf(gate) {
    Serve(&Stub::GetMap,
          [](Shard& shard, const auto& request) { return shard.queries().GetMap(request); });
    Serve(&Stub::ListRooms,
          [](Shard& shard, const auto& request) { return shard.queries().ListRooms(request); });
    Serve(&Stub::GetClock,
          [](Shard& shard, const auto& /*request*/) { return shard.queries().GetClock(); });
    Serve(&Stub::GetNpc,
          [](Shard& shard, const auto& request) { return shard.queries().GetNpc(request); });
    ServeCaller(&Stub::Forecast, std::bind_front(&WorldService::Foretell, this));
    Serve(&Stub::MoveWatch,
          [](Shard& shard, const auto& request) { return shard.MoveWatch(request); });

    ServeCaller(&Stub::BeginTalk, std::bind_front(&WorldService::TryToTalk, this));
    Serve(&Stub::RenewTalk,
          [](Shard& shard, const auto& request) { return shard.talks().Renew(request); });
    Serve(&Stub::EndTalk,
          [](Shard& shard, const auto& request) { return shard.talks().End(request); });

    ServeLater(&Stub::GetScene, [](Shard& shard, const auto& request, const auto& reply) {
      shard.scenes().Get(request, reply);
    });
    Serve(&Stub::MoveSceneWatch,
          [](Shard& shard, const auto& request) { return shard.MoveSceneWatch(request); });
    ServeLater(&Stub::GetRelationship, [](Shard& shard, const auto& request, const auto& reply) {
      shard.relationships().Get(request, reply);
    });
    ServeLater(&Stub::ListRelationships, [](Shard& shard, const auto& request, const auto& reply) {
      shard.relationships().List(request, reply);
    });

    Serve(&Stub::ListShards,
          [](Shard& shard, const auto& request) { return shard.directory().List(request); });
    Serve(&Stub::FindShard,
          [](Shard& shard, const auto& request) { return shard.directory().Find(request); });
  }

  void ServeStreams() override {
    ServeWatches(gate(), role(), std::bind_front(&WorldService::RequestWatch, this));
    ServeSceneWatches(gate(), role(), std::bind_front(&WorldService::RequestWatchScene, this));
  }

 private:
  void Foretell(Shard& shard, const v1::ForecastRequest& request, const Call& call,
                const shard::Reply<v1::ForecastResponse>& reply) {
    const auto before_slice = [this, &call] {
      gate().ChargeForecastSlice(call);
      return call.context->IsCancelled();
    };
    shard.forecasts().Forecast(
        request, before_slice, reply,
        call.is_by_player() ? PlayerLimits::kForecastWork : shard::ForecastDesk::kMostWork);
  }

  void TryToTalk(Shard& shard, const v1::BeginTalkRequest& request, const Call& call,
                 const shard::Reply<v1::BeginTalkResponse>& reply) {
    const size_t most_talks = call.is_by_player() ? gate().front.limits.talks : SIZE_MAX;
    if (most_talks > 0) return reply(shard.talks().Begin(request, most_talks));
    reply(RoleTooLow("begin a talk on this shard", call.caller->role, access::Role::kDirector));
  }
};

}  // namespace

std::unique_ptr<Gateway> NewWorldService(Gate& gate) {
  return std::make_unique<WorldService>(gate);
}

}  // namespace belfry::rpc
