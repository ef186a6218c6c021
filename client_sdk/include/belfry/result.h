#pragma once

#include <chrono>
#include <future>
#include <optional>
#include <string>
#include <utility>
#include <variant>

#include "belfry/types.h"

namespace belfry {

enum class ErrorCode {
  kInvalid,          // The request is wrong, and would be wrong again.
  kNotFound,         // It names something that the shard does not have.
  kRefused,          // Not now: the NPC is absent, away, busy, asleep, late, in a raid or taken.
  kExists,           // It would add what the shard already has.
  kUnavailable,      // No answer from the shard, or it cannot serve. See `outcome_unknown`.
  kUnauthenticated,  // The access token is missing, wrong or has expired.
  kDenied,           // The token's bearer may not do this.
  kOverLimit,        // Too many calls, watches or talks, or too large a request.
  kOther,
};

struct Error {
  ErrorCode code = ErrorCode::kOther;
  std::string reason;   // For programs, such as "NPC_BUSY". Empty if the shard gave no answer.
  std::string message;  // For people.

  // When a refused call is worth trying again: after a real delay, or at a game time.
  std::optional<std::chrono::milliseconds> retry_after;
  std::optional<GameTime> retry_at;

  // A director's change was sent but not confirmed, so it may have been made, or still be. Repeat
  // the call with the same request id.
  bool outcome_unknown = false;
};

// The value of a call that has nothing to tell but that it worked.
struct Done {};

// A value, or why there is none. Check ok() before reading either. As with std::optional, what ->
// gives lasts only as long as the result does.
template <typename T>
class [[nodiscard]] Result {
 public:
  Result(T value) : outcome_(std::move(value)) {}      // NOLINT(google-explicit-constructor)
  Result(Error error) : outcome_(std::move(error)) {}  // NOLINT(google-explicit-constructor)

  bool ok() const { return outcome_.index() == 0; }
  const T& operator*() const& { return std::get<0>(outcome_); }
  T operator*() && { return std::get<0>(std::move(outcome_)); }
  const T* operator->() const { return &**this; }
  const Error& error() const { return std::get<1>(outcome_); }

 private:
  std::variant<T, Error> outcome_;
};

// A result that is on its way. Look at ready() once a frame, or Wait() where blocking is fine.
// Dropping it neither blocks nor cancels the call.
template <typename T>
class Pending {
 public:
  explicit Pending(std::shared_future<Result<T>> future) : future_(std::move(future)) {}

  bool ready() const { return WaitFor(std::chrono::milliseconds(0)); }

  // Returns whether it became ready in that time.
  bool WaitFor(std::chrono::milliseconds time) const {
    return future_.wait_for(time) == std::future_status::ready;
  }

  // Does not block once ready.
  const Result<T>& Wait() const& { return future_.get(); }
  Result<T> Wait() const&& { return future_.get(); }

 private:
  std::shared_future<Result<T>> future_;
};

}  // namespace belfry
