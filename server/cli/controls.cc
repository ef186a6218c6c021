#include "cli/commands.h"
#include "cli/json.h"
#include "cli/output.h"
#include "cli/remote.h"
#include "cli/words.h"

namespace belfry::cli {

Exit ListControls(const ClientFlags& client, const std::string& npc) {
  const std::unique_ptr<Client> shard = Connect(client.server);
  const Result<std::vector<ControlLease>> leases = shard->director().ListControls(npc).Wait();
  if (!leases.ok()) return Fail(client, leases.error());

  Table table = {{"NPC", "POSITION (mm)", "LEASE LEFT", "TALKS"}};
  for (const ControlLease& lease : *leases) {
    table.push_back({lease.npc_id, InWords(lease.position), InSeconds(lease.lease_left.count()),
                     lease.allow_talks ? "on" : "off"});
  }
  return Tell(client, Object({{"controls", ToJson(*leases)}}), table);
}

Exit ReleaseControl(const ClientFlags& client, const std::string& npc) {
  const std::unique_ptr<Client> shard = Connect(client.server);
  // No id would list everyone's leases, and a misspelt one nobody's.
  const Result<NpcReport> report = shard->GetNpc(npc).Wait();
  if (!report.ok()) return Fail(client, report.error());
  const Result<std::vector<ControlLease>> leases = shard->director().ListControls(npc).Wait();
  if (!leases.ok()) return Fail(client, leases.error());

  for (const ControlLease& lease : *leases) {
    const Result<ControlEnd> end = shard->director().ReleaseControl(lease.token).Wait();
    if (!end.ok()) return Fail(client, end.error());
  }
  return Tell(client, Object({{"released", !leases->empty()}}),
              leases->empty() ? "nobody controls " + npc : "released " + npc);
}

}  // namespace belfry::cli
