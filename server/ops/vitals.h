#pragma once

#include <atomic>
#include <chrono>

namespace belfry::ops {

// How a shard is, in a form that can be read while any of its threads is stuck. Thread-safe.
class Vitals {
 public:
  using Clock = std::chrono::steady_clock;

  struct Reading {
    bool live = false;    // Its loop turns, or it is still loading.
    bool ready = false;   // It is live, has loaded, and is not about to stop.
    bool saving = false;  // The disk answers, and takes writes.

    bool well() const { return ready && saving; }
  };

  // A loop that has not turned for `patience` is stuck.
  explicit Vitals(Clock::duration patience = std::chrono::seconds(15)) : patience_(patience) {}

  void OnLoopTurn() { loop_turned_ = Clock::now(); }
  void OnDiskTurn() { disk_turned_ = Clock::now(); }
  void set_open(bool open) { open_ = open; }
  void set_writes_fail(bool fail) { writes_fail_ = fail; }

  Reading Read() const {
    const Clock::time_point lately = Clock::now() - patience_;
    const bool live = loop_turned_.load() > lately;
    return {live, live && open_, !writes_fail_ && disk_turned_.load() > lately};
  }

 private:
  const Clock::duration patience_;
  std::atomic<Clock::time_point> loop_turned_ = Clock::time_point::max();
  std::atomic<Clock::time_point> disk_turned_ = Clock::time_point::max();
  std::atomic<bool> open_ = false;
  std::atomic<bool> writes_fail_ = false;
};

}  // namespace belfry::ops
