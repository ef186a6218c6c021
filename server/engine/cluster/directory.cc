#include "engine/cluster/directory.h"

#include <algorithm>
#include <ranges>
#include <set>

#include "base/spelling.h"
#include "codec/errors.h"
#include "codec/page.h"
#include "content/model/zones.h"

namespace belfry::engine {

void Directory::set_live(const std::vector<v1::ShardInfo>& shards) {
  live_.clear();
  for (const v1::ShardInfo& shard : shards) live_[shard.zone()] = shard;
}

absl::StatusOr<v1::ListShardsResponse> Directory::List(const v1::ListShardsRequest& request) const {
  const sim::World& world = simulation_.world();
  codec::RequestReader read(world);
  codec::Page page(read, request);
  if (!read.ok()) return read.status();

  std::set<std::string> zones(world.zones.begin(), world.zones.end());
  zones.insert(world.zone);
  for (const auto& [zone, shard] : live_) zones.insert(zone);
  v1::ListShardsResponse response;
  response.set_stale(stale_);
  response.set_next_page_token(
      page.Fill(std::ranges::subrange(zones.lower_bound(page.start()), zones.end()),
                std::identity(), [&](const std::string& zone) {
                  return (*response.add_shards() = ShardOf(zone)).ByteSizeLong();
                }));
  return response;
}

absl::StatusOr<v1::FindShardResponse> Directory::Find(const v1::FindShardRequest& request) const {
  const sim::World& world = simulation_.world();
  codec::RequestReader read(world);
  std::string zone = world.zone;
  if (!request.has_npc_id()) {
    read.Require(request.has_zone(), "zone", "is required, or npc_id");
    read.OptionalText("zone", request.zone());
    if (!zone.empty()) zone = request.zone();
  } else if (const auto elsewhere = content::ZoneOfRemoteNpc(world, request.npc_id())) {
    zone = *elsewhere;
  } else {
    read.Npc("npc_id", request.npc_id(), simulation_);
  }
  if (!read.ok()) return read.status();

  v1::FindShardResponse response;
  *response.mutable_shard() = ShardOf(zone);
  if (response.shard().live()) return response;
  if (zone.empty() || std::ranges::count(world.markers, zone, &content::Marker::zone) == 0) {
    base::NearestName nearest(zone);
    for (const std::string& known : world.zones) nearest.Consider(known);
    return codec::Refusal(v1::ERROR_REASON_UNKNOWN_ZONE,
                          "the world has no zone " + base::Quoted(zone) + nearest.Hint());
  }
  return codec::Refusal(stale_ ? v1::ERROR_REASON_ETCD_UNAVAILABLE : v1::ERROR_REASON_ZONE_DOWN,
                        "no shard is known to be running " + content::ZoneInWords(zone) +
                            (stale_ ? ", and etcd is out of reach" : ""),
                        {{"zone", zone}});
}

v1::ShardInfo Directory::ShardOf(const std::string& zone) const {
  const bool is_self = zone == simulation_.world().zone;
  const auto listed = live_.find(zone);
  v1::ShardInfo shard;
  if (is_self || listed != live_.end()) {
    shard = is_self ? self_ : listed->second;
    shard.set_live(true);
  }
  shard.set_zone(zone);
  shard.set_is_self(is_self);
  return shard;
}

}  // namespace belfry::engine
