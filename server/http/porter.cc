#include "http/porter.h"

#include <google/protobuf/util/time_util.h>

#include <utility>

#include "google/rpc/error_details.pb.h"

namespace belfry::http {
namespace {

constexpr size_t kStrangersBytes = size_t{64} << 10;
constexpr size_t kPlayersBytes = size_t{512} << 10;

bool IsPlayer(const access::Caller& caller) {
  return caller != nullptr && caller->role == access::Role::kPlayer;
}

}  // namespace

Response Porter::Pass::RefusalOfMore() const {
  if (most_bytes == kStrangersBytes)
    return ErrorResponse(
        Fault(Code::kUnauthenticated, "a body of over 64 KiB needs a good access token"));
  return Refusal(413, Code::kResourceExhausted,
                 IsPlayer(caller) ? "a player's request may have a body of at most 512 KiB"
                                  : "a request's body may have at most 4 MiB");
}

bool Porter::Pass::MayCall(const std::string& service) const {
  const std::optional<access::Role> least = access::LeastRoleFor(service);
  return !least || (caller != nullptr && caller->role >= *least);
}

Porter::Pass Porter::Check(const Request& head, access::Secrets& secrets) {
  auto caller = secrets.Identify(head.Header("authorization"), access::WallNow());
  if (!caller.ok()) return {nullptr, kStrangersBytes};
  if (IsPlayer(*caller)) return {*std::move(caller), kPlayersBytes};
  return {*std::move(caller)};
}

std::optional<Outcome> Porter::Meter(const Pass& pass, size_t body_bytes) {
  const size_t kibibytes = body_bytes >> 10;
  if (!IsPlayer(pass.caller) || kibibytes == 0) return std::nullopt;
  const auto wait = ceil<std::chrono::milliseconds>(kibibytes_.TrySpend(
      pass.caller->subject, static_cast<double>(kibibytes), access::Allowances::Clock::now()));
  if (wait.count() == 0) return std::nullopt;
  Outcome refusal = Fault(Code::kResourceExhausted, "a player may send 256 KiB of bodies a second",
                          v1::ERROR_REASON_TOO_MANY_CALLS);
  google::rpc::RetryInfo retry;
  *retry.mutable_retry_delay() =
      google::protobuf::util::TimeUtil::MillisecondsToDuration(wait.count());
  refusal.add_details()->PackFrom(retry);
  return refusal;
}

}  // namespace belfry::http
