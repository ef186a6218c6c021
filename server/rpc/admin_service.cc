#include <functional>

#include "belfry/v1/admin_service.grpc.pb.h"
#include "rpc/gateway.h"
#include "rpc/watch_stream.h"

namespace belfry::rpc {
namespace {

using Api = v1::AdminService;
using Stub = Api::Stub;

class AdminService : public GatewayOf<Api, Api::WithRawMethod_Backup<Api::Service>> {
 public:
  explicit AdminService(Gate& gate) : GatewayOf(gate) {
    Serve(&Stub::GetStatus,
          [](Shard& shard, const auto& /*request*/) { return shard.GetStatus(); });
    ServeAtOnce(&Stub::GetMetrics, [&gate] {
      v1::GetMetricsResponse response;
      response.set_text(gate.front.instruments->metrics.Text());
      return response;
    });
    ServeLater(&Stub::Reload, [](Shard& shard, const auto& request, const auto& reply) {
      shard.Reload(request, reply);
    });
    ServeLater(&Stub::ListWarnings, [](Shard& shard, const auto& request, const auto& reply) {
      shard.auditor().List(request, reply);
    });

    Serve(&Stub::ListNpcs,
          [](Shard& shard, const auto& request) { return shard.queries().ListNpcs(request); });
    Serve(&Stub::ExplainNpc,
          [](Shard& shard, const auto& request) { return shard.Explain(request); });
    ServeCaller(&Stub::Preview, [](Shard& shard, const auto& request, const Call& call,
                                   const auto& reply) {
      shard.forecasts().Preview(request, [&call] { return call.context->IsCancelled(); }, reply);
    });

    Serve(&Stub::ListTalks,
          [](Shard& shard, const auto& request) { return shard.talks().List(request); });
    Serve(&Stub::BreakTalk,
          [](Shard& shard, const auto& request) { return shard.talks().Break(request); });
    ServeLater(&Stub::ExportPlayer, [](Shard& shard, const auto& request, const auto& reply) {
      shard.players().Export(request, reply);
    });
    ServeLater(&Stub::ErasePlayer, [](Shard& shard, const auto& request, const auto& reply) {
      shard.players().Erase(request, reply);
    });
    Serve(&Stub::ListWatchers, [&gate](Shard& shard, const auto& request) {
      return gate.streams.List(request, shard::Arguments(shard.world()));
    });
    Serve(&Stub::DropWatchers, [&gate](Shard& shard, const auto& request) {
      return gate.streams.Drop(request, shard::Arguments(shard.world()));
    });
  }

  void ServeStreams() override {
    ServeBackups(gate(), role(), std::bind_front(&AdminService::RequestBackup, this));
  }
};

}  // namespace

std::unique_ptr<Gateway> NewAdminService(Gate& gate) {
  return std::make_unique<AdminService>(gate);
}

}  // namespace belfry::rpc
