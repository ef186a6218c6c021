#pragma once

#include <string>

#include "belfry/v1/errors.pb.h"
#include "google/rpc/status.pb.h"
#include "http/message.h"

// Errors in the Connect protocol's JSON form, and the mapping from gRPC codes to HTTP statuses.
namespace belfry::http {

using RpcStatus = google::rpc::Status;

// The gRPC status codes that the HTTP port itself returns.
enum class Code : int32_t {
  kOk = 0,
  kInvalidArgument = 3,
  kDeadlineExceeded = 4,
  kPermissionDenied = 7,
  kResourceExhausted = 8,
  kUnimplemented = 12,
  kUnauthenticated = 16,
};

RpcStatus MakeError(Code code, const std::string& message,
                    v1::ErrorReason reason = v1::ERROR_REASON_BAD_HTTP_REQUEST);

// The answer to a unary call that failed, with the HTTP status that goes with its code.
Response ErrorResponse(const RpcStatus& error);

// An HTTP-level error, with an explicit HTTP status.
Response Refusal(unsigned status, Code code, const std::string& message);

// The last message of a stream, however it ended.
std::string EndOfStream(const RpcStatus& rpc_status);

}  // namespace belfry::http
