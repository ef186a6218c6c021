#include "cli/client/remote.h"
#include "cli/commands/operate/operate_commands.h"
#include "cli/format/json.h"
#include "cli/format/output.h"
#include "wire.h"

namespace belfry::cli {
namespace {

Json::Value InteractionReportToJson(const v1::ExportPlayerResponse::Report& report) {
  const v1::ReportInteractionRequest& request = report.request();
  Json::Value json = ToJson(FromWire(report.response()));
  json["request_id"] = request.request_id();
  json["amounts"] = request.has_amounts() ? ToJson(FromWire(request.amounts())) : Json::Value();
  json["made_at_unix_ms"] = report.made_at_unix_ms();
  return json;
}

Json::Value ExportedTalkToJson(const v1::Talk& talk) {
  const bool has_ended = talk.end() != v1::TALK_END_UNSPECIFIED;
  return Object({{"npc_id", talk.npc_id()},
                 {"player_position", ToJson(FromWire(talk.player_position()))},
                 {"end", has_ended ? ToJson(NameOf(Known<TalkEnd>(talk.end()))) : Json::Value()}});
}

template <typename Items, typename Convert>
Json::Value ToJsonArray(const Items& items, Convert convert) {
  Json::Value array(Json::arrayValue);
  for (const auto& item : items) array.append(convert(item));
  return array;
}

}  // namespace

Exit ExportPlayer(const ClientFlags& client, const std::string& player) {
  const Result<v1::ExportPlayerResponse> all = Admin(client.server).ExportPlayer(player);
  if (!all.ok()) return Fail(client, all.error());
  PrintJson(Object({{"player_id", player},
                    {"relationships", ToJson(ListFromWire(all->relationships()))},
                    {"reports", ToJsonArray(all->reports(), InteractionReportToJson)},
                    {"talks", ToJsonArray(all->talks(), ExportedTalkToJson)},
                    {"events", ToJson(ListFromWire(all->events()))}}));
  return Exit::kOk;
}

Exit ErasePlayer(const ClientFlags& client, const EraseFlags& flags) {
  const auto& [player, purge] = flags;
  const Result<v1::ErasePlayerResponse> erased = Admin(client.server).ErasePlayer(player, purge);
  if (!erased.ok()) return Fail(client, erased.error());
  return PrintResult(
      client,
      Object({{"relationships", erased->relationship_count()},
              {"reports", erased->report_count()},
              {"talks", erased->talk_count()},
              {"events", erased->event_count()}}),
      "erased " + player + ": " + Count(erased->relationship_count(), "relationship") + ", " +
          Count(erased->report_count(), "remembered turn") + ", " +
          Count(erased->talk_count(), "talk") + ", " + Count(erased->event_count(), "event"));
}

}  // namespace belfry::cli
