#include "cli/client/remote.h"
#include "cli/commands/play/play_commands.h"
#include "cli/format/json.h"
#include "cli/format/output.h"
#include "cli/format/text.h"
#include "cli/parse/values.h"
#include "wire.h"

namespace belfry::cli {
namespace {

// The rows that only some NPCs have.
void AddOptionalRows(const Npc& npc, Table& table) {
  if (npc.seat) table.push_back({"seat", std::to_string(*npc.seat)});
  if (!npc.leader_id.empty()) table.push_back({"leader", npc.leader_id});
  if (npc.until) table.push_back({"until", FormatWithSeconds(*npc.until)});
  for (const auto& [label, names] : {std::pair{"partners", &npc.partners},
                                     {"animations", &npc.animations},
                                     {"topics", &npc.topics},
                                     {"animals", &npc.animals},
                                     {"idle clips", &npc.habits.idle},
                                     {"usual topics", &npc.habits.topics}}) {
    if (!names->empty()) table.push_back({label, ToText(*names)});
  }
}

}  // namespace

Exit ListNpcs(const ClientFlags& client, const NpcsFlags& flags) {
  v1::ListNpcsRequest request;
  request.set_place(flags.place);
  request.set_away(flags.away);
  if (flags.state) {
    request.set_state(static_cast<v1::NpcState>(ReadName<State>("state", *flags.state)));
  }
  if (flags.driver) {
    request.set_driver(static_cast<v1::Driver>(ReadName<Driver>("driver", *flags.driver)));
  }
  const Result<v1::ListNpcsResponse> list = Admin(client.server).ListNpcs(request);
  if (!list.ok()) return Fail(client, list.error());

  std::vector<Npc> npcs;
  for (const v1::Npc& npc : list->npcs()) npcs.push_back(FromWire(npc));
  if (client.json) {
    PrintJson(Object({{"clock", ToJson(FromWire(list->clock()))}, {"npcs", ToJson(npcs)}}));
    return Exit::kOk;
  }
  Table table = {{"ID", "NAME", "STATE", "DRIVER", "MODE", "PLACE", "TO", "ROOM", "POSITION (mm)"}};
  for (const Npc& npc : npcs) {
    table.push_back({npc.id, npc.name, std::string(NameOf(npc.state)),
                     std::string(NameOf(npc.driver)), std::string(NameOf(npc.mode)), npc.place,
                     npc.to.empty() ? "-" : npc.to, npc.last_room.empty() ? "-" : npc.last_room,
                     ToText(npc.last_position)});
  }
  PrintTable(table);
  return Exit::kOk;
}

Exit ShowNpc(const ClientFlags& client, const std::string& id) {
  const std::unique_ptr<Client> shard = Connect(client.server);
  const Result<NpcReport> report = shard->GetNpc(id).Wait();
  if (!report.ok()) return Fail(client, report.error());
  const auto& [npc, clock, set_off, routine] = *report;
  if (client.json) {
    PrintJson(Object({{"clock", ToJson(clock)},
                      {"npc", ToJson(npc)},
                      {"set_off_ms", ToJson(set_off)},
                      {"routine_id", routine}}));
    return Exit::kOk;
  }
  Table table = {
      {"id", npc.id},
      {"name", npc.name},
      {"clock", ToText(clock)},
      {"doing", ToText(npc)},
      {"driver", DriverToText(npc.driver, npc.driver_id)},
      {"routine", routine + (npc.habits.defends ? ", which defends" : "")},
      {"mode", std::string(NameOf(npc.mode))},
      {"position (mm)", ToText(npc.last_position)},
      {"room", npc.last_room.empty() ? "none" : npc.last_room},
      {"demeanour", npc.demeanour},
      {"facing", std::to_string(npc.facing_deg) + " degrees"},
      {"talk", std::string(NameOf(npc.talk))},
  };
  AddOptionalRows(npc, table);
  if (npc.walk.empty() && npc.driver != Driver::kGame) {
    table.push_back({"sets off", SetOffToText(set_off, clock.time)});
  }
  PrintTable(table);
  return Exit::kOk;
}

}  // namespace belfry::cli
