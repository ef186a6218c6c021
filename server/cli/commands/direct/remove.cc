#include <optional>

#include "base/time.h"
#include "cli/client/remote.h"
#include "cli/client/request_id.h"
#include "cli/commands/direct/direct_commands.h"
#include "cli/format/json.h"
#include "cli/format/output.h"
#include "cli/format/text.h"
#include "cli/parse/directions.h"

namespace belfry::cli {

Exit Remove(const ClientFlags& client, const std::vector<std::string>& words) {
  const Undated<Removal> written = ReadRemoval(words);
  const std::unique_ptr<Client> shard = ConnectWithLongTimeout(client.server);
  DatedRequest request{client.request_id};
  if (std::holds_alternative<GameTime>(written(request.today).expiry)) {
    const Result<Clock> clock = shard->GetClock().Wait();
    if (!clock.ok()) return Fail(client, clock.error());
    request = DateRequest(client.request_id, clock->time);
  }
  const Removal removal = written(request.today);
  const Result<std::optional<GameTime>> removed =
      RemoveNpcs(shard->director(), removal, request.id);
  if (!removed.ok()) return Fail(client, removed.error());
  const std::optional<GameTime> back = *removed;
  return PrintResult(client,
                     Object({{"removed", ToJson(removal.npc_ids)}, {"until_ms", ToJson(back)}}),
                     "removed " + ToShortText(removal.npc_ids) +
                         (back ? " until " + base::FormatTime(*back) : ""));
}

}  // namespace belfry::cli
