#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

namespace belfry {

// The access token that calls go with, and the thread that fetches the next. Thread-safe.
class AccessToken {
 public:
  using Fetch = std::function<std::optional<std::string>()>;

  // `fetch` may be empty. `on_change` is called on any thread.
  AccessToken(const std::string& first, Fetch fetch, std::function<void()> on_change);
  ~AccessToken() { StopFetching(); }

  // The value of an Authorization header. Empty if there is no token.
  std::string header() const;

  void Set(const std::string& token);

  // Says that the shard has refused this header. Returns whether a later try may have another.
  bool OnRefused(const std::string& refused);

  // Waits until there is a token or the first fetch has failed, but no longer than `time`.
  void AwaitFirst(std::chrono::milliseconds time);

  // Waits for a fetch that is under way.
  void StopFetching();

 private:
  using Clock = std::chrono::steady_clock;

  void KeepFresh();
  std::optional<std::string> TryFetch() const;

  const Fetch fetch_;
  const std::function<void()> on_change_;

  mutable std::mutex mutex_;  // Guards the five below.
  std::condition_variable changed_;
  std::string header_;
  Clock::time_point fetch_due_;
  bool awaits_first_;
  bool stopping_ = false;

  std::thread thread_;
};

// For how long a token can be used before the next is due. Where a player's clock is plainly wrong,
// it goes by the token's own "iat".
std::chrono::milliseconds UsefulLife(const std::string& token,
                                     std::chrono::system_clock::time_point now);

}  // namespace belfry
