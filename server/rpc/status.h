#pragma once

#include <absl/status/status.h>
#include <grpcpp/support/status.h>

namespace belfry::rpc {

// The status for the wire, with its payloads as the details of a google.rpc.Status.
grpc::Status ToGrpc(const absl::Status& status);

}  // namespace belfry::rpc
