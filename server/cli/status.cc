#include <absl/strings/str_format.h>

#include "cli/commands.h"
#include "cli/json.h"
#include "cli/output.h"
#include "cli/remote.h"
#include "cli/words.h"
#include "wire.h"

namespace belfry::cli {

Exit ShowStatus(const ClientFlags& client) {
  const Result<v1::GetStatusResponse> result = Admin(client.server).GetStatus();
  if (!result.ok()) return Fail(client, result.error());
  const v1::GetStatusResponse& status = *result;
  const Clock clock = FromWire(status.clock());
  const bool saving = status.save_error().empty();

  if (client.json) {
    PrintJson(Object({
        {"world_id", status.world_id()},
        {"clock", ToJson(clock)},
        {"npcs", status.npc_count()},
        {"at_place", status.at_place_count()},
        {"walking", status.walking_count()},
        {"hurrying", status.hurrying_count()},
        {"talking", status.talking_count()},
        {"talks", status.talk_count()},
        {"watchers", status.watcher_count()},
        {"save_error", saving ? Json::Value() : status.save_error()},
        {"version", status.version()},
        {"epoch", status.epoch()},
        {"uptime_ms", status.uptime_ms()},
    }));
    return Exit::kOk;
  }
  PrintTable({
      {"world", status.world_id()},
      {"clock", InWords(clock)},
      {"NPCs", absl::StrFormat("%d: %d at a place, %d walking, %d hurrying, %d talking",
                               status.npc_count(), status.at_place_count(), status.walking_count(),
                               status.hurrying_count(), status.talking_count())},
      {"talks", std::to_string(status.talk_count())},
      {"watchers", std::to_string(status.watcher_count())},
      {"saving", saving ? "ok" : "FAILS: " + status.save_error()},
      {"shard", absl::StrFormat("version %s, start number %d, up %d s", status.version(),
                                status.epoch(), status.uptime_ms() / 1000)},
  });
  return Exit::kOk;
}

}  // namespace belfry::cli
