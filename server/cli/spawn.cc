#include "cli/commands.h"
#include "cli/directions.h"
#include "cli/json.h"
#include "cli/output.h"
#include "cli/remote.h"

namespace belfry::cli {

Exit Spawn(const ClientFlags& client, const std::vector<std::string>& words) {
  const Newcomer npc = ReadNewcomer(words);
  const std::unique_ptr<Client> shard = Connect(client.server);
  const Result<Done> done = shard->director().SpawnNpcs({npc}, client.request_id).Wait();
  if (!done.ok()) return Fail(client, done.error());
  return Tell(client, Object({{"spawned", npc.id}}), "spawned " + npc.id);
}

}  // namespace belfry::cli
