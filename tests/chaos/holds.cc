#include "chaos/holds.h"

#include <algorithm>

namespace belfry::chaos {
namespace {

using namespace std::chrono_literals;

constexpr RealTime kRounding = 1ms;        // A reply gives the lease in whole milliseconds.
constexpr RealTime kCostOfAStall = 100ms;  // The most that one counts toward a lease.

// Until when the reply to `call` promises the talk to a holder who does not end it.
RealTime PromisedUntil(const TalkCall& call, const std::vector<Fault>& faults) {
  RealTime until = call.span.began + call.lease_left - kRounding;
  for (const Fault& fault : faults) {
    const auto [began, ended] = fault.span;
    if (began >= until) break;
    if (fault.restarts() && ended >= call.span.began) return began;
    if (fault.stalls() && began >= call.span.ended) {
      until += std::max(RealTime(0), ended - began - kCostOfAStall);
    }
  }
  return until;
}

}  // namespace

std::map<std::string, Hold> CertainHolds(const History& history) {
  std::map<std::string, RealTime> asked_to_end;
  for (const TalkCall& call : history.talk_calls) {
    if (call.verb != TalkCall::Verb::kEnd) continue;
    RealTime& first = asked_to_end.try_emplace(call.token, RealTime::max()).first->second;
    first = std::min(first, call.span.began);
  }

  std::map<std::string, Hold> holds;
  for (const TalkCall& call : history.talk_calls) {
    if (!call.found_it_live()) continue;
    RealTime promised = PromisedUntil(call, history.faults);
    if (const auto asked = asked_to_end.find(call.token); asked != asked_to_end.end()) {
      promised = std::min(promised, asked->second);
    }
    const Span proved{call.span.ended, std::max(call.span.began, promised)};
    Span& span = holds.try_emplace(call.token, Hold{call.npc, proved}).first->second.span;
    span = {std::min(span.began, proved.began), std::max(span.ended, proved.ended)};
  }
  return holds;
}

std::vector<Company> Companies(const std::map<std::string, Hold>& holds) {
  std::multimap<RealTime, std::string> by_start;
  for (const auto& [token, hold] : holds) {
    if (hold.span.began < hold.span.ended) by_start.emplace(hold.span.began, token);
  }

  std::vector<Company> companies;
  std::map<std::string, std::vector<std::string>> tokens_of_npc;
  for (const auto& [now, token] : by_start) {
    const std::string& npc = holds.at(token).npc;
    std::vector<std::string>& tokens = tokens_of_npc[npc];
    std::erase_if(tokens, [&holds, at = now](const std::string& earlier) {
      return holds.at(earlier).span.ended <= at;
    });
    tokens.push_back(token);
    companies.push_back({npc, now, tokens});
  }
  return companies;
}

}  // namespace belfry::chaos
