#include "rpc/door.h"

#include <absl/strings/str_cat.h>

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

absl::Status TooMany(const std::string& rule, Clock::duration wait) {
  const auto delay = ceil<std::chrono::milliseconds>(wait);
  return shard::WithRetryDelay(
      shard::Refusal(v1::ERROR_REASON_TOO_MANY_CALLS,
                     absl::StrCat(rule, "; try again in ", delay.count(), " ms")),
      delay);
}

}  // namespace

absl::Status Door::LetIn(Call& call, access::Role least, size_t request_bytes) {
  absl::StatusOr<access::Caller> caller =
      secrets_.Identify(call.Header("authorization"), access::WallNow());
  if (!caller.ok()) return TokenRefusal(caller.status());
  call.caller = *std::move(caller);
  if (call.caller->role < least)
    return RoleTooLow("call " + call.Method(), call.caller->role, least);
  return call.is_by_player() ? Meter(call, request_bytes) : absl::OkStatus();
}

absl::Status Door::Recheck(const Call& call, access::WallTime now) const {
  const absl::Status holds = secrets_.Check(*call.caller, now);
  return holds.ok() ? holds : TokenRefusal(holds);
}

void Door::Charge(const Call& call, const google::protobuf::Message& response) {
  if (!call.is_by_player()) return;
  const size_t calls = response.ByteSizeLong() / PlayerLimits::kReplyBytesPerCall;
  if (calls > 0) allowances_.Spend(call.caller->subject, static_cast<double>(calls), Clock::now());
}

void Door::ChargeForecastSlice(const Call& call) {
  if (call.is_by_player()) forecast_slices_.Spend(call.caller->subject, 1, Clock::now());
}

absl::Status Door::Meter(const Call& call, size_t request_bytes) {
  if (request_bytes > PlayerLimits::kRequestBytes)
    return shard::InvalidField("request", "is beyond a player's limit of 512 KiB");
  const std::string& player = call.caller->subject;
  const Clock::time_point now = Clock::now();
  const bool is_forecast = call.request->GetDescriptor() == v1::ForecastRequest::descriptor();
  if (is_forecast) {
    if (const auto wait = forecast_slices_.TrySpend(player, 0, now); wait.count() > 0)
      return TooMany("this player's forecasts have had their share of work", wait);
  }
  const size_t for_size = request_bytes / PlayerLimits::kRequestBytesPerCall;
  const double calls =
      (is_forecast ? PlayerLimits::kCallsPerForecast : 1) + static_cast<double>(for_size);
  const Clock::duration wait = allowances_.TrySpend(player, calls, now);
  if (wait.count() == 0) return absl::OkStatus();
  return TooMany(
      absl::StrCat("a player may make ", allowances_.calls_per_second(), " calls a second"), wait);
}

absl::Status RoleTooLow(const std::string& deed, access::Role role, access::Role least) {
  return shard::Refusal(v1::ERROR_REASON_ROLE_TOO_LOW,
                        absl::StrCat("a ", NameOf(role), " may not ", deed,
                                     ": that needs a token with the role ", NameOf(least)),
                        {{"role", NameOf(least)}});
}

}  // namespace belfry::rpc
