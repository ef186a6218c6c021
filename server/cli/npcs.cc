#include <absl/strings/ascii.h>

#include "cli/commands.h"
#include "cli/json.h"
#include "cli/output.h"
#include "cli/remote.h"
#include "cli/words.h"
#include "wire.h"

namespace belfry::cli {

Exit ListNpcs(const ClientFlags& client, const NpcsFlags& flags) {
  v1::ListNpcsRequest request;
  request.set_place(flags.place);
  if (v1::NpcState state{};
      v1::NpcState_Parse("NPC_STATE_" + absl::AsciiStrToUpper(flags.state), &state)) {
    request.set_state(state);
  }
  const Result<v1::ListNpcsResponse> list = Admin(client.server).ListNpcs(request);
  if (!list.ok()) return Fail(client, list.error());

  std::vector<Npc> npcs;
  for (const v1::Npc& npc : list->npcs()) npcs.push_back(FromWire(npc));
  if (client.json) {
    PrintJson(Object({{"clock", ToJson(FromWire(list->clock()))}, {"npcs", ToJson(npcs)}}));
    return Exit::kOk;
  }
  Table table = {{"ID", "NAME", "STATE", "MODE", "PLACE", "TO", "POSITION (mm)"}};
  for (const Npc& npc : npcs) {
    table.push_back({npc.id, npc.name, std::string(NameOf(npc.state)),
                     std::string(NameOf(npc.mode)), npc.place, npc.to.empty() ? "-" : npc.to,
                     InWords(npc.last_position)});
  }
  PrintTable(table);
  return Exit::kOk;
}

Exit ShowNpc(const ClientFlags& client, const std::string& id) {
  const std::unique_ptr<Client> shard = Connect(client.server);
  const Result<NpcReport> report = shard->GetNpc(id).Wait();
  if (!report.ok()) return Fail(client, report.error());
  const auto& [npc, clock, set_off] = *report;
  if (client.json) {
    PrintJson(
        Object({{"clock", ToJson(clock)}, {"npc", ToJson(npc)}, {"set_off_ms", ToJson(set_off)}}));
    return Exit::kOk;
  }
  Table table = {
      {"id", npc.id},
      {"name", npc.name},
      {"clock", InWords(clock)},
      {"doing", InWords(npc)},
      {"mode", std::string(NameOf(npc.mode))},
      {"position", InWords(npc.last_position) + " mm"},
      {"facing", std::to_string(npc.facing_deg) + " degrees"},
      {"talk", std::string(NameOf(npc.talk))},
  };
  if (npc.walk.empty()) table.push_back({"sets off", SetOffInWords(set_off, clock.time)});
  PrintTable(table);
  return Exit::kOk;
}

}  // namespace belfry::cli
