#include <iostream>

#include "cli/client/remote.h"
#include "cli/commands/operate/operate_commands.h"
#include "cli/format/json.h"
#include "cli/format/output.h"

namespace belfry::cli {
namespace {

Result<ShardList> FetchShards(Client& shard, const ShardsFlags& flags) {
  if (!flags.zone && !flags.npc) return shard.ListShards().Wait();
  const Result<ShardInfo> found = (flags.npc ? shard.FindShardOfNpc(*flags.npc)
                                             : shard.FindShardOfZone(flags.zone.value_or("")))
                                      .Wait();
  return found.ok() ? Result<ShardList>({{*found}}) : found.error();
}

}  // namespace

Exit ListShards(const ClientFlags& client, const ShardsFlags& flags) {
  const Result<ShardList> list = FetchShards(*Connect(client.server), flags);
  if (!list.ok()) return Fail(client, list.error());

  Json::Value shards(Json::arrayValue);
  Table table = {{"ZONE", "STATE", "ADDRESS", "HTTP"}};
  const auto or_dash = [](const std::string& text) { return text.empty() ? "-" : text; };
  for (const ShardInfo& each : list->shards) {
    shards.append(Object({{"zone", OrNull(each.zone)},
                          {"live", each.live},
                          {"address", OrNull(each.address)},
                          {"http_url", OrNull(each.http_url)}}));
    table.push_back({each.zone.empty() ? "(all)" : each.zone, each.live ? "live" : "DOWN",
                     or_dash(each.address), or_dash(each.http_url)});
  }
  if (list->stale && !client.json)
    std::cerr << "warning: etcd is out of reach; these are as last seen\n";
  return PrintResult(client, Object({{"shards", shards}, {"stale", list->stale}}), table);
}

}  // namespace belfry::cli
