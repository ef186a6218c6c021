#include "belfry/control.h"

#include <mutex>
#include <utility>

#include "connection/lease.h"
#include "connection/stubs.h"

namespace belfry {

// The lease behind a Control. Moves are queued with the calls that begin and end the lease, so one
// is in flight at a time, and the release never overtakes the last.
class Control::Reins final : public Lease<ControlLease, ControlEnd> {
 public:
  Reins(Connection& connection, const ControlRequest& request) : Lease(connection, request.npc_id) {
    take_.set_request_id(NewId());
    take_.set_npc_id(request.npc_id);
    take_.set_lease_ms(request.lease.count());
    take_.set_allow_talks(request.allow_talks);
  }

  // From any thread.
  Pending<Done> Move(const Point& position, std::optional<int32_t> facing_deg) {
    const std::lock_guard lock(mutex_);
    if (waiting_ == nullptr) {
      waiting_ = std::make_shared<PendingMove>();
      connection().Post([this, self = shared_from_this()] {
        EnqueueCall([this](RetryPolicy policy) { SendMove(policy); });
      });
    }
    waiting_->position = position;
    waiting_->facing_deg = facing_deg;
    return waiting_->outcome;
  }

 private:
  struct PendingMove {
    Point position;
    std::optional<int32_t> facing_deg;
    std::promise<Result<Done>> promise;
    Pending<Done> outcome{promise.get_future()};
  };

  static LeaseState StateOf(const v1::Control& control) {
    LeaseState state{.token = control.token(), .start = FromWire(control)};
    state.left = state.start.lease_left;
    if (control.end() != v1::CONTROL_END_UNSPECIFIED) state.end = Known<ControlEnd>(control.end());
    return state;
  }

  template <typename Request, typename Response>
  void Send(Method<DirectorStub, Request, Response> method, const Request& request,
            RetryPolicy policy, const Reply& reply) {
    connection().Call(method, request, policy, [reply](const Result<Response>& result) {
      reply(result.ok() ? Result<LeaseState>(StateOf(result->control())) : result.error());
    });
  }

  void SendBegin(RetryPolicy policy, const Reply& reply) override {
    Send(&DirectorStub::AsyncTakeControl, take_, policy, reply);
  }

  void SendRenewal(RetryPolicy policy, const Reply& reply) override {
    Send(&DirectorStub::AsyncReportControl, WithToken<v1::ReportControlRequest>(), policy, reply);
  }

  void SendEnd(RetryPolicy policy, const Reply& reply) override {
    Send(&DirectorStub::AsyncReleaseControl, WithToken<v1::ReleaseControlRequest>(), policy, reply);
  }

  std::shared_ptr<PendingMove> TakeWaiting() {
    const std::lock_guard lock(mutex_);
    return std::exchange(waiting_, nullptr);
  }

  void SendMove(RetryPolicy policy) {
    const std::shared_ptr<PendingMove> next_move = TakeWaiting();
    if (ended.ready()) return CompleteMove(*next_move, WhyEnded());
    auto request = WithToken<v1::ReportControlRequest>();
    request.set_sequence(++sequence_);
    *request.mutable_position() = ToWire(next_move->position);
    if (const auto facing = next_move->facing_deg) request.set_facing_deg(*facing);
    Send(&DirectorStub::AsyncReportControl, request, policy,
         [this, self = shared_from_this(), next_move](const Result<LeaseState>& state) {
           if (!state.ok()) return CompleteMove(*next_move, state.error());
           const std::optional<ControlEnd> end = state->end;
           if (!end) return CompleteMove(*next_move, Done());
           Finish(*end);
           CompleteMove(*next_move, WhyEnded());
         });
  }

  void CompleteMove(PendingMove& next_move, Result<Done> outcome) {
    next_move.promise.set_value(std::move(outcome));
    OnCallDone();
  }

  Error WhyEnded() const {
    const Result<ControlEnd>& end = ended.Wait();
    if (!end.ok()) return end.error();
    return {ErrorCode::kRefused, "CONTROL_ENDED",
            "the control of " + take_.npc_id() + " has ended: " + std::string(NameOf(*end))};
  }

  v1::TakeControlRequest take_;
  uint64_t sequence_ = 0;

  std::mutex mutex_;
  std::shared_ptr<PendingMove> waiting_;  // The unsent moves, coalesced.
};

Control::Control(std::shared_ptr<Connection> connection, const ControlRequest& request)
    : connection_(std::move(connection)), reins_(std::make_shared<Reins>(*connection_, request)) {
  connection_->Post([reins = reins_] { reins->Begin(); });
}

Control::~Control() { Release(); }

Pending<ControlLease> Control::started() const { return reins_->started; }

Pending<ControlEnd> Control::ended() const { return reins_->ended; }

Pending<Done> Control::Move(const Point& position, std::optional<int32_t> facing_deg) {
  return reins_->Move(position, facing_deg);
}

void Control::Release() {
  connection_->Post([reins = reins_] { reins->Release(); });
}

}  // namespace belfry
