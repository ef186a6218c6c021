#pragma once

#include <stdexcept>
#include <string>
#include <utility>

#include "belfry/result.h"
#include "cli/commands.h"

namespace belfry::cli::scenario {

// Why a step cannot be taken. It never leaves Run.
struct Halt : std::runtime_error {
  Halt(Exit status, const std::string& message, std::string reason = "")
      : runtime_error(message), status(status), reason(std::move(reason)) {}

  Exit status;
  std::string reason;  // The shard's, if it refused.
};

template <typename Value>
Value Must(const Result<Value>& result) {
  if (result.ok()) return *result;
  const Error& error = result.error();
  const bool files_fault = error.code == ErrorCode::kInvalid ||
                           error.code == ErrorCode::kNotFound || error.reason == "BAD_CONTENT";
  throw Halt(files_fault ? Exit::kBadInput : Exit::kFailed, error.message, error.reason);
}

template <typename Value>
Value Must(const Pending<Value>& pending) {
  return Must(pending.Wait());
}

}  // namespace belfry::cli::scenario
