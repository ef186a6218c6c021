#pragma once

#include <chrono>
#include <mutex>
#include <utility>
#include <vector>

#include "chaos/checks/history.h"

namespace belfry::chaos {

// Notes in a TalkCall or a Change that its try has failed.
template <typename Record>
void NoteError(const Error& error, Record& record) {
  if (error.code == ErrorCode::kUnavailable) return;
  record.outcome = Outcome::kRefused;
  record.refusal = error.reason.empty() ? error.message : error.reason;
}

// The history of a run as it grows, and the one clock of its records. Thread-safe.
class Recorder {
 public:
  explicit Recorder(History start) : history_(std::move(start)) {}

  RealTime Now() const { return floor<RealTime>(std::chrono::steady_clock::now() - start_); }

  template <typename Record>
  void Add(std::vector<Record> History::* list, Record record) {
    const std::lock_guard lock(mutex_);
    (history_.*list).push_back(std::move(record));
  }

  // What `read` makes of the history so far. Nothing is added meanwhile.
  template <typename Function>
  auto Read(Function read) const {
    const std::lock_guard lock(mutex_);
    return read(history_);
  }

  History Take() {
    const std::lock_guard lock(mutex_);
    return std::exchange(history_, {});
  }

 private:
  const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  mutable std::mutex mutex_;
  History history_;
};

}  // namespace belfry::chaos
