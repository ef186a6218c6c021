#pragma once

#include <stdexcept>
#include <string>
#include <utility>

#include "belfry/result.h"
#include "cli/commands/commands.h"

namespace belfry::cli::scenario {

// Thrown when a step cannot be run. Run catches it.
struct StepError : std::runtime_error {
  StepError(Exit status, const std::string& message, std::string reason = "")
      : runtime_error(message), status(status), reason(std::move(reason)) {}

  Exit status;
  std::string reason;  // The shard's, if it refused.
};

// Returns the value, or throws the error as a StepError.
template <typename Value>
Value ValueOrThrow(const Result<Value>& result) {
  if (result.ok()) return *result;
  const Error& error = result.error();
  const bool bad_input = error.code == ErrorCode::kInvalid || error.code == ErrorCode::kNotFound ||
                         error.reason == "BAD_CONTENT";
  throw StepError(bad_input ? Exit::kBadInput : Exit::kFailed, error.message, error.reason);
}

template <typename Value>
Value ValueOrThrow(const Pending<Value>& pending) {
  return ValueOrThrow(pending.Wait());
}

}  // namespace belfry::cli::scenario
