#include "chaos/raw_client.h"

#include "belfry/v1/admin_service.grpc.pb.h"
#include "belfry/v1/world_service.grpc.pb.h"
#include "chaos/recorder.h"
#include "connection/connection.h"

namespace belfry::chaos {
namespace {

using World = v1::WorldService::Stub;

template <typename Request, typename Response>
Result<v1::Talk> Ask(Connection& connection, Method<World, Request, Response> method,
                     const Request& request) {
  const auto talk_of = [](const Response& response) { return response.talk(); };
  return connection.Ask(method, request, connection.patience(), talk_of).Wait();
}

template <typename Request>
Request WithToken(const std::string& token) {
  Request request;
  request.set_token(token);
  return request;
}

Result<v1::Talk> Ask(Connection& connection, const TalkCall& call) {
  if (call.verb == TalkCall::Verb::kRenew) {
    return Ask(connection, &World::AsyncRenewTalk, WithToken<v1::RenewTalkRequest>(call.token));
  }
  if (call.verb == TalkCall::Verb::kEnd) {
    return Ask(connection, &World::AsyncEndTalk, WithToken<v1::EndTalkRequest>(call.token));
  }
  v1::BeginTalkRequest request;
  request.set_request_id(call.request_id);
  request.set_player_id(call.request_id);
  request.set_npc_id(call.npc);
  *request.mutable_player_position() = ToWire(Point());
  return Ask(connection, &World::AsyncBeginTalk, request);
}

}  // namespace

RawClient::RawClient(const ClientOptions& options)
    : connection_(std::make_shared<Connection>(options)) {}

void RawClient::Send(TalkCall& call) {
  const Result<v1::Talk> talk = Ask(*connection_, call);
  if (!talk.ok()) return NoteError(talk.error(), call);
  call.outcome = Outcome::kDone;
  call.token = talk->token();
  call.lease_left = std::chrono::milliseconds(talk->lease_left_ms());
  if (talk->end() != v1::TALK_END_UNSPECIFIED) call.end = Known<TalkEnd>(talk->end());
}

Result<std::vector<Npc>> RawClient::ListNpcs() {
  const auto add = [](const auto& page, auto& npcs) { AppendFromWire(page.npcs(), npcs); };
  return connection_
      ->AskPages<std::vector<Npc>>(&v1::AdminService::Stub::AsyncListNpcs, v1::ListNpcsRequest(),
                                   add)
      .Wait();
}

}  // namespace belfry::chaos
