#include "rpc/gate.h"

#include <grpcpp/impl/codegen/proto_utils.h>

#include <algorithm>

#include "rpc/player_rules.h"

namespace belfry::rpc {
namespace {

constexpr std::chrono::milliseconds kReviewPeriod{250};

}  // namespace

absl::Status Gate::Receive(Call& call, access::Role least, grpc::ByteBuffer bytes,
                           google::protobuf::Message& request) {
  front.instruments->metrics.CountCall(call.Method());
  absl::Status status = door_.LetIn(call, least, bytes.Length());
  if (status.ok() &&
      !grpc::SerializationTraits<google::protobuf::Message>::Deserialize(&bytes, &request).ok())
    status = shard::InvalidField("request", "is no " + request.GetTypeName());
  CountIfError(status);
  return status;
}

absl::Status Gate::Admit(const Call& call) const {
  if (shard == nullptr)
    return shard::Refusal(v1::ERROR_REASON_NOT_SERVING, "the shard failed to start");
  if (absl::Status serving = shard->Admit(); !serving.ok() || !call.is_by_player()) return serving;
  return PlayerRules(call.caller->subject, front.limits, streams, shard->talks())
      .Check(*call.request);
}

void Gate::Conclude(const Call& call, const absl::Status& outcome,
                    const google::protobuf::Message* response) {
  CountIfError(outcome);
  if (response != nullptr) door_.Charge(call, *response);
  audit_.Note(call, outcome, response);
}

void Gate::CountIfError(const absl::Status& status) const {
  if (!status.ok()) front.instruments->metrics.CountError(shard::ReasonOf(status));
}

void Gate::Tick() {
  const Clock::time_point now = Clock::now();
  if (const auto last = std::exchange(ticked_at_, now)) {
    front.instruments->metrics.ObserveLoopLag(
        std::max<Clock::duration>(now - *last - shard::kFlushPeriod, {}));
  }
  front.instruments->vitals.OnLoopTurn();
  sender.Collect();
  if (now >= review_due_) Review();
  shard->Tick();
}

void Gate::Review() {
  review_due_ = Clock::now() + kReviewPeriod;
  streams.Review(door_);
  const v1::GetStatusResponse status = shard->GetStatus();
  front.instruments->vitals.set_writes_fail(!status.save_error().empty());
  front.instruments->metrics.Update(status);
}

}  // namespace belfry::rpc
