#pragma once

#include <string>

#include "belfry/v1/errors.pb.h"
#include "google/rpc/status.pb.h"
#include "http/message.h"

// Errors as the Connect protocol has them.
namespace belfry::http {

using Outcome = google::rpc::Status;

// gRPC's numbers for those that the HTTP port gives by itself.
enum class Code : int32_t {
  kOk = 0,
  kInvalidArgument = 3,
  kDeadlineExceeded = 4,
  kPermissionDenied = 7,
  kResourceExhausted = 8,
  kUnimplemented = 12,
  kUnauthenticated = 16,
};

Outcome Fault(Code code, const std::string& message,
              v1::ErrorReason reason = v1::ERROR_REASON_BAD_HTTP_REQUEST);

// The answer to a unary call that failed, with the HTTP status that goes with its code.
Response ErrorResponse(const Outcome& error);

// For what is wrong before the protocol begins, and so has an HTTP status of its own.
Response Refusal(unsigned status, Code code, const std::string& message);

// The last message of a stream, however it ended.
std::string EndOfStream(const Outcome& outcome);

}  // namespace belfry::http
