#include <functional>

#include "belfry/v1/director_service.grpc.pb.h"
#include "rpc/gateway.h"
#include "rpc/watch_stream.h"

namespace belfry::rpc {
namespace {

using Director = v1::DirectorService;
using DirectorMethods =
    Mixed<Director::Service, Director::WithCallbackMethod_SetClock,
          Director::WithCallbackMethod_FollowClock, Director::WithCallbackMethod_BreakTalks,
          Director::WithCallbackMethod_SetFlags, Director::WithCallbackMethod_ListFlags,
          Director::WithCallbackMethod_SetAnimals, Director::WithCallbackMethod_GiveOrder,
          Director::WithCallbackMethod_CancelOrder, Director::WithCallbackMethod_ListOrders,
          Director::WithCallbackMethod_StartRaid, Director::WithCallbackMethod_EndRaid,
          Director::WithCallbackMethod_ListRaids, Director::WithCallbackMethod_TakeControl,
          Director::WithCallbackMethod_ReportControl, Director::WithCallbackMethod_ReleaseControl,
          Director::WithCallbackMethod_ListControls, Director::WithCallbackMethod_SpawnNpcs,
          Director::WithCallbackMethod_RemoveNpcs, Director::WithCallbackMethod_ReportInteraction,
          Director::WithRawMethod_WatchEvents>;

class DirectorService : public DirectorMethods::Service, public Gateway {
 public:
  using Gateway::Gateway;

  grpc::Service& service() override { return *this; }

  Reactor* SetClock(Context* context, const v1::SetClockRequest* request,
                    v1::SetClockResponse* response) override {
    return ServeLater(context, request, response, [this, request](Shard& shard, const auto& reply) {
      gate().sender.Collect();  // So that every stream that is free is told at once.
      shard.SetClock(*request, reply);
    });
  }

  Reactor* FollowClock(Context* context, const v1::FollowClockRequest* request,
                       v1::FollowClockResponse* response) override {
    return Serve(context, request, response,
                 [request](Shard& shard) { return shard.FollowClock(*request); });
  }

  Reactor* BreakTalks(Context* context, const v1::BreakTalksRequest* request,
                      v1::BreakTalksResponse* response) override {
    return Serve(context, request, response,
                 [request](Shard& shard) { return shard.talks().BreakAll(*request); });
  }

  Reactor* SetFlags(Context* context, const v1::SetFlagsRequest* request,
                    v1::SetFlagsResponse* response) override {
    return Direct(context, request, response);
  }

  Reactor* ListFlags(Context* context, const v1::ListFlagsRequest* request,
                     v1::ListFlagsResponse* response) override {
    return Serve(context, request, response,
                 [request](Shard& shard) { return shard.queries().ListFlags(*request); });
  }

  Reactor* SetAnimals(Context* context, const v1::SetAnimalsRequest* request,
                      v1::SetAnimalsResponse* response) override {
    return Direct(context, request, response);
  }

  Reactor* GiveOrder(Context* context, const v1::GiveOrderRequest* request,
                     v1::GiveOrderResponse* response) override {
    return Direct(context, request, response);
  }

  Reactor* CancelOrder(Context* context, const v1::CancelOrderRequest* request,
                       v1::CancelOrderResponse* response) override {
    return Direct(context, request, response);
  }

  Reactor* ListOrders(Context* context, const v1::ListOrdersRequest* request,
                      v1::ListOrdersResponse* response) override {
    return Serve(context, request, response,
                 [request](Shard& shard) { return shard.queries().ListOrders(*request); });
  }

  Reactor* StartRaid(Context* context, const v1::StartRaidRequest* request,
                     v1::StartRaidResponse* response) override {
    return Direct(context, request, response);
  }

  Reactor* EndRaid(Context* context, const v1::EndRaidRequest* request,
                   v1::EndRaidResponse* response) override {
    return Direct(context, request, response);
  }

  Reactor* ListRaids(Context* context, const v1::ListRaidsRequest* request,
                     v1::ListRaidsResponse* response) override {
    return Serve(context, request, response,
                 [request](Shard& shard) { return shard.queries().ListRaids(*request); });
  }

  Reactor* TakeControl(Context* context, const v1::TakeControlRequest* request,
                       v1::TakeControlResponse* response) override {
    return Serve(context, request, response,
                 [request](Shard& shard) { return shard.controls().Take(*request); });
  }

  Reactor* ReportControl(Context* context, const v1::ReportControlRequest* request,
                         v1::ReportControlResponse* response) override {
    return Serve(context, request, response,
                 [request](Shard& shard) { return shard.controls().Report(*request); });
  }

  Reactor* ReleaseControl(Context* context, const v1::ReleaseControlRequest* request,
                          v1::ReleaseControlResponse* response) override {
    return Serve(context, request, response,
                 [request](Shard& shard) { return shard.controls().Release(*request); });
  }

  Reactor* ListControls(Context* context, const v1::ListControlsRequest* request,
                        v1::ListControlsResponse* response) override {
    return Serve(context, request, response,
                 [request](Shard& shard) { return shard.controls().List(*request); });
  }

  Reactor* SpawnNpcs(Context* context, const v1::SpawnNpcsRequest* request,
                     v1::SpawnNpcsResponse* response) override {
    return Direct(context, request, response);
  }

  Reactor* RemoveNpcs(Context* context, const v1::RemoveNpcsRequest* request,
                      v1::RemoveNpcsResponse* response) override {
    return Direct(context, request, response);
  }

  Reactor* ReportInteraction(Context* context, const v1::ReportInteractionRequest* request,
                             v1::ReportInteractionResponse* response) override {
    return ServeLater(context, request, response, [request](Shard& shard, const auto& reply) {
      shard.relationships().Report(*request, reply);
    });
  }

  void ServeStreams() override {
    ServeEventWatches(gate(), role(), std::bind_front(&DirectorService::RequestWatchEvents, this));
  }

 private:
  template <typename Request, typename Response>
  Reactor* Direct(Context* context, const Request* request, Response* response) {
    return ServeLater(context, request, response, [request](Shard& shard, const auto& reply) {
      shard.Direct<Response>(*request, reply);
    });
  }
};

}  // namespace

std::unique_ptr<Gateway> NewDirectorService(Gate& gate) {
  return std::make_unique<DirectorService>(gate, access::Role::kDirector);
}

}  // namespace belfry::rpc
