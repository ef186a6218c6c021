#include "rpc/door.h"

#include <absl/strings/str_cat.h>

#include <cmath>

#include "belfry/v1/forecast.pb.h"
#include "shard/errors.h"

namespace belfry::rpc {
namespace {

using Clock = access::Allowances::Clock;

// Gives one of access::Secrets's errors its reason.
absl::Status TokenRefusal(const absl::Status& fault) {
  v1::ErrorReason reason = v1::ERROR_REASON_ACCESS_TOKEN_INVALID;
  if (absl::IsNotFound(fault)) reason = v1::ERROR_REASON_ACCESS_TOKEN_MISSING;
  if (absl::IsDeadlineExceeded(fault)) reason = v1::ERROR_REASON_ACCESS_TOKEN_EXPIRED;
  return shard::Refusal(reason, std::string(fault.message()));
}

double CallsForSize(const google::protobuf::Message& message) {
  return std::floor(static_cast<double>(message.ByteSizeLong()) / PlayerLimits::kBytesPerCall);
}

}  // namespace

absl::Status Door::LetIn(Call& call, access::Role least) {
  absl::StatusOr<access::Caller> caller =
      secrets_.Identify(call.Header("authorization"), access::WallNow());
  if (!caller.ok()) return TokenRefusal(caller.status());
  call.caller = *std::move(caller);
  if (call.caller->role < least)
    return RoleTooLow("call " + call.Method(), call.caller->role, least);
  return call.is_by_player() ? Meter(call) : absl::OkStatus();
}

absl::Status Door::Recheck(const Call& call, access::WallTime now) const {
  const absl::Status holds = secrets_.Check(*call.caller, now);
  return holds.ok() ? holds : TokenRefusal(holds);
}

void Door::Charge(const Call& call, const google::protobuf::Message& response) {
  const double calls = call.is_by_player() ? CallsForSize(response) : 0;
  if (calls > 0) allowances_.Spend(call.caller->subject, calls, Clock::now());
}

absl::Status Door::Meter(const Call& call) {
  const bool is_forecast = call.request->GetDescriptor() == v1::ForecastRequest::descriptor();
  const double calls =
      (is_forecast ? PlayerLimits::kCallsPerForecast : 1) + CallsForSize(*call.request);
  const auto wait = ceil<std::chrono::milliseconds>(
      allowances_.TrySpend(call.caller->subject, calls, Clock::now()));
  if (wait.count() == 0) return absl::OkStatus();
  return shard::WithRetryDelay(
      shard::Refusal(v1::ERROR_REASON_TOO_MANY_CALLS,
                     absl::StrCat("a player may make ", allowances_.calls_per_second(),
                                  " calls a second; try again in ", wait.count(), " ms")),
      wait);
}

absl::Status RoleTooLow(const std::string& deed, access::Role role, access::Role least) {
  return shard::Refusal(v1::ERROR_REASON_ROLE_TOO_LOW,
                        absl::StrCat("a ", NameOf(role), " may not ", deed,
                                     ": that needs a token with the role ", NameOf(least)),
                        {{"role", NameOf(least)}});
}

}  // namespace belfry::rpc
