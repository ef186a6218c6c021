#include "api/method_table.h"

#include <absl/strings/strip.h>
#include <google/protobuf/descriptor.h>

#include <utility>

#include "api/shard.h"

namespace belfry::api {
namespace {

using Context = const HandlerContext&;

// Turns an Answer into a codec::Reply of any response.
struct TypedAnswer {
  template <typename Response>
  void operator()(const absl::StatusOr<Response>& result) const {
    answer(result.status(), result.ok() ? &*result : nullptr);
  }
  void operator()(const google::protobuf::Message& response) const {
    answer(absl::OkStatus(), &response);
  }

  Answer answer;
};

// Connects one of the shard's typed streams to a transport's Stream.
template <typename Request, typename Message>
class TypedSubscription : public Subscription, private watch::StreamWriter<Message> {
 public:
  explicit TypedSubscription(Stream& stream) : stream_(stream) {}

  absl::Status Begin(Shard& shard) override {
    return shard.Watch(static_cast<const Request&>(*stream_.request), *this);
  }
  void OnWritten(Shard& shard) override { shard.OnWritten(*this); }
  void End(Shard& shard) override { shard.EndWatch(*this); }

 private:
  void Write(const Message& message, bool has_more) override {
    if constexpr (requires { message.watch_id(); }) {
      if (!message.watch_id().empty()) stream_.SetWatchId(message.watch_id());
    }
    stream_.Write(message, has_more);
  }
  void Close(const absl::Status& status) override { stream_.Close(status); }

  Stream& stream_;
};

// Adds the methods of one service to the table. A method is found by its request's type, and has
// its service's role.
class ServiceRows {
 public:
  ServiceRows(const google::protobuf::ServiceDescriptor& service, std::vector<Method>& table)
      : service_(service), table_(table) {}

  // `work` is given the HandlerContext, the request, the Call and a codec::Reply. The request and
  // the Call last until the reply.
  template <typename Request, typename Work>
  Method& AddWithCall(Work work) {
    Method& method = NewRow(Request::default_instance());
    method.handle = [work](Context context, const Call& call, const Answer& answer) {
      work(context, static_cast<const Request&>(*call.request), call, TypedAnswer{answer});
    };
    return method;
  }

  // `member` is a function of the shard's `handler` that takes the request and returns the
  // response.
  template <typename GetHandler, typename Handler, typename Result, typename Request>
  void Add(GetHandler handler, Result (Handler::*member)(const Request&) const) {
    AddReturning<Request>(handler, member);
  }
  template <typename GetHandler, typename Handler, typename Result, typename Request>
  void Add(GetHandler handler, Result (Handler::*member)(const Request&)) {
    AddReturning<Request>(handler, member);
  }

  // The same for one that answers later.
  template <typename GetHandler, typename Handler, typename Request, typename Response>
  void Add(GetHandler handler, void (Handler::*member)(const Request&, codec::Reply<Response>)) {
    AddWithCall<Request>(
        [=](Context context, const Request& request, const Call&, const TypedAnswer& reply) {
          (std::invoke(handler, *context.shard).*member)(request, reply);
        });
  }

  // The same for a function of the shard itself.
  template <typename Member>
  void Add(Member member) {
    Add(std::identity(), member);
  }

  template <typename Request, typename Message>
  void AddStream() {
    NewRow(Request::default_instance()).subscribe = [](Stream& stream) {
      return std::make_unique<TypedSubscription<Request, Message>>(stream);
    };
  }

 private:
  template <typename Request, typename GetHandler, typename Member>
  void AddReturning(GetHandler handler, Member member) {
    AddWithCall<Request>(
        [=](Context context, const Request& request, const Call&, const TypedAnswer& reply) {
          reply((std::invoke(handler, *context.shard).*member)(request));
        });
  }

  Method& NewRow(const google::protobuf::Message& request_type) {
    const std::string name(absl::StripSuffix(request_type.GetDescriptor()->name(), "Request"));
    return table_.emplace_back(Method{
        .descriptor = service_.FindMethodByName(name),
        .request_type = &request_type,
        .least_role = access::LeastRoleFor(service_.full_name()).value_or(access::Role::kAdmin)});
  }

