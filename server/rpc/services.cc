#include "rpc/services.h"

#include <grpcpp/server_builder.h>

#include <functional>
#include <utility>

#include "belfry/v1/admin_service.grpc.pb.h"
#include "belfry/v1/director_service.grpc.pb.h"
#include "belfry/v1/world_service.grpc.pb.h"
#include "rpc/status.h"
#include "rpc/watch_stream.h"

namespace belfry::rpc {
namespace {

using Context = grpc::CallbackServerContext;
using Reactor = grpc::ServerUnaryReactor;
using shard::Shard;

// A service whose methods are each served in their own way. gRPC has a ready-made one only for
// those that are all alike.
template <typename Plain, template <typename> typename... Methods>
struct Mixed {
  using Service = Plain;
};
template <typename Plain, template <typename> typename First, template <typename> typename... Rest>
struct Mixed<Plain, First, Rest...> : Mixed<First<Plain>, Rest...> {};

using World = v1::WorldService;
using WorldMethods =
    Mixed<World::Service, World::WithCallbackMethod_GetMap, World::WithCallbackMethod_GetClock,
          World::WithCallbackMethod_GetNpc, World::WithRawMethod_Watch,
          World::WithCallbackMethod_MoveWatch, World::WithCallbackMethod_BeginTalk,
          World::WithCallbackMethod_RenewTalk, World::WithCallbackMethod_EndTalk>;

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
          Director::WithCallbackMethod_RemoveNpcs, Director::WithRawMethod_WatchEvents>;

// Takes a service's calls to the shard's loop. gRPC keeps a request and its response alive until
// the call is finished.
class Gateway {
 public:
  explicit Gateway(Gate& gate) : gate_(gate) {}

 protected:
  Gate& gate() { return gate_; }

  // For a call that answers through a shard::Reply.
  template <typename Response, typename Call>
  Reactor* ServeLater(Context* context, Response* response, Call call) {
    Reactor* reactor = context->DefaultReactor();
    gate_.loop.Post([this, reactor, response, call] {
      const auto reply = [reactor, response](absl::StatusOr<Response> result) {
        const grpc::Status status = ToGrpc(result.status());
        if (result.ok()) *response = *std::move(result);
        reactor->Finish(status);
      };
      if (const absl::Status admitted = gate_.Admit(); admitted.ok()) {
        call(*gate_.shard, reply);
      } else {
        reply(admitted);
      }
    });
    return reactor;
  }

  // For a call that returns its answer.
  template <typename Response, typename Call>
  Reactor* Serve(Context* context, Response* response, Call call) {
    return ServeLater(context, response,
                      [call](Shard& shard, const auto& reply) { reply(call(shard)); });
  }

 private:
  Gate& gate_;
};

class WorldService : public WorldMethods::Service, Gateway {
 public:
  using Gateway::Gateway;

  Reactor* GetMap(Context* context, const v1::GetMapRequest* request,
                  v1::GetMapResponse* response) override {
    return Serve(context, response,
                 [request](Shard& shard) { return shard.queries().GetMap(*request); });
  }

  Reactor* GetClock(Context* context, const v1::GetClockRequest* /*request*/,
                    v1::GetClockResponse* response) override {
    return Serve(context, response, [](Shard& shard) { return shard.queries().GetClock(); });
  }

  Reactor* GetNpc(Context* context, const v1::GetNpcRequest* request,
                  v1::GetNpcResponse* response) override {
    return Serve(context, response,
                 [request](Shard& shard) { return shard.queries().GetNpc(*request); });
  }

  void ServeStreams() { ServeWatches(gate(), std::bind_front(&WorldService::RequestWatch, this)); }

  Reactor* MoveWatch(Context* context, const v1::MoveWatchRequest* request,
                     v1::MoveWatchResponse* response) override {
    return Serve(context, response, [request](Shard& shard) { return shard.MoveWatch(*request); });
  }

  Reactor* BeginTalk(Context* context, const v1::BeginTalkRequest* request,
                     v1::BeginTalkResponse* response) override {
    return Serve(context, response,
                 [request](Shard& shard) { return shard.talks().Begin(*request); });
  }

  Reactor* RenewTalk(Context* context, const v1::RenewTalkRequest* request,
                     v1::RenewTalkResponse* response) override {
    return Serve(context, response,
                 [request](Shard& shard) { return shard.talks().Renew(*request); });
  }

  Reactor* EndTalk(Context* context, const v1::EndTalkRequest* request,
                   v1::EndTalkResponse* response) override {
    return Serve(context, response,
                 [request](Shard& shard) { return shard.talks().End(*request); });
  }
};

class DirectorService : public DirectorMethods::Service, Gateway {
 public:
  using Gateway::Gateway;

