#include "cli/commands.h"
#include "cli/directions.h"
#include "cli/json.h"
#include "cli/output.h"
#include "cli/remote.h"
#include "cli/words.h"

namespace belfry::cli {

Exit ListRaids(const ClientFlags& client) {
  const std::unique_ptr<Client> shard = Connect(client.server);
  const Result<std::vector<Raid>> raids = shard->director().ListRaids().Wait();
  if (!raids.ok()) return Fail(client, raids.error());

  Table table = {{"ID", "AREA", "RALLY", "UNTIL"}};
  for (const Raid& raid : *raids) {
    table.push_back(
        {raid.id, InWords(raid.area), raid.rally ? raid.rally->marker : "-", InWords(raid.expiry)});
  }
  return Tell(client, Object({{"raids", ToJson(*raids)}}), table);
}

Exit StartRaid(const ClientFlags& client, const std::vector<std::string>& words) {
  const Undated<Raid> written = ReadRaid(words);
  const std::unique_ptr<Client> shard = Connect(client.server);
  const Result<Clock> clock = shard->GetClock().Wait();
  if (!clock.ok()) return Fail(client, clock.error());
  const Result<Raid> raid =
      shard->director().StartRaid(written(clock->time), client.request_id).Wait();
  if (!raid.ok()) return Fail(client, raid.error());
  return Tell(client, Object({{"raid", ToJson(*raid)}}),
              "started raid " + raid->id + " on " + InWords(raid->area) + ", until " +
                  InWords(raid->expiry));
}

Exit EndRaid(const ClientFlags& client, const std::string& id) {
  const std::unique_ptr<Client> shard = Connect(client.server);
  const Result<Done> done = shard->director().EndRaid(id, client.request_id).Wait();
  if (!done.ok()) return Fail(client, done.error());
  return Tell(client, Object({{"ended", id}}), "ended raid " + id);
}

}  // namespace belfry::cli
