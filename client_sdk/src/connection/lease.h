#pragma once

#include <algorithm>
#include <chrono>
#include <functional>
#include <future>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "connection/connection.h"

namespace belfry {

// The client side of a talk or control lease: acquires it, renews it until it ends, and releases
// it. A subclass makes the calls. Those that begin and end leases on one NPC are serialised, so
// that a late release cannot interfere with the next lease. The methods are for the connection's
// thread.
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
    EnqueueCall([this](RetryPolicy policy) {
      SendBegin(policy, [self = this->shared_from_this()](const Result<LeaseState>& state) {
        self->OnBegun(state);
        self->OnCallDone();
      });
    });
  }

  void Release() {
    if (std::exchange(released_, true)) return;
    EnqueueCall([this](RetryPolicy policy) {
      if (ended.ready()) return OnCallDone();
      SendEnd(policy, [self = this->shared_from_this()](const Result<LeaseState>& state) {
        self->Finish(state.ok() ? Result<End>(state->end.value_or(End::kUnknown)) : state.error());
        self->OnCallDone();
      });
    });
  }

 protected:
  using RetryPolicy = Connection::RetryPolicy;

  // The state of the lease, as each reply gives it.
  struct LeaseState {
    std::string token;
    std::optional<End> end;
    std::chrono::milliseconds left{};
    Start start;
  };
  using Reply = std::function<void(const Result<LeaseState>&)>;

  virtual void SendBegin(RetryPolicy policy, const Reply& reply) = 0;
  virtual void SendRenewal(RetryPolicy policy, const Reply& reply) = 0;
  virtual void SendEnd(RetryPolicy policy, const Reply& reply) = 0;

  Connection& connection() const { return connection_; }

  template <typename Request>
  Request WithToken() const {
    Request request;
    request.set_token(token_);
    return request;
  }

  // Runs `call` after the earlier calls for this NPC. The wait counts against its retry time.
  void EnqueueCall(const std::function<void(RetryPolicy)>& call) {
    const auto when_due = [self = this->shared_from_this(), call, asked = SteadyClock::now()] {
      RetryPolicy policy = self->connection_.patience();
      policy.retry_for -= floor<std::chrono::milliseconds>(SteadyClock::now() - asked);
      call(policy);
    };
    connection_.sequencer().Enqueue(npc_id_, when_due);
  }

  void OnCallDone() { connection_.sequencer().Done(npc_id_); }

  void Finish(Result<End> end) {
    if (!ended.ready()) end_.set_value(std::move(end));
  }

 private:
  // Far more often than the lease needs, since a renewal is also how the client learns of its end.
  static constexpr std::chrono::milliseconds kLongestRenewalGap{1000};

  void OnBegun(const Result<LeaseState>& state) {
    if (!state.ok()) {
      Finish(state.error());  // First, so that it never looks active.
      start_.set_value(state.error());
      return;
    }
    token_ = state->token;
    OnLeaseState(*state);
    start_.set_value(state->start);
  }

  void OnLeaseState(const LeaseState& state) {
    if (state.end) return Finish(*state.end);
    expires_ = SteadyClock::now() + state.left;
    connection_.After(std::min(state.left / 3, kLongestRenewalGap),
                      [self = this->shared_from_this()] { self->Renew(); });
  }

  void Renew() {
    if (released_ || ended.ready()) return;
    // Ask the shard even if the lease has already run out: it may have ended for another reason.
    const auto left = std::max(kLongestRenewalGap,
                               ceil<std::chrono::milliseconds>(expires_ - SteadyClock::now()));
    SendRenewal({.retry_for = left, .timeout = left},
                [self = this->shared_from_this()](const Result<LeaseState>& state) {
                  if (state.ok()) return self->OnLeaseState(*state);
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