  Reactor* SetClock(Context* context, const v1::SetClockRequest* request,
                    v1::SetClockResponse* response) override {
    return ServeLater(context, response, [this, request](Shard& shard, const auto& reply) {
      gate().sender.Collect();  // So that every stream that is free is told at once.
      shard.SetClock(*request, reply);
    });
  }

  Reactor* FollowClock(Context* context, const v1::FollowClockRequest* request,
                       v1::FollowClockResponse* response) override {
    return Serve(context, response,
                 [request](Shard& shard) { return shard.FollowClock(*request); });
  }

  Reactor* BreakTalks(Context* context, const v1::BreakTalksRequest* request,
                      v1::BreakTalksResponse* response) override {
    return Serve(context, response,
                 [request](Shard& shard) { return shard.talks().BreakAll(*request); });
  }

  Reactor* SetFlags(Context* context, const v1::SetFlagsRequest* request,
                    v1::SetFlagsResponse* response) override {
    return Direct(context, request, response);
  }

  Reactor* ListFlags(Context* context, const v1::ListFlagsRequest* request,
                     v1::ListFlagsResponse* response) override {
    return Serve(context, response,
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
    return Serve(context, response,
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
    return Serve(context, response,
                 [request](Shard& shard) { return shard.queries().ListRaids(*request); });
  }

  Reactor* TakeControl(Context* context, const v1::TakeControlRequest* request,
                       v1::TakeControlResponse* response) override {
    return Serve(context, response,
                 [request](Shard& shard) { return shard.controls().Take(*request); });
  }

  Reactor* ReportControl(Context* context, const v1::ReportControlRequest* request,
                         v1::ReportControlResponse* response) override {
    return Serve(context, response,
                 [request](Shard& shard) { return shard.controls().Report(*request); });
  }

  Reactor* ReleaseControl(Context* context, const v1::ReleaseControlRequest* request,
                          v1::ReleaseControlResponse* response) override {
    return Serve(context, response,
                 [request](Shard& shard) { return shard.controls().Release(*request); });
  }

  Reactor* ListControls(Context* context, const v1::ListControlsRequest* request,
                        v1::ListControlsResponse* response) override {
    return Serve(context, response,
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

  void ServeStreams() {
    ServeEventWatches(gate(), std::bind_front(&DirectorService::RequestWatchEvents, this));
  }

 private:
  template <typename Request, typename Response>
  Reactor* Direct(Context* context, const Request* request, Response* response) {
    return ServeLater(context, response, [request](Shard& shard, const auto& reply) {
      shard.Direct<Response>(*request, reply);
    });
  }
};

class AdminService : public v1::AdminService::CallbackService, Gateway {
 public:
  using Gateway::Gateway;

  Reactor* GetStatus(Context* context, const v1::GetStatusRequest* /*request*/,
                     v1::GetStatusResponse* response) override {
    return Serve(context, response, [](Shard& shard) { return shard.GetStatus(); });
  }

  Reactor* ListNpcs(Context* context, const v1::ListNpcsRequest* request,
                    v1::ListNpcsResponse* response) override {
    return Serve(context, response,
                 [request](Shard& shard) { return shard.queries().ListNpcs(*request); });
  }

  Reactor* ListTalks(Context* context, const v1::ListTalksRequest* request,
                     v1::ListTalksResponse* response) override {
    return Serve(context, response,
                 [request](Shard& shard) { return shard.talks().List(*request); });
  }

  Reactor* BreakTalk(Context* context, const v1::BreakTalkRequest* request,
                     v1::BreakTalkResponse* response) override {
    return Serve(context, response,
                 [request](Shard& shard) { return shard.talks().Break(*request); });
  }

  Reactor* Reload(Context* context, const v1::ReloadRequest* request,
                  v1::ReloadResponse* response) override {
    return ServeLater(context, response, [request](Shard& shard, const auto& reply) {
      shard.Reload(*request, reply);
    });
  }
};

}  // namespace

struct Services::Parts {
  explicit Parts(Gate& gate) : world(gate), director(gate), admin(gate) {}

  WorldService world;
  DirectorService director;
  AdminService admin;
};

Services::Services(Gate& gate) : parts_(std::make_unique<Parts>(gate)) {}

Services::~Services() = default;

void Services::Register(grpc::ServerBuilder& builder) {
  builder.RegisterService(&parts_->world);
  builder.RegisterService(&parts_->director);
  builder.RegisterService(&parts_->admin);
}

void Services::ServeStreams() {
  parts_->world.ServeStreams();
  parts_->director.ServeStreams();
}

}  // namespace belfry::rpc
