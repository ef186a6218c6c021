#include <functional>

#include "belfry/v1/admin_service.grpc.pb.h"
#include "rpc/gateway.h"
#include "rpc/watch_stream.h"

namespace belfry::rpc {
namespace {

using Admin = v1::AdminService;
using AdminMethods =
    Mixed<Admin::Service, Admin::WithCallbackMethod_GetStatus, Admin::WithCallbackMethod_ListNpcs,
          Admin::WithCallbackMethod_ListTalks, Admin::WithCallbackMethod_BreakTalk,
          Admin::WithCallbackMethod_Reload, Admin::WithCallbackMethod_ExplainNpc,
          Admin::WithCallbackMethod_Preview, Admin::WithCallbackMethod_ListWarnings,
          Admin::WithCallbackMethod_ExportPlayer, Admin::WithCallbackMethod_ErasePlayer,
          Admin::WithCallbackMethod_ListWatchers, Admin::WithCallbackMethod_DropWatchers,
          Admin::WithCallbackMethod_GetMetrics, Admin::WithRawMethod_Backup>;

class AdminService : public AdminMethods::Service, public Gateway {
 public:
  using Gateway::Gateway;

  grpc::Service& service() override { return *this; }

  Reactor* GetStatus(Context* context, const v1::GetStatusRequest* request,
                     v1::GetStatusResponse* response) override {
    return Serve(context, request, response, [](Shard& shard) { return shard.GetStatus(); });
  }

  Reactor* ListNpcs(Context* context, const v1::ListNpcsRequest* request,
                    v1::ListNpcsResponse* response) override {
    return Serve(context, request, response,
                 [request](Shard& shard) { return shard.queries().ListNpcs(*request); });
  }

  Reactor* ListTalks(Context* context, const v1::ListTalksRequest* request,
                     v1::ListTalksResponse* response) override {
    return Serve(context, request, response,
                 [request](Shard& shard) { return shard.talks().List(*request); });
  }

  Reactor* BreakTalk(Context* context, const v1::BreakTalkRequest* request,
                     v1::BreakTalkResponse* response) override {
    return Serve(context, request, response,
                 [request](Shard& shard) { return shard.talks().Break(*request); });
  }

  Reactor* Reload(Context* context, const v1::ReloadRequest* request,
                  v1::ReloadResponse* response) override {
    return ServeLater(context, request, response, [request](Shard& shard, const auto& reply) {
      shard.Reload(*request, reply);
    });
  }

  Reactor* ExplainNpc(Context* context, const v1::ExplainNpcRequest* request,
                      v1::ExplainNpcResponse* response) override {
    return Serve(context, request, response,
                 [request](Shard& shard) { return shard.Explain(*request); });
  }

  Reactor* Preview(Context* context, const v1::PreviewRequest* request,
                   v1::PreviewResponse* response) override {
    return ServeLater(
        context, request, response, [context, request](Shard& shard, const auto& reply) {
          shard.forecasts().Preview(*request, [context] { return context->IsCancelled(); }, reply);
        });
  }

  Reactor* ListWarnings(Context* context, const v1::ListWarningsRequest* request,
                        v1::ListWarningsResponse* response) override {
    return ServeLater(context, request, response, [request](Shard& shard, const auto& reply) {
      shard.auditor().List(*request, reply);
    });
  }

  Reactor* ExportPlayer(Context* context, const v1::ExportPlayerRequest* request,
                        v1::ExportPlayerResponse* response) override {
    return ServeLater(context, request, response, [request](Shard& shard, const auto& reply) {
      shard.players().Export(*request, reply);
    });
  }

  Reactor* ErasePlayer(Context* context, const v1::ErasePlayerRequest* request,
                       v1::ErasePlayerResponse* response) override {
    return ServeLater(context, request, response, [request](Shard& shard, const auto& reply) {
      shard.players().Erase(*request, reply);
    });
  }

  Reactor* ListWatchers(Context* context, const v1::ListWatchersRequest* request,
                        v1::ListWatchersResponse* response) override {
    return Serve(context, request, response, [this, request](Shard& shard) {
      return gate().streams.List(*request, shard::Arguments(shard.world()));
    });
  }

  Reactor* DropWatchers(Context* context, const v1::DropWatchersRequest* request,
                        v1::DropWatchersResponse* response) override {
    return Serve(context, request, response, [this, request](Shard& shard) {
      return gate().streams.Drop(*request, shard::Arguments(shard.world()));
    });
  }

  // Not on the loop, since it is wanted most when that is stuck.
  Reactor* GetMetrics(Context* context, const v1::GetMetricsRequest* request,
                      v1::GetMetricsResponse* response) override {
    Call call{context, request};
    const absl::Status received = gate().Receive(call, role());
    if (received.ok()) response->set_text(gate().front.instruments->metrics.Text());
    Reactor* reactor = context->DefaultReactor();
    reactor->Finish(ToGrpc(received));
    return reactor;
  }

  void ServeStreams() override {
    ServeBackups(gate(), role(), std::bind_front(&AdminService::RequestBackup, this));
  }
};

}  // namespace

std::unique_ptr<Gateway> NewAdminService(Gate& gate) {
  return std::make_unique<AdminService>(gate, access::Role::kAdmin);
}

}  // namespace belfry::rpc