  const google::protobuf::ServiceDescriptor& service_;
  std::vector<Method>& table_;
};

void HandleForecast(Context context, const v1::ForecastRequest& request, const Call& call,
                    const TypedAnswer& reply) {
  const auto before_slice = [&authorizer = context.authorizer, &call] {
    authorizer.ChargeForecastSlice(call);
    return call.IsCancelled();
  };
  const int64_t most_work =
      call.is_by_player() ? PlayerLimits::kForecastWork : ForecastHandler::kMostWork;
  context.shard->forecasts().Forecast(request, before_slice, reply, most_work);
}

void HandleBeginTalk(Context context, const v1::BeginTalkRequest& request, const Call& call,
                     const TypedAnswer& reply) {
  const size_t most_talks = call.is_by_player() ? context.policy.limits.talks : SIZE_MAX;
  if (most_talks > 0) return reply(context.shard->talks().Begin(request, most_talks));
  reply.answer(RoleTooLow("begin a talk on this shard", call.caller->role, access::Role::kDirector),
               nullptr);
}

void HandleListLevels(Context context, const v1::ListLevelsRequest& request, const Call& call,
                      const TypedAnswer& reply) {
  reply(context.shard->levels().List(request, call.caller->role == access::Role::kAdmin));
}

// A player may not learn which flags there are, or which way depends on which.
void HandleListWays(Context context, const v1::ListWaysRequest& request, const Call& call,
                    const TypedAnswer& reply) {
  if (request.flags().empty() || !call.is_by_player())
    return reply(context.shard->ListWays(request));
  reply.answer(RoleTooLow("ask under other flags", call.caller->role, access::Role::kDirector),
               nullptr);
}

void AddWorldService(ServiceRows rows) {
  rows.Add(&Shard::queries, &QueryHandler::GetMap);
  rows.Add(&Shard::queries, &QueryHandler::ListRooms);
  rows.AddWithCall<v1::ListLevelsRequest>(HandleListLevels);
  rows.Add(&Shard::levels, &LevelHandler::GetGround);
  rows.AddWithCall<v1::ListWaysRequest>(HandleListWays);
  rows.Add(&Shard::queries, &QueryHandler::GetNpc);
  rows.AddWithCall<v1::GetClockRequest>(
      [](Context context, auto&&, auto&&, const TypedAnswer& reply) {
        reply(context.shard->queries().GetClock());
      });
  rows.AddWithCall<v1::ForecastRequest>(HandleForecast);

  rows.AddStream<v1::WatchRequest, v1::WatchResponse>();
  rows.Add(&Shard::MoveWatch);

  rows.AddWithCall<v1::BeginTalkRequest>(HandleBeginTalk);
  rows.Add(&Shard::talks, &TalkHandler::Renew);
  rows.Add(&Shard::talks, &TalkHandler::End);

  rows.Add(&Shard::scenes, &engine::SceneBuilder::Get);
  rows.AddStream<v1::WatchSceneRequest, v1::WatchSceneResponse>();
  rows.Add(&Shard::MoveSceneWatch);
  rows.Add(&Shard::relationships, &RelationshipHandler::Get);
  rows.Add(&Shard::relationships, &RelationshipHandler::List);

  rows.Add(&Shard::directory, &engine::Directory::List);
  rows.Add(&Shard::directory, &engine::Directory::Find);
}

void AddDirectorService(ServiceRows rows) {
  rows.AddWithCall<v1::SetClockRequest>(
      [](Context context, const auto& request, auto&&, const TypedAnswer& reply) {
        context.finished_writes.RunAll();  // So that every stream that is free is told at once.
        context.shard->SetClock(request, reply);
      });
  rows.Add(&Shard::FollowClock);

  rows.Add(&Shard::SetFlags);
  rows.Add(&Shard::Direct<v1::SetAnimalsResponse, v1::SetAnimalsRequest>);
  rows.Add(&Shard::Direct<v1::GiveOrderResponse, v1::GiveOrderRequest>);
  rows.Add(&Shard::Direct<v1::CancelOrderResponse, v1::CancelOrderRequest>);
  rows.Add(&Shard::Direct<v1::StartRaidResponse, v1::StartRaidRequest>);
  rows.Add(&Shard::Direct<v1::EndRaidResponse, v1::EndRaidRequest>);
  rows.Add(&Shard::Direct<v1::SpawnNpcsResponse, v1::SpawnNpcsRequest>);
  rows.Add(&Shard::Direct<v1::RemoveNpcsResponse, v1::RemoveNpcsRequest>);
  rows.Add(&Shard::queries, &QueryHandler::ListFlags);
  rows.Add(&Shard::queries, &QueryHandler::ListOrders);
  rows.Add(&Shard::queries, &QueryHandler::ListRaids);
  rows.Add(&Shard::FindRoute);

  rows.Add(&Shard::controls, &ControlHandler::Take);
  rows.Add(&Shard::controls, &ControlHandler::Report);
  rows.Add(&Shard::controls, &ControlHandler::Release);
  rows.Add(&Shard::controls, &ControlHandler::List);

  rows.Add(&Shard::talks, &TalkHandler::BreakAll);
  rows.Add(&Shard::relationships, &RelationshipHandler::Report);
  rows.AddStream<v1::WatchEventsRequest, v1::WatchEventsResponse>();
}

void HandleGetMetrics(Context context, const v1::GetMetricsRequest& /*request*/,
                      const Call& /*call*/, const TypedAnswer& reply) {
  v1::GetMetricsResponse response;
  response.set_text(context.policy.telemetry->metrics.Text());
  reply(response);
}

void AddAdminService(ServiceRows rows) {
  rows.AddWithCall<v1::GetStatusRequest>(
      [](Context context, auto&&, auto&&, const TypedAnswer& reply) {
        reply(context.shard->GetStatus());
      });
  rows.AddWithCall<v1::GetMetricsRequest>(HandleGetMetrics).off_loop = true;
  rows.Add(&Shard::Reload);
  rows.AddWithCall<v1::ListWarningsRequest>(
      [](Context context, const auto& request, const Call& call, const TypedAnswer& reply) {
        context.shard->warnings().List(request, [&call] { return call.IsCancelled(); }, reply);
      });
  rows.AddStream<v1::BackupRequest, v1::BackupResponse>();

  rows.Add(&Shard::queries, &QueryHandler::ListNpcs);
  rows.Add(&Shard::Explain);
  rows.AddWithCall<v1::PreviewRequest>(
      [](Context context, const auto& request, const Call& call, const TypedAnswer& reply) {
        context.shard->forecasts().Preview(request, [&call] { return call.IsCancelled(); }, reply);
      });

  rows.Add(&Shard::levels, &LevelHandler::GetTiles);
  rows.Add(&Shard::GetPicture);

  rows.Add(&Shard::talks, &TalkHandler::List);
  rows.Add(&Shard::talks, &TalkHandler::Break);
  rows.Add(&Shard::players, &PlayerHandler::Export);
  rows.Add(&Shard::players, &PlayerHandler::Erase);

  rows.AddWithCall<v1::ListWatchersRequest>(
      [](Context context, const auto& request, auto&&, const TypedAnswer& reply) {
        reply(context.streams.List(request, codec::RequestReader(context.shard->world())));
      });
  rows.AddWithCall<v1::DropWatchersRequest>(
      [](Context context, const auto& request, auto&&, const TypedAnswer& reply) {
        reply(context.streams.Drop(request, codec::RequestReader(context.shard->world())));
      });
}

std::vector<Method> BuildTable() {
  const auto service = [](const char* name) -> const google::protobuf::ServiceDescriptor& {
    return *google::protobuf::DescriptorPool::generated_pool()->FindServiceByName(name);
  };
  std::vector<Method> table;
  AddWorldService({service("belfry.v1.WorldService"), table});
  AddDirectorService({service("belfry.v1.DirectorService"), table});
  AddAdminService({service("belfry.v1.AdminService"), table});
  return table;
}

}  // namespace

const std::vector<Method>& MethodTable() {
  static const std::vector<Method> kTable = BuildTable();
  return kTable;
}

}  // namespace belfry::api
