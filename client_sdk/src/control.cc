#include "belfry/control.h"

#include <mutex>
#include <utility>

#include "belfry/v1/director_service.grpc.pb.h"
#include "lease.h"

namespace belfry {

using Stub = v1::DirectorService::Stub;

// Moves take turns with the calls that begin and end the lease, so one is in flight at a time, and
// the last is never overtaken by the release.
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
      waiting_ = std::make_shared<Report>();
      connection().Post([this, self = shared_from_this()] {
        InTurn([this](Patience patience) { SendMove(patience); });
      });
    }
    waiting_->position = position;
    waiting_->facing_deg = facing_deg;
    return waiting_->outcome;
  }

 private:
  struct Report {
    Point position;
    std::optional<int32_t> facing_deg;
    std::promise<Result<Done>> promise;
    Pending<Done> outcome{promise.get_future()};
  };

  static Terms TermsOf(const v1::Control& control) {
    Terms terms{.token = control.token(), .start = FromWire(control)};
    terms.left = terms.start.lease_left;
    if (control.end() != v1::CONTROL_END_UNSPECIFIED) terms.end = Known<ControlEnd>(control.end());
    return terms;
  }

  template <typename Request, typename Response>
  void Send(Method<Stub, Request, Response> method, const Request& request, Patience patience,
            const Reply& reply) {
    connection().Call(method, request, patience, [reply](const Result<Response>& result) {
      reply(result.ok() ? Result<Terms>(TermsOf(result->control())) : result.error());
    });
  }

  void SendBegin(Patience patience, const Reply& reply) override {
    Send(&Stub::AsyncTakeControl, take_, patience, reply);
  }

  void SendRenewal(Patience patience, const Reply& reply) override {
    Send(&Stub::AsyncReportControl, WithToken<v1::ReportControlRequest>(), patience, reply);
  }

  void SendEnd(Patience patience, const Reply& reply) override {
    Send(&Stub::AsyncReleaseControl, WithToken<v1::ReleaseControlRequest>(), patience, reply);
  }

  std::shared_ptr<Report> TakeWaiting() {
    const std::lock_guard lock(mutex_);
    return std::exchange(waiting_, nullptr);
  }

  void SendMove(Patience patience) {
    const std::shared_ptr<Report> report = TakeWaiting();
    if (ended.ready()) return Settle(*report, WhyEnded());
    auto request = WithToken<v1::ReportControlRequest>();
    request.set_sequence(++sequence_);
    *request.mutable_position() = ToWire(report->position);
    if (const auto facing = report->facing_deg) request.set_facing_deg(*facing);
    Send(&Stub::AsyncReportControl, request, patience,
         [this, self = shared_from_this(), report](const Result<Terms>& terms) {
           if (!terms.ok()) return Settle(*report, terms.error());
           const std::optional<ControlEnd> end = terms->end;
           if (!end) return Settle(*report, Done());
           Finish(*end);
           Settle(*report, WhyEnded());
         });
  }

  void Settle(Report& report, Result<Done> outcome) {
    report.promise.set_value(std::move(outcome));
    EndTurn();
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
  std::shared_ptr<Report> waiting_;  // The moves that have not been sent, merged.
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
