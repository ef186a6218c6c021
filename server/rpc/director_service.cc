#include <functional>

#include "belfry/v1/director_service.grpc.pb.h"
#include "rpc/gateway.h"
#include "rpc/watch_stream.h"

namespace belfry::rpc {
namespace {

using Api = v1::DirectorService;
using Stub = Api::Stub;

class DirectorService : public GatewayOf<Api, Api::WithRawMethod_WatchEvents<Api::Service>> {
 public:
  explicit DirectorService(Gate& gate) : GatewayOf(gate) {
    ServeLater(&Stub::SetClock, [&gate](Shard& shard, const auto& request, const auto& reply) {
      gate.sender.Collect();  // So that every stream that is free is told at once.
      shard.SetClock(request, reply);
    });
    Serve(&Stub::FollowClock,
          [](Shard& shard, const auto& request) { return shard.FollowClock(request); });
    Serve(&Stub::BreakTalks,
          [](Shard& shard, const auto& request) { return shard.talks().BreakAll(request); });
    ServeLater(&Stub::ReportInteraction, [](Shard& shard, const auto& request, const auto& reply) {
      shard.relationships().Report(request, reply);
    });

    ServeLater(&Stub::SetFlags, [](Shard& shard, const auto& request, const auto& reply) {
      shard.SetFlags(request, reply);
    });
    ServeChange(&Stub::SetAnimals);
    ServeChange(&Stub::GiveOrder);
    ServeChange(&Stub::CancelOrder);
    ServeChange(&Stub::StartRaid);
    ServeChange(&Stub::EndRaid);
    ServeChange(&Stub::SpawnNpcs);
    ServeChange(&Stub::RemoveNpcs);
    Serve(&Stub::ListFlags,
          [](Shard& shard, const auto& request) { return shard.queries().ListFlags(request); });
    Serve(&Stub::ListOrders,
          [](Shard& shard, const auto& request) { return shard.queries().ListOrders(request); });
    Serve(&Stub::ListRaids,
          [](Shard& shard, const auto& request) { return shard.queries().ListRaids(request); });

    Serve(&Stub::TakeControl,
          [](Shard& shard, const auto& request) { return shard.controls().Take(request); });
    Serve(&Stub::ReportControl,
          [](Shard& shard, const auto& request) { return shard.controls().Report(request); });
    Serve(&Stub::ReleaseControl,
          [](Shard& shard, const auto& request) { return shard.controls().Release(request); });
    Serve(&Stub::ListControls,
          [](Shard& shard, const auto& request) { return shard.controls().List(request); });
  }

  void ServeStreams() override {
    ServeEventWatches(gate(), role(), std::bind_front(&DirectorService::RequestWatchEvents, this));
  }

 private:
  template <typename Request, typename Response>
  void ServeChange(Method<Stub, Request, Response> method) {
    ServeLater(method, [](Shard& shard, const Request& request, const auto& reply) {
      shard.Direct<Response>(request, reply);
    });
  }
};

}  // namespace

std::unique_ptr<Gateway> NewDirectorService(Gate& gate) {
  return std::make_unique<DirectorService>(gate);
}

}  // namespace belfry::rpc
