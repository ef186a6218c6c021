#include "belfry/talk.h"

#include <algorithm>
#include <utility>

#include "belfry/v1/world_service.grpc.pb.h"
#include "connection.h"

namespace belfry {
namespace {

using std::chrono::milliseconds;
using World = v1::WorldService::Stub;

// Far more often than a lease needs, since a renewal is also how the holder learns of an end.
constexpr milliseconds kLongestRenewalGap{1000};

TalkStart ToStart(const v1::Talk& talk) {
  TalkStart start{FromWire(talk.npc_position())};
  if (talk.has_set_off_ms()) start.set_off = TimeFromWire(talk.set_off_ms());
  if (talk.has_limit_left_ms()) start.limit = milliseconds(talk.limit_left_ms());
  return start;
}

}  // namespace

// The life of one lock. Its methods run on the connection's thread. The calls that begin and end
// the talks of one NPC take turns, so that a talk which the game has dropped cannot spoil the next.
class Talk::Lease : public std::enable_shared_from_this<Lease> {
  std::promise<Result<TalkStart>> start_;
  std::promise<Result<TalkEnd>> end_;

 public:
  Lease(Connection& connection, std::string npc_id)
      : connection_(connection), npc_id_(std::move(npc_id)) {}

  const Pending<TalkStart> started{start_.get_future()};
  const Pending<TalkEnd> ended{end_.get_future()};

  void Begin(const v1::BeginTalkRequest& request) {
    InTurn([this, request](Connection::Patience patience) {
      connection_.Call(&World::AsyncBeginTalk, request, patience,
                       [self = shared_from_this()](const auto& result) {
                         self->OnBegun(result);
                         self->EndTurn();
                       });
    });
  }

  void Release() {
    if (std::exchange(released_, true)) return;
    InTurn([this](Connection::Patience patience) { SendEnd(patience); });
  }

 private:
  // The wait for the turn counts toward the time for which the call is tried.
  void InTurn(const std::function<void(Connection::Patience)>& call) {
    connection_.turns().Take(
        npc_id_, [self = shared_from_this(), call, asked = SteadyClock::now()] {
          Connection::Patience patience = self->connection_.patience();
          patience.retry_for -= floor<milliseconds>(SteadyClock::now() - asked);
          call(patience);
        });
  }

  void EndTurn() { connection_.turns().Done(npc_id_); }

  void OnBegun(const Result<v1::BeginTalkResponse>& result) {
    if (!result.ok()) {
      Finish(result.error());  // First, so that the talk never looks active.
      start_.set_value(result.error());
      return;
    }
    token_ = result->talk().token();
    Heed(result->talk());
    start_.set_value(ToStart(result->talk()));
  }

  void Heed(const v1::Talk& talk) {
    if (talk.end() != v1::TALK_END_UNSPECIFIED) return Finish(FromWire(talk.end()));
    const milliseconds lease(talk.lease_left_ms());
    expires_ = SteadyClock::now() + lease;
    connection_.After(std::min(lease / 3, kLongestRenewalGap),
                      [self = shared_from_this()] { self->Renew(); });
  }

  void Renew() {
    if (released_ || ended.ready()) return;
    v1::RenewTalkRequest request;
    request.set_token(token_);
    // Even after a stall that outlasted the lease, the shard is asked: it may know a better reason.
    const milliseconds left =
        std::max(kLongestRenewalGap, ceil<milliseconds>(expires_ - SteadyClock::now()));
    connection_.Call(&World::AsyncRenewTalk, request, {.retry_for = left, .timeout = left},
                     [self = shared_from_this()](const auto& result) {
                       if (result.ok()) return self->Heed(result->talk());
                       self->Finish(TalkEnd::kExpired);
                     });
  }

  void SendEnd(Connection::Patience patience) {
    if (ended.ready()) return EndTurn();
    v1::EndTalkRequest request;
    request.set_token(token_);
    connection_.Call(&World::AsyncEndTalk, request, patience,
                     [self = shared_from_this()](const auto& result) {
                       self->Finish(result.ok() ? Result<TalkEnd>(FromWire(result->talk().end()))
                                                : result.error());
                       self->EndTurn();
                     });
  }

  void Finish(Result<TalkEnd> end) {
    if (!ended.ready()) end_.set_value(std::move(end));
  }

  Connection& connection_;
  std::string npc_id_;
  std::string token_;
  SteadyClock::time_point expires_;
  bool released_ = false;
};

Talk::Talk(std::shared_ptr<Connection> connection, const TalkRequest& request)
    : connection_(std::move(connection)),
      lease_(std::make_shared<Lease>(*connection_, request.npc_id)) {
  v1::BeginTalkRequest begin;
  begin.set_request_id(NewId());
  begin.set_npc_id(request.npc_id);
  begin.set_player_id(request.player_id);
  *begin.mutable_player_position() = ToWire(request.player_position);
  connection_->Post([lease = lease_, begin] { lease->Begin(begin); });
}

Talk::~Talk() { End(); }

Pending<TalkStart> Talk::started() const { return lease_->started; }

Pending<TalkEnd> Talk::ended() const { return lease_->ended; }

void Talk::End() {
  connection_->Post([lease = lease_] { lease->Release(); });
}

}  // namespace belfry
