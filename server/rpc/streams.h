#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/status/statusor.h>

#include <chrono>
#include <map>
#include <optional>
#include <string>

#include "belfry/v1/operations.pb.h"
#include "rpc/call.h"
#include "rpc/door.h"
#include "shard/arguments.h"

namespace belfry::rpc {

// A stream, whatever its messages are.
class OpenStream {
 public:
  using Clock = std::chrono::steady_clock;

  virtual ~OpenStream() = default;

  // Tells the client why, once it has taken what was written before.
  virtual void End(const absl::Status& why) = 0;

  // For a client that takes nothing.
  virtual void Cut() = 0;

  Call call;
  uint64_t message_count = 0;
  std::optional<Clock::time_point> writing_since;
  std::optional<Clock::time_point> ended_at;

 private:
  friend class Streams;

  uint64_t id_ = 0;
  std::string watch_id_;
  Clock::time_point opened_at_;
};

// The streams that clients have open, and whose each is. Not thread-safe: the shard's loop owns it.
class Streams {
 public:
  // `stream` must last until it is removed. Removing one that was not added does nothing.
  absl::Status Add(OpenStream& stream, size_t most_of_a_player);
  void Remove(const OpenStream& stream);

  void Name(OpenStream& stream, const std::string& watch_id);

  // Null if no stream has that name.
  const access::Claims* OwnerOf(const std::string& watch_id) const;

  // Ends those whose tokens no longer hold, and cuts off any that does not take its end.
  void Review(const Door& door);

  absl::StatusOr<v1::ListWatchersResponse> List(const v1::ListWatchersRequest& request,
                                                shard::Arguments read) const;
  absl::StatusOr<v1::DropWatchersResponse> Drop(const v1::DropWatchersRequest& request,
                                                shard::Arguments read);

 private:
  static void Describe(const OpenStream& stream, v1::Watcher& watcher);

  std::map<uint64_t, OpenStream*> by_id_;
  absl::flat_hash_map<std::string, const OpenStream*> by_watch_id_;
  absl::flat_hash_map<std::string, size_t> count_by_player_;
  uint64_t last_id_ = 0;
};

}  // namespace belfry::rpc
