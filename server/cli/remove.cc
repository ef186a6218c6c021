#include "cli/commands.h"
#include "cli/json.h"
#include "cli/output.h"
#include "cli/remote.h"
#include "cli/words.h"

namespace belfry::cli {

Exit Remove(const ClientFlags& client, const std::vector<std::string>& npcs) {
  const std::unique_ptr<Client> shard = Connect(client.server);
  const Result<Done> done = shard->director().RemoveNpcs(npcs, client.request_id).Wait();
  if (!done.ok()) return Fail(client, done.error());
  return Tell(client, Object({{"removed", ToJson(npcs)}}), "removed " + InFewWords(npcs));
}

}  // namespace belfry::cli
