#include "cli/client/remote.h"
#include "cli/commands/direct/direct_commands.h"
#include "cli/format/json.h"
#include "cli/format/output.h"
#include "cli/parse/directions.h"

namespace belfry::cli {

Exit Spawn(const ClientFlags& client, const std::vector<std::string>& words) {
  const Newcomer npc = ReadNewcomer(words);
  const std::unique_ptr<Client> shard = Connect(client.server);
  const Result<Done> done = shard->director().SpawnNpcs({npc}, client.request_id).Wait();
  if (!done.ok()) return Fail(client, done.error());
  return PrintResult(client, Object({{"spawned", npc.id}}), "spawned " + npc.id);
}

}  // namespace belfry::cli
