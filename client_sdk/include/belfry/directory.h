#pragma once

#include <string>
#include <vector>

namespace belfry {

// One of a world's shards. To use it, Connect to its address.
struct ShardInfo {
  std::string zone;      // Empty if it runs the whole world.
  bool live = false;     // One that has crashed counts for up to 6 s more.
  std::string address;   // Empty unless it is live.
  std::string http_url;  // Empty if it has no HTTP port, or is not listed in etcd.
};

struct ShardList {
  std::vector<ShardInfo> shards;  // In order of zone.
  bool stale = false;             // Etcd is out of reach, and these are as they were last seen.
};

}  // namespace belfry
