#include <absl/strings/str_join.h>

#include <iostream>

#include "cli/commands.h"
#include "cli/json.h"
#include "cli/output.h"
#include "cli/remote.h"
#include "cli/words.h"
#include "content/spelling.h"
#include "content/time.h"

namespace belfry::cli {
namespace {

Exit Show(const ClientFlags& client, const Clock& clock, std::optional<bool> jumped) {
  if (client.json) {
    Json::Value json = ToJson(clock);
    if (jumped) json["jumped"] = *jumped;
    PrintJson(json);
  } else {
    std::cout << (jumped == true ? "jumped to " : "") << InWords(clock) << "\n";
  }
  return Exit::kOk;
}

}  // namespace

Exit ShowOrSetClock(const ClientFlags& client, const ClockFlags& flags) {
  const std::string text = absl::StrJoin(flags.time, " ");
  const std::optional<content::WrittenTime> time = content::ParseTime(text);
  if (!flags.time.empty() && !time) {
    return Fail(Exit::kBadInput,
                content::Quoted(text) + " is no time: write " + std::string(content::kTimeSyntax));
  }

  if (time && !time->midnight && !flags.request_id.empty()) {
    return Fail(Exit::kBadInput, "with --request-id, name the day: today may differ on a retry");
  }

  const std::unique_ptr<Client> shard = Connect(client.server);
  const Result<Clock> clock = shard->GetClock().Wait();
  if (!clock.ok()) return Fail(client, clock.error());
  if (!time && !flags.hour && !flags.rate && !flags.paused) return Show(client, *clock, {});

  ClockChange change{.rate = flags.rate, .paused = flags.paused, .request_id = flags.request_id};
  if (time) change.time = time->On(clock->time);
  if (flags.hour) change.time = Hour{*flags.hour};
  const Result<ClockSet> set = shard->director().SetClock(change).Wait();
  return set.ok() ? Show(client, set->clock, set->jumped) : Fail(client, set.error());
}

}  // namespace belfry::cli
