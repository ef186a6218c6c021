#pragma once

#include <absl/status/statusor.h>

#include <chrono>
#include <functional>
#include <map>
#include <string>

#include "belfry/v1/errors.pb.h"

namespace google::rpc {
class Status;
}

namespace belfry::codec {

// The completion callback of an asynchronous request. It is called once, on the shard's loop.
// The request may be freed as soon as it is called.
template <typename Response>
using Reply = std::function<void(absl::StatusOr<Response>)>;

// An error with the code that goes with `reason`, and a google.rpc.ErrorInfo as a payload.
absl::Status Refusal(v1::ErrorReason reason, const std::string& message,
                     const std::map<std::string, std::string>& metadata = {});

// The reason in its ErrorInfo, such as "NPC_BUSY", or else the name of its code, such as "OK".
std::string ReasonOf(const absl::Status& status);

// As a transport sends it, with the payloads as details.
google::rpc::Status ToProto(const absl::Status& status);

// `problem` is appended to the field's name: "must not be empty".
absl::Status InvalidField(const std::string& field, const std::string& problem);

absl::Status RequestIdReused();
absl::Status NotSaved(const absl::Status& cause);

// Backpressure: while this many writes are queued for a slow or hung disk, more are refused with
// WriteQueueFull.
inline constexpr size_t kMaxQueuedWrites = 10'000;
absl::Status WriteQueueFull();

// Adds a google.rpc.RetryInfo.
absl::Status WithRetryDelay(absl::Status status, std::chrono::milliseconds delay);

}  // namespace belfry::codec
