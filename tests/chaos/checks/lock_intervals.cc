#include "chaos/checks/lock_intervals.h"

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

std::map<std::string, LockInterval> CertainLockIntervals(const History& history) {
  std::map<std::string, RealTime> asked_to_end;
  for (const TalkCall& call : history.talk_calls) {
    if (call.verb != TalkCall::Verb::kEnd) continue;
    RealTime& first = asked_to_end.try_emplace(call.token, RealTime::max()).first->second;
    first = std::min(first, call.span.began);
  }

  std::map<std::string, LockInterval> intervals;
  for (const TalkCall& call : history.talk_calls) {
    if (!call.found_it_live()) continue;
    RealTime promised = PromisedUntil(call, history.faults);
    if (const auto asked = asked_to_end.find(call.token); asked != asked_to_end.end()) {
      promised = std::min(promised, asked->second);
    }
    const Span proved{call.span.ended, std::max(call.span.began, promised)};
    Span& span =
        intervals.try_emplace(call.token, LockInterval{call.npc, proved}).first->second.span;
    span = {std::min(span.began, proved.began), std::max(span.ended, proved.ended)};
  }
  return intervals;
}

std::vector<LockOverlap> OverlapsOf(const std::map<std::string, LockInterval>& intervals) {
  std::multimap<RealTime, std::string> by_start;
  for (const auto& [token, interval] : intervals) {
    if (interval.span.began < interval.span.ended) by_start.emplace(interval.span.began, token);
  }

  std::vector<LockOverlap> overlaps;
  std::map<std::string, std::vector<std::string>> tokens_of_npc;
  for (const auto& [now, token] : by_start) {
    const std::string& npc = intervals.at(token).npc;
    std::vector<std::string>& tokens = tokens_of_npc[npc];
    std::erase_if(tokens, [&intervals, at = now](const std::string& earlier) {
      return intervals.at(earlier).span.ended <= at;
    });
    tokens.push_back(token);
    overlaps.push_back({npc, now, tokens});
  }
  return overlaps;
}

}  // namespace belfry::chaos
