#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>

#include "api/dispatch/call.h"

namespace belfry::api {

class Dispatcher;
class Shard;

// The shard's side of one stream, whatever the types of its request and messages.
class Subscription {
 public:
  virtual ~Subscription() = default;
  virtual absl::Status Begin(Shard& shard) = 0;
  virtual void OnWritten(Shard& shard) = 0;
  virtual void End(Shard& shard) = 0;
};

// A server-streaming call, with at most one write in flight. That is the backpressure: the shard
// composes the next message only when the transport has sent the last. A transport derives from
// this to carry the messages. Not thread-safe: use it on the shard's loop.
class Stream : public Call {
 public:
  using Clock = std::chrono::steady_clock;

  Stream(Dispatcher& dispatcher, const Method& called) : Call(called), dispatcher_(dispatcher) {}

  // For the transport.

  // Begins the stream or refuses it. `received` is what Dispatcher::Receive has returned.
  void Open(const absl::Status& received);

  // The last Transmit is over. Unless it was `ok`, the client has gone.
  void OnWritten(bool ok);

  // Ends the stream, and tells the client why once it has taken what was written before. Only the
  // first call counts.
  void End(const absl::Status& why);

  // Must be called before an opened stream is destroyed, and after it has ended.
  void Unregister();

  // For the subscription.

  void Write(const google::protobuf::Message& message, bool has_more);
  void SetWatchId(const std::string& new_watch_id);
  void Close(const absl::Status& status);

  // Drops the connection of a client that reads nothing.
  virtual void Cancel() = 0;

  // For the StreamRegistry.
  uint64_t id = 0;
  std::string watch_id;
  uint64_t message_count = 0;
  Clock::time_point opened_at;
  std::optional<Clock::time_point> writing_since;
  std::optional<Clock::time_point> ended_at;

 private:
  // Sends a message, which lasts only for this call. Unless the shard `has_more` to write, the
  // OnWritten that follows may wait for the next tick.
  virtual void Transmit(const google::protobuf::Message& message, bool has_more) = 0;

  // Sends the final status. It is called once, when no write is in flight.
  virtual void Terminate(const absl::Status& status) = 0;

  void Finish(const absl::Status& status);

  Dispatcher& dispatcher_;
  std::unique_ptr<Subscription> subscription_;
  absl::Status end_;
};

}  // namespace belfry::api
