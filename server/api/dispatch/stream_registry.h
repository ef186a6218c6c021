#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/status/statusor.h>

#include <map>
#include <string>

#include "api/dispatch/authorizer.h"
#include "api/dispatch/stream.h"
#include "belfry/v1/operations.pb.h"
#include "codec/request_reader.h"

namespace belfry::api {

// The streams that clients have open, and whose each is. Not thread-safe: the shard's loop owns it.
class StreamRegistry {
 public:
  // `stream` must last until it is removed. Removing one that was not added does nothing.
  absl::Status Add(Stream& stream, size_t most_of_a_player);
  void Remove(const Stream& stream);

  void SetWatchId(Stream& stream, const std::string& watch_id);

  // Null if no stream has that watch id.
  const access::Claims* OwnerOf(const std::string& watch_id) const;

  // Ends those whose tokens are no longer valid, and cancels any whose client does not read its
  // end.
  void Review(const Authorizer& authorizer);

  absl::StatusOr<v1::ListWatchersResponse> List(const v1::ListWatchersRequest& request,
                                                codec::RequestReader read) const;
  absl::StatusOr<v1::DropWatchersResponse> Drop(const v1::DropWatchersRequest& request,
                                                codec::RequestReader read);

 private:
  std::map<uint64_t, Stream*> by_id_;
  absl::flat_hash_map<std::string, const Stream*> by_watch_id_;
  absl::flat_hash_map<std::string, size_t> count_by_player_;
  uint64_t last_id_ = 0;
};

}  // namespace belfry::api
