#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <string>

#include "base/point.h"
#include "belfry/v1/watch.pb.h"

namespace belfry::watch {

// Dictionary and delta coding for one stream: see CompactChanges in watch.proto.
class Compactor {
 public:
  // Replaces the message's `entered` and `changed` with `compact`.
  void Compact(v1::WatchResponse& message);

 private:
  using Item = v1::CompactChanges::Item;
  using Table = absl::flat_hash_map<std::string, uint32_t>;  // From an entry's bytes to its number.

  template <typename Entry>
  uint32_t NumberOf(const Entry& entry, Table& table,
                    google::protobuf::RepeatedPtrField<Entry>& added);

  // These take their arguments apart.
  void AddNpc(v1::Npc& npc, Item& item, v1::CompactChanges& out);
  void AddActivity(v1::Activity& activity, Item& item, v1::CompactChanges& out);

  Table markers_;
  Table profiles_;
  Table activities_;
  size_t table_bytes_ = 0;
  base::Point last_point_;
  int64_t last_start_ms_ = 0;
};

}  // namespace belfry::watch
