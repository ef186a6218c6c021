#include "belfry/talk.h"

#include <utility>

#include "belfry/v1/world_service.grpc.pb.h"
#include "lease.h"

namespace belfry {

using std::chrono::milliseconds;
using World = v1::WorldService::Stub;

class Talk::Lock final : public Lease<TalkStart, TalkEnd> {
 public:
  Lock(Connection& connection, const TalkRequest& request) : Lease(connection, request.npc_id) {
    begin_.set_request_id(NewId());
    begin_.set_npc_id(request.npc_id);
    begin_.set_player_id(request.player_id);
    *begin_.mutable_player_position() = ToWire(request.player_position);
  }

 private:
  static Terms TermsOf(const v1::Talk& talk) {
    Terms terms{.token = talk.token(),
                .left = milliseconds(talk.lease_left_ms()),
                .start = {FromWire(talk.npc_position())}};
    if (talk.end() != v1::TALK_END_UNSPECIFIED) terms.end = Known<TalkEnd>(talk.end());
    if (talk.has_set_off_ms()) terms.start.set_off = TimeFromWire(talk.set_off_ms());
    if (talk.has_limit_left_ms()) terms.start.limit = milliseconds(talk.limit_left_ms());
    return terms;
  }

  template <typename Request, typename Response>
  void Send(Method<World, Request, Response> method, const Request& request, Patience patience,
            const Reply& reply) {
    connection().Call(method, request, patience, [reply](const Result<Response>& result) {
      reply(result.ok() ? Result<Terms>(TermsOf(result->talk())) : result.error());
    });
  }

  void SendBegin(Patience patience, const Reply& reply) override {
    Send(&World::AsyncBeginTalk, begin_, patience, reply);
  }

  void SendRenewal(Patience patience, const Reply& reply) override {
    Send(&World::AsyncRenewTalk, WithToken<v1::RenewTalkRequest>(), patience, reply);
  }

  void SendEnd(Patience patience, const Reply& reply) override {
    Send(&World::AsyncEndTalk, WithToken<v1::EndTalkRequest>(), patience, reply);
  }

  v1::BeginTalkRequest begin_;
};

Talk::Talk(std::shared_ptr<Connection> connection, const TalkRequest& request)
    : connection_(std::move(connection)), lock_(std::make_shared<Lock>(*connection_, request)) {
  connection_->Post([lock = lock_] { lock->Begin(); });
}

Talk::~Talk() { End(); }

Pending<TalkStart> Talk::started() const { return lock_->started; }

Pending<TalkEnd> Talk::ended() const { return lock_->ended; }

void Talk::End() {
  connection_->Post([lock = lock_] { lock->Release(); });
}

}  // namespace belfry
