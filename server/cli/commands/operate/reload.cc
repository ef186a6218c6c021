#include <absl/strings/str_format.h>

#include <iostream>

#include "cli/client/remote.h"
#include "cli/commands/operate/operate_commands.h"
#include "cli/format/json.h"
#include "cli/format/output.h"
#include "wire.h"

namespace belfry::cli {
namespace {

Json::Value ReloadReportToJson(const v1::ReloadResponse& report, bool dry_run) {
  Json::Value moved(Json::arrayValue);
  for (const v1::ReloadResponse::Move& move : report.moved()) {
    moved.append(Object(
        {{"npc_id", move.npc_id()}, {"from", move.from_marker()}, {"to", move.to_marker()}}));
  }
  return Object({
      {"dry_run", dry_run},
      {"changed", report.changed()},
      {"moved_count", report.moved_count()},
      {"moved", moved},
      {"added_count", report.added_count()},
      {"added", ToJson(ListFromWire(report.added()))},
      {"removed_count", report.removed_count()},
      {"removed", ToJson(ListFromWire(report.removed()))},
      {"warnings", ToJson(ListFromWire(report.warnings()))},
  });
}

Table WhoIsAffected(const v1::ReloadResponse& report) {
  Table table;
  for (const v1::ReloadResponse::Move& move : report.moved()) {
    const bool stays = move.from_marker() == move.to_marker();
    table.push_back(
        {move.npc_id(), stays ? "moves within " + move.to_marker()
                              : "moves from " + move.from_marker() + " to " + move.to_marker()});
  }
  for (const std::string& id : report.added()) table.push_back({id, "is added"});
  for (const std::string& id : report.removed()) table.push_back({id, "is removed"});
  const size_t all = size_t{report.moved_count()} + report.added_count() + report.removed_count();
  if (all > table.size()) table.push_back({absl::StrFormat("and %d more", all - table.size())});
  return table;
}

std::string ReloadSummary(const v1::ReloadResponse& report, bool dry_run) {
  if (!report.changed()) return "the files are unchanged";
  return absl::StrFormat("%s: %d moved, %d added, %d removed",
                         dry_run ? "a reload would give" : "reloaded", report.moved_count(),
                         report.added_count(), report.removed_count());
}

}  // namespace

Exit Reload(const ClientFlags& client, const ReloadFlags& flags) {
  const Result<v1::ReloadResponse> report =
      Admin(client.server).Reload(flags.dry_run, client.request_id);
  if (!report.ok()) return Fail(client, report.error());
  if (!client.json) {
    for (const std::string& warning : report->warnings()) std::cerr << warning << "\n";
    PrintTable(WhoIsAffected(*report));
  }
  return PrintResult(client, ReloadReportToJson(*report, flags.dry_run),
                     ReloadSummary(*report, flags.dry_run));
}

}  // namespace belfry::cli
