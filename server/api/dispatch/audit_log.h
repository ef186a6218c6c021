#pragma once

#include <absl/status/status.h>

#include <optional>
#include <tuple>

#include "api/dispatch/call.h"

namespace belfry::api {

// Picks the calls that get a line in the audit log: each change by an admin, each change to the
// clock, and each that takes data out. Not thread-safe: the shard's loop owns it.
class AuditLog {
 public:
  // `response` is null for a refusal or a stream.
  void Record(const Call& call, const absl::Status& outcome,
              const google::protobuf::Message* response);

 private:
  bool HasClockChanged(const google::protobuf::Message* follow_response);

  std::optional<std::tuple<uint64_t, bool, bool>> followed_;  // The clock, as last written.
};

}  // namespace belfry::api
