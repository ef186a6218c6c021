#pragma once

#include <absl/status/status.h>

#include <optional>
#include <tuple>

#include "rpc/call.h"

namespace belfry::rpc {

// Picks the calls that get a line in the audit log: each change by an admin, each change to the
// clock, and each that takes data out. Not thread-safe: the shard's loop owns it.
class AuditTrail {
 public:
  // `response` is null for a refusal or a stream.
  void Note(const Call& call, const absl::Status& outcome,
            const google::protobuf::Message* response);

 private:
  bool IsNews(const google::protobuf::Message* follow_response);

  std::optional<std::tuple<uint64_t, bool, bool>> followed_;  // The clock, as last written.
};

}  // namespace belfry::rpc
