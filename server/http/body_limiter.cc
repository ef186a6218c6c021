#include "http/body_limiter.h"

#include <google/protobuf/util/time_util.h>

#include <utility>

#include "google/rpc/error_details.pb.h"

namespace belfry::http {
namespace {

constexpr size_t kMaxAnonymousBodyBytes = size_t{64} << 10;
constexpr size_t kMaxPlayerBodyBytes = size_t{512} << 10;

bool IsPlayer(const access::Caller& caller) {
  return caller != nullptr && caller->role == access::Role::kPlayer;
}

}  // namespace

Response BodyLimiter::Limits::TooLargeResponse() const {
  if (max_body_bytes == kMaxAnonymousBodyBytes)
    return ErrorResponse(
        MakeError(Code::kUnauthenticated, "a body of over 64 KiB needs a good access token"));
  return Refusal(413, Code::kResourceExhausted,
                 IsPlayer(caller) ? "a player's request may have a body of at most 512 KiB"
                                  : "a request's body may have at most 4 MiB");
}

bool BodyLimiter::Limits::MayCall(const std::string& service) const {
  const std::optional<access::Role> least = access::LeastRoleFor(service);
  return !least || (caller != nullptr && caller->role >= *least);
}

BodyLimiter::Limits BodyLimiter::LimitsFor(const Request& head, access::Secrets& secrets) {
  auto caller = secrets.Identify(head.Header("authorization"), access::WallNow());
  if (!caller.ok()) return {nullptr, kMaxAnonymousBodyBytes};
  if (IsPlayer(*caller)) return {*std::move(caller), kMaxPlayerBodyBytes};
  return {*std::move(caller)};
}

std::optional<RpcStatus> BodyLimiter::Throttle(const Limits& limits, size_t body_bytes) {
  const size_t kibibytes = body_bytes >> 10;
  if (!IsPlayer(limits.caller) || kibibytes == 0) return std::nullopt;
  const auto wait = ceil<std::chrono::milliseconds>(kibibytes_.TrySpend(
      limits.caller->subject, static_cast<double>(kibibytes), access::RateLimiter::Clock::now()));
  if (wait.count() == 0) return std::nullopt;
  RpcStatus refusal =
      MakeError(Code::kResourceExhausted, "a player may send 256 KiB of bodies a second",
                v1::ERROR_REASON_TOO_MANY_CALLS);
  google::rpc::RetryInfo retry;
  *retry.mutable_retry_delay() =
      google::protobuf::util::TimeUtil::MillisecondsToDuration(wait.count());
  refusal.add_details()->PackFrom(retry);
  return refusal;
}

}  // namespace belfry::http
