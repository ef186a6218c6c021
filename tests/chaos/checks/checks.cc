#include "chaos/checks/checks.h"

#include <absl/strings/str_cat.h>

namespace belfry::chaos {
namespace {

Findings Differences(const Comparison& comparison) {
  Findings findings;
  const std::string client = comparison.client + " at " + ToText(comparison.wait.ended);
  for (const std::string& fact : comparison.due) {
    if (!comparison.shown.contains(fact)) findings.push_back(absl::StrCat(client, " lacks ", fact));
  }
  for (const std::string& fact : comparison.shown) {
    if (comparison.due.contains(fact) || comparison.fringe.contains(fact)) continue;
    findings.push_back(absl::StrCat(client, " wrongly shows ", fact));
  }
  return findings;
}

void Append(const Findings& more, Findings& findings) {
  findings.insert(findings.end(), more.begin(), more.end());
}

}  // namespace

Findings CheckAnswers(const History& history) {
  Findings findings;
  for (const TalkCall& call : history.talk_calls) {
    if (call.outcome != Outcome::kRefused) continue;
    if (call.verb == TalkCall::Verb::kBegin && call.found_it_busy()) continue;
    findings.push_back(absl::StrCat("talk ", call.request_id, " was refused: ", call.refusal));
  }
  for (const Change& change : history.changes) {
    if (change.outcome == Outcome::kDone) continue;
    findings.push_back(
        absl::StrCat("change ", change.request_id,
                     change.outcome == Outcome::kRefused ? " was refused: " : " was never answered",
                     change.refusal));
  }
  return findings;
}

bool Agrees(const Comparison& comparison) { return Differences(comparison).empty(); }

Findings CheckViews(const History& history) {
  Findings findings;
  for (const Comparison& view : history.comparisons) Append(Differences(view), findings);
  return findings;
}

Findings CheckAll(const History& history) {
  Findings findings;
  if (!history.abort_reason.empty())
    findings.push_back("the run broke down: " + history.abort_reason);
  for (const auto check : {CheckHolders, CheckTokens, CheckAnswers, CheckChanges, CheckDeliveries,
                           CheckLog, CheckViews}) {
    Append(check(history), findings);
  }
  return findings;
}

}  // namespace belfry::chaos
