#include "cli/client/remote.h"
#include "cli/commands/operate/operate_commands.h"
#include "cli/format/json.h"
#include "cli/format/output.h"
#include "cli/format/text.h"

namespace belfry::cli {
namespace {

Json::Value TalkToJson(const v1::Talk& talk) {
  return Object({
      {"token", talk.token()},
      {"npc_id", talk.npc_id()},
      {"player_id", talk.player_id()},
      {"age_ms", talk.age_ms()},
      {"lease_left_ms", talk.lease_left_ms()},
      {"limit_left_ms", talk.has_limit_left_ms() ? talk.limit_left_ms() : Json::Value()},
  });
}

}  // namespace

Exit ListTalks(const ClientFlags& client, const TalksFlags& flags) {
  v1::ListTalksRequest request;
  request.set_npc_id(flags.npc);
  request.set_player_id(flags.player);
  const Result<v1::ListTalksResponse> list = Admin(client.server).ListTalks(request);
  if (!list.ok()) return Fail(client, list.error());

  Json::Value talks(Json::arrayValue);
  Table table = {{"NPC", "PLAYER", "AGE", "LEASE LEFT", "LIMIT LEFT"}};
  for (const v1::Talk& talk : list->talks()) {
    talks.append(TalkToJson(talk));
    table.push_back({talk.npc_id(), talk.player_id(), FormatSeconds(talk.age_ms()),
                     FormatSeconds(talk.lease_left_ms()),
                     talk.has_limit_left_ms() ? FormatSeconds(talk.limit_left_ms()) : "-"});
  }
  return PrintResult(client, Object({{"talks", talks}}), table);
}

Exit BreakTalks(const ClientFlags& client, const TalksFlags& flags) {
  if (flags.npc.empty() && flags.player.empty()) {
    return Fail(Exit::kBadInput, "say whose talks to break, with --npc or --player");
  }
  const std::unique_ptr<Client> shard = Connect(client.server);
  const Result<int> broken = shard->director().BreakTalks({flags.npc, flags.player}).Wait();
  if (!broken.ok()) return Fail(client, broken.error());
  return PrintResult(client, Object({{"broken", *broken}}), "broke " + Count(*broken, "talk"));
}

}  // namespace belfry::cli
