#include "api/dispatch/dispatcher.h"

#include "api/dispatch/player_rules.h"
#include "api/method_table.h"
#include "api/shard.h"

namespace belfry::api {

absl::Status Dispatcher::Receive(Call& call, size_t request_bytes,
                                 absl::FunctionRef<bool(google::protobuf::Message&)> parse) {
  policy_.telemetry->metrics.CountCall(call.method.name());
  call.request.reset(call.method.request_type->New());
  absl::Status status = authorizer_.Authorize(call, request_bytes);
  if (status.ok() && !parse(*call.request)) {
    status = codec::InvalidField("request", "is no " + call.request->GetTypeName());
  }
  CountIfError(status);
  return status;
}

void Dispatcher::Dispatch(const Call& call, Answer answer) {
  if (call.method.off_loop) return Handle(call, answer);
  const Answer conclude = [this, &call, answer = std::move(answer)](
                              const absl::Status& status,
                              const google::protobuf::Message* response) {
    Conclude(call, status, response);
    answer(status, response);
  };
  loop_.Post([this, &call, conclude] {
    const absl::Status admitted = Admit(call);
    admitted.ok() ? Handle(call, conclude) : conclude(admitted, nullptr);
  });
}

absl::Status Dispatcher::Admit(const Call& call) {
  if (shard_ == nullptr)
    return codec::Refusal(v1::ERROR_REASON_NOT_SERVING, "the shard failed to start");
  if (absl::Status serving = shard_->Admit(); !serving.ok() || !call.is_by_player()) return serving;
  return PlayerRules(call.caller->subject, policy_.limits, streams_, shard_->talks())
      .Check(*call.request);
}

void Dispatcher::Conclude(const Call& call, const absl::Status& outcome,
                          const google::protobuf::Message* response) {
  CountIfError(outcome);
  if (response != nullptr) authorizer_.Charge(call, *response);
  audit_log_.Record(call, outcome, response);
}

// The failure is audited, so that a backup that broke off does not show as made.
void Dispatcher::OnStreamFailed(const Call& call, const absl::Status& why) {
  if (!absl::IsCancelled(why)) CountIfError(why);
  audit_log_.Record(call, why, nullptr);
}

void Dispatcher::CountIfError(const absl::Status& status) const {
  if (!status.ok()) policy_.telemetry->metrics.CountError(codec::ReasonOf(status));
}

void Dispatcher::Handle(const Call& call, const Answer& answer) {
  Shard* const shard = call.method.off_loop ? nullptr : shard_;
  call.method.handle({shard, policy_, authorizer_, streams_, finished_writes_}, call, answer);
}

}  // namespace belfry::api
