#include "cli/client/remote.h"
#include "cli/commands/operate/operate_commands.h"
#include "cli/format/json.h"
#include "cli/format/output.h"
#include "cli/format/text.h"

namespace belfry::cli {
namespace {

Json::Value WatcherToJson(const v1::Watcher& watcher) {
  return Object({
      {"id", watcher.id()},
      {"method", watcher.method()},
      {"role", watcher.role()},
      {"subject", watcher.subject()},
      {"peer", watcher.peer()},
      {"age_ms", watcher.age_ms()},
      {"messages", watcher.message_count()},
      {"stalled_ms", watcher.stalled_ms()},
  });
}

}  // namespace

Exit ListWatchers(const ClientFlags& client, const WatchersFlags& flags) {
  v1::ListWatchersRequest request;
  request.set_subject(flags.subject);
  const Result<v1::ListWatchersResponse> list = Admin(client.server).ListWatchers(request);
  if (!list.ok()) return Fail(client, list.error());

  Json::Value watchers(Json::arrayValue);
  Table table = {{"ID", "METHOD", "ROLE", "SUBJECT", "FROM", "AGE", "MESSAGES", "STALLED"}};
  for (const v1::Watcher& each : list->watchers()) {
    watchers.append(WatcherToJson(each));
    table.push_back({std::to_string(each.id()), each.method(), each.role(),
                     each.subject().empty() ? "-" : each.subject(), each.peer(),
                     FormatSeconds(each.age_ms()), std::to_string(each.message_count()),
                     FormatSeconds(each.stalled_ms())});
  }
  return PrintResult(client, Object({{"watchers", watchers}}), table);
}

Exit DropWatchers(const ClientFlags& client, const WatchersFlags& flags) {
  if (flags.id == 0 && flags.subject.empty())
    return Fail(Exit::kBadInput, "say which streams to drop, with an id or --subject");
  v1::DropWatchersRequest request;
  request.set_id(flags.id);
  request.set_subject(flags.subject);
  const Result<v1::DropWatchersResponse> dropped = Admin(client.server).DropWatchers(request);
  if (!dropped.ok()) return Fail(client, dropped.error());
  return PrintResult(client, Object({{"dropped", dropped->dropped_count()}}),
                     "dropped " + Count(dropped->dropped_count(), "stream"));
}

}  // namespace belfry::cli
