#pragma once

#include <absl/status/status.h>

#include "access/allowances.h"
#include "rpc/call.h"
#include "rpc/front.h"

namespace belfry::rpc {

// Decides who comes in, by their token, their role and how often they call. It needs nothing of the
// shard, so a refusal costs its loop no time. Thread-safe.
class Door {
 public:
  explicit Door(const Front& front)
      : secrets_(*front.secrets), allowances_(front.limits.calls_per_second) {}

  // Sets the call's `caller`, if its token is good.
  absl::Status LetIn(Call& call, access::Role least, size_t request_bytes);

  // Whether the token of one who has come in still holds.
  absl::Status Recheck(const Call& call, access::WallTime now) const;

  // Counts a large answer toward a player's calls.
  void Charge(const Call& call, const google::protobuf::Message& response);

  void ChargeForecastSlice(const Call& call);

 private:
  absl::Status Meter(const Call& call, size_t request_bytes);

  access::Secrets& secrets_;
  access::Allowances allowances_;
  access::Allowances forecast_slices_{PlayerLimits::kForecastSlicesPerSecond};
};

absl::Status RoleTooLow(const std::string& deed, access::Role role, access::Role least);

}  // namespace belfry::rpc
