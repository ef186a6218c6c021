#include <absl/strings/str_format.h>

#include <iostream>

#include "cli/client/remote.h"
#include "cli/commands/operate/operate_commands.h"
#include "cli/format/json.h"
#include "cli/format/output.h"
#include "cli/format/text.h"
#include "wire.h"

namespace belfry::cli {
namespace {

Json::Value ModelToJson(const v1::ModelStatus& model) {
  return Object({
      {"url", model.url()},
      {"waiting", model.waiting_count()},
      {"used", model.used_count()},
      {"rejected", model.rejected_count()},
      {"failed", model.failed_count()},
      {"dropped", model.dropped_count()},
      {"last_error", OrNull(model.last_error())},
  });
}

std::string ModelToText(const v1::ModelStatus& model) {
  return absl::StrFormat("%s: %d waiting, %d used, %d rejected, %d failed, %d dropped%s",
                         model.url(), model.waiting_count(), model.used_count(),
                         model.rejected_count(), model.failed_count(), model.dropped_count(),
                         model.last_error().empty() ? "" : "; last: " + model.last_error());
}

Json::Value EtcdToJson(const v1::EtcdStatus& etcd) {
  return Object({{"error", OrNull(etcd.error())}, {"drift_ms", etcd.drift_ms()}});
}

std::string EtcdToText(const v1::EtcdStatus& etcd, double rate) {
  if (!etcd.error().empty()) return "FAILS: " + etcd.error();
  return absl::StrFormat("ok; the clock is %+.3f real seconds from its record",
                         static_cast<double>(etcd.drift_ms()) / 1000 / rate);
}

}  // namespace

Exit ShowStatus(const ClientFlags& client) {
  const Result<v1::GetStatusResponse> result = Admin(client.server).GetStatus();
  if (!result.ok()) return Fail(client, result.error());
  const v1::GetStatusResponse& status = *result;
  const Clock clock = FromWire(status.clock());
  const Date date = FromWire(status.date());
  const bool saving = status.save_error().empty();
  const bool is_current = status.reload_error().empty();

  if (client.json) {
    PrintJson(Object({
        {"world_id", status.world_id()},
        {"zone", OrNull(status.zone())},
        {"clock", ToJson(clock)},
        {"date", ToJson(date)},
        {"npcs", status.npc_count()},
        {"at_place", status.at_place_count()},
        {"walking", status.walking_count()},
        {"hurrying", status.hurrying_count()},
        {"talking", status.talking_count()},
        {"talks", status.talk_count()},
        {"orders", status.order_count()},
        {"raids", status.raid_count()},
        {"controls", status.control_count()},
        {"watchers", status.watcher_count()},
        {"event_watchers", status.event_watcher_count()},
        {"scene_watchers", status.scene_watcher_count()},
        {"model", status.has_model() ? ModelToJson(status.model()) : Json::Value()},
        {"etcd", status.has_etcd() ? EtcdToJson(status.etcd()) : Json::Value()},
        {"save_error", OrNull(status.save_error())},
        {"reload_error", OrNull(status.reload_error())},
        {"version", status.version()},
        {"epoch", status.epoch()},
        {"uptime_ms", status.uptime_ms()},
    }));
    return Exit::kOk;
  }
  Table table = {
      {"world", status.world_id() + (status.zone().empty() ? "" : ", zone " + status.zone())},
      {"clock", ToText(clock)},
      {"date", ToText(date)},
      {"NPCs", absl::StrFormat("%d: %d at a place, %d walking, %d hurrying, %d talking",
                               status.npc_count(), status.at_place_count(), status.walking_count(),
                               status.hurrying_count(), status.talking_count())},
      {"talks", std::to_string(status.talk_count())},
      {"orders", std::to_string(status.order_count())},
      {"raids", std::to_string(status.raid_count())},
      {"controls", std::to_string(status.control_count())},
      {"watchers",
       absl::StrFormat("%d of areas, %d of scenes, %d of events", status.watcher_count(),
                       status.scene_watcher_count(), status.event_watcher_count())},
      {"model", status.has_model() ? ModelToText(status.model()) : "none"},
      {"saving", saving ? "ok" : "FAILS: " + status.save_error()},
      {"content", is_current ? "ok" : "the last reload was REFUSED"},
      {"shard", absl::StrFormat("version %s, start number %d, up %d s", status.version(),
                                status.epoch(), status.uptime_ms() / 1000)},
  };
  if (status.has_etcd()) table.push_back({"etcd", EtcdToText(status.etcd(), clock.rate)});
  PrintTable(table);
  if (!is_current) std::cout << "\n" << status.reload_error() << "\n";
  return Exit::kOk;
}

}  // namespace belfry::cli
