#include <absl/strings/numbers.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_split.h>

#include <iostream>
#include <utility>

#include "app/signals.h"
#include "base/spelling.h"
#include "cli/client/await.h"
#include "cli/client/remote.h"
#include "cli/commands/direct/direct_commands.h"
#include "cli/format/json.h"
#include "cli/format/output.h"
#include "cli/format/text.h"
#include "cli/parse/values.h"

namespace belfry::cli {
namespace {

std::optional<Cursor> StartCursorOf(const EventsFlags& flags) {
  if (flags.history) return Cursor();
  if (!flags.after) return std::nullopt;
  const std::vector<std::string> parts = absl::StrSplit(*flags.after, ':');
  if (Cursor cursor; parts.size() == 2 && absl::SimpleAtoi(parts[0], &cursor.epoch) &&
                     absl::SimpleAtoi(parts[1], &cursor.revision)) {
    return cursor;
  }
  throw UsageError(base::Quoted(*flags.after) + " is no cursor: write EPOCH:REVISION");
}

std::optional<Error> CheckMarkers(Client& shard, const std::vector<std::string>& ids) {
  if (ids.empty()) return std::nullopt;
  const Result<Map> map = shard.GetMap().Wait();
  if (!map.ok()) return map.error();
  for (const std::string& id : ids) {
    if (const Result<Marker> marker = FindMarker(*map, id); !marker.ok()) return marker.error();
  }
  return std::nullopt;
}

std::string EventDetails(const Event& event) {
  const Event::Npc& npc = event.npc;
  if (npc.id.empty()) return event.subject;
  std::string pair =
      npc.id + " with " + (event.player_id.empty() ? "an erased player" : event.player_id);
  if (event.kind == EventKind::kTalkBegan) return pair;
  if (event.kind == EventKind::kTalkEnded) return pair + ": " + std::string(NameOf(event.talk_end));
  if (event.kind == EventKind::kInteracted || event.kind == EventKind::kDemeanourSet) {
    return event.relationship ? pair + ": " + ToText(*event.relationship) : pair;
  }
  const std::string where =
      npc.to.empty() ? " at " + npc.place : " from " + npc.place + " to " + npc.to;
  const bool is_routine = npc.driver == Driver::kTimetable;
  return npc.id + where + " (" + std::string(NameOf(npc.mode)) + (event.hop ? ", a hop)" : ")") +
         (is_routine ? "" : ", driven by " + DriverToText(npc.driver, npc.driver_id));
}

void PrintBatch(const ClientFlags& client, const EventBatch& batch) {
  if (batch.gap) {
    const std::string reason(NameOf(*batch.gap));
    PrintResult(client, Object({{"event", "gap"}, {"reason", reason}}),
                "events are missing: " + reason);
  }
  for (const Event& event : batch.events) {
    PrintResult(
        client, ToJson(event),
        absl::StrFormat("%-8s %s  %-15s %s", ToText(event.cursor), FormatWithSeconds(event.time),
                        std::string(NameOf(event.kind)), EventDetails(event)));
  }
}

}  // namespace

Exit WatchEvents(const ClientFlags& client, const EventsFlags& flags) {
  EventFilter filter{.npc_ids = flags.npcs, .markers = flags.markers, .hops = flags.hops};
  for (const std::string& kind : flags.kinds) {
    filter.kinds.push_back(ReadName<EventKind>("kind of event", kind));
  }
  const std::optional<Cursor> start = StartCursorOf(flags);

  app::StopRequest stop;
  const std::unique_ptr<Client> shard = Connect(client.server);
  // Earlier events may name markers that have since been deleted.
  if (const std::optional<Error> error =
          start ? std::nullopt : CheckMarkers(*shard, flags.markers)) {
    return Fail(client, *error);
  }
  const std::unique_ptr<EventStream> stream = shard->director().WatchEvents(filter, start);
  bool begun = false;
  for (bool live = false; std::cout && !stop.WaitFor(kPollPeriod); live = stream->live()) {
    const EventBatch batch = stream->Poll();
    const std::optional<Error>& error = stream->error();
    if (error && !begun) return Fail(client, *error);
    if (stream->live() && !std::exchange(begun, true)) stop.SetTimeLimit(flags.seconds);

    if (!live && stream->live()) PrintResult(client, Object({{"event", "listening"}}), "listening");
    PrintBatch(client, batch);
    if (live && !stream->live()) {
      PrintResult(client, Object({{"event", "lost"}}), "lost the shard; reconnecting");
    }
  }
  if (const std::optional<Cursor>& cursor = stream->cursor()) {
    PrintResult(client, Object({{"event", "bookmark"}, {"cursor", ToText(*cursor)}}),
                "resume with --after " + ToText(*cursor));
  }
  return Exit::kOk;
}

}  // namespace belfry::cli
