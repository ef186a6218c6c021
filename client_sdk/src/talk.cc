#include "belfry/talk.h"

#include <utility>

#include "connection/lease.h"
#include "connection/stubs.h"

namespace belfry {

// The lease behind a Talk.
class Talk::Lock final : public Lease<TalkStart, TalkEnd> {
 public:
  Lock(Connection& connection, const TalkRequest& request) : Lease(connection, request.npc_id) {
    begin_.set_request_id(NewId());
    begin_.set_npc_id(request.npc_id);
    begin_.set_player_id(request.player_id);
    *begin_.mutable_player_position() = ToWire(request.player_position);
  }

 private:
  static LeaseState StateOf(const v1::Talk& talk) {
    LeaseState state{.token = talk.token(),
                     .left = std::chrono::milliseconds(talk.lease_left_ms()),
                     .start = {FromWire(talk.npc_position())}};
    if (talk.end() != v1::TALK_END_UNSPECIFIED) state.end = Known<TalkEnd>(talk.end());
    if (talk.has_set_off_ms()) state.start.set_off = TimeFromWire(talk.set_off_ms());
    if (talk.has_limit_left_ms())
      state.start.limit = std::chrono::milliseconds(talk.limit_left_ms());
    return state;
  }

  template <typename Request, typename Response>
  void Send(Method<WorldStub, Request, Response> method, const Request& request, RetryPolicy policy,
            const Reply& reply) {
    connection().Call(method, request, policy, [reply](const Result<Response>& result) {
      reply(result.ok() ? Result<LeaseState>(StateOf(result->talk())) : result.error());
    });
  }

  void SendBegin(RetryPolicy policy, const Reply& reply) override {
    Send(&WorldStub::AsyncBeginTalk, begin_, policy, reply);
  }

  void SendRenewal(RetryPolicy policy, const Reply& reply) override {
    Send(&WorldStub::AsyncRenewTalk, WithToken<v1::RenewTalkRequest>(), policy, reply);
  }

  void SendEnd(RetryPolicy policy, const Reply& reply) override {
    Send(&WorldStub::AsyncEndTalk, WithToken<v1::EndTalkRequest>(), policy, reply);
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
