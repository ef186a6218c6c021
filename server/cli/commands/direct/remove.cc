#include "cli/client/remote.h"
#include "cli/commands/direct/direct_commands.h"
#include "cli/format/json.h"
#include "cli/format/output.h"
#include "cli/format/text.h"

namespace belfry::cli {

Exit Remove(const ClientFlags& client, const std::vector<std::string>& npcs) {
  const std::unique_ptr<Client> shard = Connect(client.server);
  const Result<Done> done = shard->director().RemoveNpcs(npcs, client.request_id).Wait();
  if (!done.ok()) return Fail(client, done.error());
  return PrintResult(client, Object({{"removed", ToJson(npcs)}}), "removed " + ToShortText(npcs));
}

}  // namespace belfry::cli
