#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/strip.h>

#include <iostream>

#include "cli/client/remote.h"
#include "cli/commands/design/design_commands.h"
#include "cli/format/json.h"
#include "cli/format/output.h"
#include "cli/format/text.h"
#include "wire.h"

namespace belfry::cli {
namespace {

using Verdicts = google::protobuf::RepeatedPtrField<v1::Verdict>;

std::string OutcomeOf(const v1::Verdict& verdict) {
  return absl::AsciiStrToLower(absl::StripPrefix(v1::Outcome_Name(verdict.outcome()), "OUTCOME_"));
}

Json::Value VerdictsToJson(const Verdicts& verdicts) {
  Json::Value list(Json::arrayValue);
  for (const v1::Verdict& verdict : verdicts) {
    const v1::Source& source = verdict.source();
    list.append(Object({
        {"subject", verdict.subject()},
        {"outcome", OutcomeOf(verdict)},
        {"reason", OrNull(verdict.reason())},
        {"source", verdict.has_source() ? Object({{"file", source.file()},
                                                  {"line", source.line()},
                                                  {"column", source.column()}})
                                        : Json::Value()},
    }));
  }
  return list;
}

Json::Value ExplanationToJson(const v1::ExplainNpcResponse& explanation) {
  Json::Value talkers(Json::arrayValue);
  for (const v1::Talk& talk : explanation.talks()) talkers.append(talk.player_id());
  return Object({
      {"clock", ToJson(FromWire(explanation.clock()))},
      {"npc", ToJson(FromWire(explanation.npc()))},
      {"summary", ToJson(ListFromWire(explanation.summary()))},
      {"date", ToJson(FromWire(explanation.date()))},
      {"entry_start_ms", explanation.entry_start_ms()},
      {"variants", VerdictsToJson(explanation.variants())},
      {"entries", VerdictsToJson(explanation.entries())},
      {"plans", VerdictsToJson(explanation.plans())},
      {"driver_plans", VerdictsToJson(explanation.driver_plans())},
      {"closed_ways", VerdictsToJson(explanation.closed_ways())},
      {"talkers", talkers},
      {"late_ms", explanation.late_ms()},
  });
}

void PrintVerdicts(const std::string& heading, const Verdicts& verdicts) {
  if (verdicts.empty()) return;
  Table table;
  for (const v1::Verdict& verdict : verdicts) {
    const v1::Source& source = verdict.source();
    table.push_back({verdict.outcome() == v1::OUTCOME_WON ? "*" : "", verdict.subject(),
                     verdict.has_source() ? absl::StrCat(source.file(), ":", source.line()) : "",
                     absl::StrCat(absl::StrReplaceAll(OutcomeOf(verdict), {{"_", " "}}),
                                  verdict.reason().empty() ? "" : ": ", verdict.reason())});
  }
  std::cout << "\n" << heading << "\n";
  PrintTable(table);
}

}  // namespace

Exit Explain(const ClientFlags& client, const std::string& id) {
  const Result<v1::ExplainNpcResponse> explanation = Admin(client.server).ExplainNpc(id);
  if (!explanation.ok()) return Fail(client, explanation.error());
  if (client.json) {
    PrintJson(ExplanationToJson(*explanation));
    return Exit::kOk;
  }
  std::cout << "It is " << FormatWithSeconds(TimeFromWire(explanation->clock().time_ms())) << ".\n";
  for (const std::string& sentence : explanation->summary()) std::cout << sentence << "\n";
  PrintVerdicts("Plans of " + explanation->npc().activity().driver_id(),
                explanation->driver_plans());
  PrintVerdicts("Routines for " + ToText(FromWire(explanation->date())), explanation->variants());
  PrintVerdicts("Entries", explanation->entries());
  PrintVerdicts("Plans", explanation->plans());
  PrintVerdicts("Closed ways", explanation->closed_ways());
  return Exit::kOk;
}

}  // namespace belfry::cli
