#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "base/utf8.h"
#include "content/warning_codes.h"
#include "insight/check/draws.h"
#include "insight/check/findings.h"
#include "insight/wording.h"

namespace belfry::insight {

std::vector<std::string> WarningCodes() {
  return {kAbsentLeader,
          kAbsentPartner,
          kClosingMarker,
          kIgnoredUntil,
          content::kLevel,
          kLimitedVariation,
          content::kMissingMap,
          kNeverWins,
          content::kOffGround,
          kOverbooked,
          content::kRoadThroughWall,
          content::kSkippedFile,
          kSmallHours,
          kStuckPatrol,
          kTightEntry,
          content::kUnits,
          content::kUnknownName,
          kUnused,
          kUpAxis};
}

std::vector<v1::Warning> CheckWorld(const std::shared_ptr<const content::World>& world,
                                    const std::stop_token& stop) {
  sim::ScheduleContext context(world);
  CaseEnumerator cases(context, *world, stop);
  if (stop.stop_requested()) return {};
  Findings findings(context);
  const sim::MarkerSet overbooked = CheckSeats(cases, findings);
  if (stop.stop_requested()) return {};
  // Seats are counted by the real draws, as each NPC has its own. The rest holds for any draws.
  if (const auto enumerable = WithChancesAsFlags(world); enumerable != world) {
    sim::ScheduleContext other_context(enumerable);
    CaseEnumerator other_cases(other_context, *world, stop);
    CheckTimetables(other_cases, overbooked, findings);
  } else {
    CheckTimetables(cases, overbooked, findings);
  }
  if (stop.stop_requested()) return {};
  CheckUnused(*world, findings);
  CheckUpAxis(*world, findings);
  CheckSmallHours(*world, findings);
  if (stop.stop_requested()) return {};
  return std::move(findings).Sorted();
}

void Findings::Add(const char* code, const content::Source& source, const std::string& message) {
  v1::Warning& warning = warnings_.emplace_back();
  warning.set_code(code);
  warning.set_message(message);
  *warning.mutable_source() = Describe(context_.world(), source);
}

void Findings::Add(const char* code, const content::Source& source, const std::string& message,
                   const Example& example) {
  const sim::World& world = context_.world();
  Add(code, source, message);
  v1::Warning& warning = warnings_.back();
  warning.set_npc_id(context_.roster().IdOf(example.npc));
  warning.set_time_ms(base::ToMillis(example.time));
  for (const sim::FlagIndex flag : example.flags_on) warning.add_flags(world.flags[flag]);
  absl::StrAppendFormat(warning.mutable_message(), "; for example %s at %s (%s)", warning.npc_id(),
                        base::FormatTime(std::chrono::floor<std::chrono::minutes>(example.time)),
                        InWords(world.calendar, world.calendar.DateOf(example.time)));
  if (!example.flags_on.empty()) {
    absl::StrAppend(warning.mutable_message(), " with ", absl::StrJoin(warning.flags(), " and "),
                    " on");
  }
  if (!example.draws.empty()) absl::StrAppend(warning.mutable_message(), ", if ", example.draws);
}

void ConstantFaults::Report(const char* code, Findings& findings) const {
  for (const auto& [key, fault] : faults_) {
    const auto& [line, message, example] = fault;
    if (!cleared_.contains(key)) findings.Add(code, line, message, example);
  }
}

std::vector<v1::Warning> Findings::Sorted() && {
  for (const content::Diagnostic& loaded : context_.world().warnings) {
    v1::Warning& warning = warnings_.emplace_back();
    warning.set_code(loaded.code);
    warning.set_message(loaded.message);
    warning.mutable_source()->set_file(base::Printable(loaded.file));
    warning.mutable_source()->set_line(loaded.line);
    warning.mutable_source()->set_column(loaded.column);
  }
  std::ranges::sort(warnings_, {}, [](const v1::Warning& each) {
    const v1::Source& source = each.source();
    return std::tuple<std::string_view, int, int, std::string_view>(
        source.file(), source.line(), source.column(), each.message());
  });
  return std::move(warnings_);
}

}  // namespace belfry::insight
