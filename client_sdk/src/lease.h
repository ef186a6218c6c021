#pragma once

#include <algorithm>
#include <chrono>
#include <functional>
#include <future>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "connection.h"

namespace belfry {

// The life of a talk or of control: begun, renewed until it ends, and released. A subclass makes
// the calls. Those that begin and end the leases on one NPC take turns, so that a lease which the
// game has dropped cannot spoil the next. The methods are for the connection's thread.
template <typename Start, typename End>
class Lease : public std::enable_shared_from_this<Lease<Start, End>> {
  std::promise<Result<Start>> start_;
  std::promise<Result<End>> end_;

 public:
  Lease(Connection& connection, std::string npc_id)
      : connection_(connection), npc_id_(std::move(npc_id)) {}
  virtual ~Lease() = default;

  const Pending<Start> started{start_.get_future()};
  const Pending<End> ended{end_.get_future()};

  void Begin() {
    InTurn([this](Patience patience) {
      SendBegin(patience, [self = this->shared_from_this()](const Result<Terms>& terms) {
        self->OnBegun(terms);
        self->EndTurn();
      });
    });
  }

  void Release() {
    if (std::exchange(released_, true)) return;
    InTurn([this](Patience patience) {
      if (ended.ready()) return EndTurn();
      SendEnd(patience, [self = this->shared_from_this()](const Result<Terms>& terms) {
        self->Finish(terms.ok() ? Result<End>(terms->end.value_or(End::kUnknown)) : terms.error());
        self->EndTurn();
      });
    });
  }

 protected:
  using Patience = Connection::Patience;

  // What the shard says of the lease in each reply.
  struct Terms {
    std::string token;
    std::optional<End> end;
    std::chrono::milliseconds left{};
    Start start;
  };
  using Reply = std::function<void(const Result<Terms>&)>;

  virtual void SendBegin(Patience patience, const Reply& reply) = 0;
  virtual void SendRenewal(Patience patience, const Reply& reply) = 0;
  virtual void SendEnd(Patience patience, const Reply& reply) = 0;

  Connection& connection() const { return connection_; }

  template <typename Request>
  Request WithToken() const {
    Request request;
    request.set_token(token_);
    return request;
  }

  // The wait for the turn counts toward the time for which the call is tried.
  void InTurn(const std::function<void(Patience)>& call) {
    const auto when_due = [self = this->shared_from_this(), call, asked = SteadyClock::now()] {
      Patience patience = self->connection_.patience();
      patience.retry_for -= floor<std::chrono::milliseconds>(SteadyClock::now() - asked);
      call(patience);
    };
    connection_.turns().Take(npc_id_, when_due);
  }

  void EndTurn() { connection_.turns().Done(npc_id_); }

  void Finish(Result<End> end) {
    if (!ended.ready()) end_.set_value(std::move(end));
  }

 private:
  // Far more often than a lease needs, since a renewal is also how the holder learns of an end.
  static constexpr std::chrono::milliseconds kLongestRenewalGap{1000};

  void OnBegun(const Result<Terms>& terms) {
    if (!terms.ok()) {
      Finish(terms.error());  // First, so that it never looks active.
      start_.set_value(terms.error());
      return;
    }
    token_ = terms->token;
    Heed(*terms);
    start_.set_value(terms->start);
  }

  void Heed(const Terms& terms) {
    if (terms.end) return Finish(*terms.end);
    expires_ = SteadyClock::now() + terms.left;
    connection_.After(std::min(terms.left / 3, kLongestRenewalGap),
                      [self = this->shared_from_this()] { self->Renew(); });
  }

  void Renew() {
    if (released_ || ended.ready()) return;
    // Even after a stall that outlasted the lease, the shard is asked: it may know a better reason.
    const auto left = std::max(kLongestRenewalGap,
                               ceil<std::chrono::milliseconds>(expires_ - SteadyClock::now()));
    SendRenewal({.retry_for = left, .timeout = left},
                [self = this->shared_from_this()](const Result<Terms>& terms) {
                  if (terms.ok()) return self->Heed(*terms);
                  self->Finish(End::kExpired);
                });
  }

  Connection& connection_;
  std::string npc_id_;
  std::string token_;
  SteadyClock::time_point expires_;
  bool released_ = false;
};

}  // namespace belfry
