#pragma once

#include <absl/status/statusor.h>

#include <functional>
#include <optional>
#include <string>

#include "store/records.h"

namespace belfry::engine {

// A place where commands are made durable: the shard's database, or etcd. An implementation also
// has `Commit(Attempt, prepare)`, where `prepare` fills in the bytes of the response and returns
// the command's effect in that implementation's terms.
class Committer {
 public:
  // What came of an attempt.
  struct Result {
    absl::StatusOr<std::string> response;
    std::optional<store::RequestRecord> earlier;  // It had the same id, so nothing was changed.
    bool conflict = false;  // Another shard's change came first, so it must be prepared again.
  };

  // One try at committing a request. Both functions are called once, on the shard's loop.
  struct Attempt {
    std::string request_id;  // May be empty.
    std::string request;     // See stored_request.h.
    std::function<void(const Result&)> on_result;
    std::function<void()> on_idle;  // The next attempt may begin. After a conflict it comes second.
  };

  virtual ~Committer() = default;

  // Why nothing can be committed at present, if that is known beforehand.
  virtual absl::Status Availability() const { return absl::OkStatus(); }

  // The error for a command beyond the most that may wait.
  virtual absl::Status QueueFull() const = 0;
};

}  // namespace belfry::engine
