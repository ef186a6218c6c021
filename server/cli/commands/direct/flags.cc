#include <algorithm>
#include <utility>

#include "cli/client/remote.h"
#include "cli/commands/direct/direct_commands.h"
#include "cli/format/json.h"
#include "cli/format/output.h"
#include "cli/format/text.h"
#include "cli/parse/directions.h"

namespace belfry::cli {
namespace {

constexpr std::pair<const char*, bool FlagStatus::*> kFlagTraits[] = {
    {"scheduled", &FlagStatus::scheduled},
    {"overridden", &FlagStatus::overridden},
    {"public", &FlagStatus::is_public},
};

// The value that a reset leaves is the clock's, so the shard is asked for it.
Exit ReportReset(const ClientFlags& client, Director& director, const std::string& name,
                 bool changed) {
  const Result<std::vector<Flag>> flags = director.ListFlags().Wait();
  if (!flags.ok()) return Fail(client, flags.error());
  const bool on = std::ranges::count(*flags, Flag{name, true}) > 0;
  return PrintResult(client, Object({{"flag", name}, {"on", on}, {"changed", changed}}),
                     name + " is reset, and is " + OnOrOff(on));
}

}  // namespace

Exit ListFlags(const ClientFlags& client) {
  const std::unique_ptr<Client> shard = Connect(client.server);
  const Result<std::vector<FlagStatus>> flags = shard->director().DescribeFlags().Wait();
  if (!flags.ok()) return Fail(client, flags.error());

  Json::Value json = Object({{"flags", Object({})}});
  for (const auto& [trait, member] : kFlagTraits) json[trait] = Json::Value(Json::arrayValue);
  Table table = {{"FLAG", "VALUE"}};
  for (const FlagStatus& flag : *flags) {
    json["flags"][flag.name] = flag.on;
    std::vector<std::string> traits;
    for (const auto& [trait, member] : kFlagTraits) {
      if (!(flag.*member)) continue;
      json[trait].append(flag.name);
      traits.emplace_back(trait);
    }
    table.push_back({flag.name, OnOrOff(flag.on), ToText(traits)});
  }
  return PrintResult(client, json, table);
}

Exit SetFlag(const ClientFlags& client, const FlagFlags& flags) {
  const auto [set, reset] = ReadFlagChange(flags.name, flags.value);
  const std::unique_ptr<Client> shard = Connect(client.server);
  const Result<bool> changed = shard->director().ChangeFlags(set, reset, client.request_id).Wait();
  if (!changed.ok()) return Fail(client, changed.error());
  if (set.empty()) return ReportReset(client, shard->director(), flags.name, *changed);
  const Flag& flag = set[0];
  return PrintResult(client, Object({{"flag", flag.name}, {"on", flag.on}, {"changed", *changed}}),
                     flag.name + (*changed ? " is now " : " was already ") + OnOrOff(flag.on));
}

}  // namespace belfry::cli
