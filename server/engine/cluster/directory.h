#pragma once

#include <absl/status/statusor.h>

#include <map>
#include <string>
#include <vector>

#include "belfry/v1/directory.pb.h"
#include "sim/simulation.h"

namespace belfry::engine {

// Service discovery: which shard runs which zone and NPC, from the content and etcd's last list.
// Not thread-safe: the shard's loop owns it.
class Directory {
 public:
  explicit Directory(const sim::Simulation& simulation) : simulation_(simulation) {}

  void set_self(const v1::ShardInfo& self) { self_ = self; }
  void set_live(const std::vector<v1::ShardInfo>& shards);
  void set_stale(bool stale) { stale_ = stale; }

  absl::StatusOr<v1::ListShardsResponse> List(const v1::ListShardsRequest& request) const;
  absl::StatusOr<v1::FindShardResponse> Find(const v1::FindShardRequest& request) const;

 private:
  v1::ShardInfo ShardOf(const std::string& zone) const;

  const sim::Simulation& simulation_;
  v1::ShardInfo self_;
  std::map<std::string, v1::ShardInfo> live_;  // By zone.
  bool stale_ = false;
};

}  // namespace belfry::engine
