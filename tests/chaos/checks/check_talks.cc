#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <utility>

#include "chaos/checks/checks.h"
#include "chaos/checks/lock_intervals.h"

namespace belfry::chaos {
namespace {

bool MayBeOfTwoProcesses(const Span& a, const Span& b, const std::vector<Fault>& faults) {
  return std::ranges::any_of(faults, [&](const Fault& fault) {
    return fault.restarts() && fault.span.ended >= std::min(a.began, b.began) &&
           fault.span.ended <= std::max(a.ended, b.ended);
  });
}

}  // namespace

Findings CheckHolders(const History& history) {
  Findings findings;
  const std::map<std::string, LockInterval> intervals = CertainLockIntervals(history);
  for (const auto& [npc, at, tokens] : OverlapsOf(intervals)) {
    if (std::ssize(tokens) <= history.max_talkers.at(npc)) continue;
    findings.push_back(absl::StrCat(npc, " had ", tokens.size(), " holders at ", ToText(at), ": ",
                                    absl::StrJoin(tokens, ", ")));
  }
  for (const TalkCall& call : history.talk_calls) {
    const auto interval = intervals.find(call.token);
    if (!call.end || interval == intervals.end() || call.span.ended >= interval->second.span.ended)
      continue;
    findings.push_back(absl::StrCat(call.token, " had ended by ", ToText(call.span.ended),
                                    ", but was held until ", ToText(interval->second.span.ended)));
  }
  return findings;
}

Findings CheckTokens(const History& history) {
  Findings findings;
  std::map<std::string, std::string> request_of_token;
  std::map<std::string, const TalkCall*> last_grant;
  for (const TalkCall& call : history.talk_calls) {
    if (call.verb != TalkCall::Verb::kBegin || call.outcome != Outcome::kDone) continue;
    const std::string& owner =
        request_of_token.try_emplace(call.token, call.request_id).first->second;
    if (owner != call.request_id) {
      findings.push_back(
          absl::StrCat(call.token, " was given to both ", owner, " and ", call.request_id));
    }
    const TalkCall* last = std::exchange(last_grant[call.request_id], &call);
    if (last != nullptr && last->token != call.token &&
        !MayBeOfTwoProcesses(last->span, call.span, history.faults)) {
      findings.push_back(
          absl::StrCat(call.request_id, " was given both ", last->token, " and ", call.token));
    }
  }
  return findings;
}

}  // namespace belfry::chaos
