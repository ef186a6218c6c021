#include "chaos/checks/totals.h"

#include <algorithm>

#include "chaos/checks/lock_intervals.h"

namespace belfry::chaos {
namespace {

bool HasRestart(const History& history) {
  return std::ranges::any_of(history.faults, &Fault::restarts);
}

void AddFaults(const History& history, std::vector<Total>& totals) {
  totals.push_back({"faults", std::ssize(history.faults), true});
  for (const Fault::Kind kind : kFaultKinds) {
    totals.push_back({"faults: " + std::string(WordFor(kind)),
                      std::ranges::count(history.faults, kind, &Fault::kind)});
  }
}

// Those whose holder was certain of them from before a long stall until after it.
int64_t LocksHeldThroughLongStalls(const History& history,
                                   const std::map<std::string, LockInterval>& intervals) {
  int64_t count = 0;
  for (const Fault& fault : history.faults) {
    if (fault.kind != Fault::Kind::kLongStall) continue;
    for (const auto& [token, interval] : intervals) {
      if (interval.span.began < fault.span.began && interval.span.ended > fault.span.ended) ++count;
    }
  }
  return count;
}

void AddTalks(const History& history, std::vector<Total>& totals) {
  const std::vector<TalkCall>& calls = history.talk_calls;
  const std::map<std::string, LockInterval> intervals = CertainLockIntervals(history);
  std::map<std::optional<TalkEnd>, std::set<std::string>> tokens_by_end;
  std::set<std::string> granted;
  std::map<std::string, int64_t> busy;
  int64_t regranted = 0;
  for (const TalkCall& call : calls) {
    if (call.end) tokens_by_end[call.end].insert(call.token);
    if (call.found_it_busy()) ++busy[call.npc];
    if (call.verb != TalkCall::Verb::kBegin || call.outcome != Outcome::kDone) continue;
    if (!granted.insert(call.token).second) ++regranted;
  }
  totals.insert(
      totals.end(),
      {{"talk calls", std::ssize(calls)},
       {"talk calls with no answer",
        std::ranges::count(calls, Outcome::kUnanswered, &TalkCall::outcome)},
       {"tokens", std::ssize(granted), true},
       {"repeated requests for a talk", regranted, true},
       {"talks found expired", std::ssize(tokens_by_end[TalkEnd::kExpired]), true},
       {"tokens tried after a restart", std::ssize(tokens_by_end[TalkEnd::kShardRestarted]),
        HasRestart(history)},
       {"talks held through a long SIGSTOP", LocksHeldThroughLongStalls(history, intervals)}});

  std::map<std::string, int64_t> full;
  for (const LockOverlap& overlap : OverlapsOf(intervals)) {
    if (std::ssize(overlap.tokens) == history.max_talkers.at(overlap.npc)) ++full[overlap.npc];
  }
  for (const auto& [npc, most] : history.max_talkers) {
    totals.push_back({"times that " + npc + " was certainly full", full[npc], true});
    totals.push_back({"times that " + npc + " was busy", busy[npc], true});
  }
}

void AddChanges(const History& history, std::vector<Total>& totals) {
  int64_t retried = 0;
  std::map<Change::Kind, int64_t> retried_once_applied;
  for (const Change& change : history.changes) {
    if (change.tries.size() < 2) continue;
    ++retried;
    if (change.seen_applied) ++retried_once_applied[change.kind];
  }
  totals.push_back({"changes", std::ssize(history.changes), true});
  totals.push_back({"changes retried", retried, true});
  for (const Change::Kind kind : kChangeKinds) {
    totals.push_back({"retries of a change seen applied: " + std::string(WordFor(kind)),
                      retried_once_applied[kind], true});
  }
  totals.push_back(
      {"audits after the first", std::max<int64_t>(0, std::ssize(history.checkpoints) - 1), true});
}

void AddEvents(const History& history, std::vector<Total>& totals) {
  int64_t events = 0;
  int64_t filtered = 0;
  int64_t talks = 0;
  int64_t resumed = 0;
  std::map<std::optional<Gap>, int64_t> gaps;
  for (const Delivery& delivery : history.deliveries) {
    events += std::ssize(delivery.events);
    if (!delivery.filter.empty()) filtered += std::ssize(delivery.events);
    talks += std::ranges::count(delivery.events, EventKind::kTalkBegan, &ReceivedEvent::kind);
    if (delivery.reopened && !delivery.gap) ++resumed;
    ++gaps[delivery.gap];
  }
  totals.insert(totals.end(), {{"events delivered", events, true},
                               {"events delivered through a filter", filtered, true},
                               {"events delivered of a talk's beginning", talks, true},
                               {"streams reopened with no gap", resumed, true},
                               {"gaps: too old", gaps[Gap::kTooOld], true},
                               {"gaps: restarted", gaps[Gap::kRestarted], HasRestart(history)}});
}

void AddViews(const History& history, std::vector<Total>& totals) {
  int64_t facts = 0;
  RealTime longest{};
  for (const Comparison& comparison : history.comparisons) {
    facts += std::ssize(comparison.due);
    longest = std::max(longest, comparison.wait.ended - comparison.wait.began);
  }
  totals.insert(totals.end(),
                {{"comparisons with the shard", std::ssize(history.comparisons), true},
                 {"facts compared", facts, true},
                 {"milliseconds of the longest wait to agree", longest.count() / 1000}});
}

}  // namespace

std::vector<Total> Totals(const History& history) {
  std::vector<Total> totals;
  for (const auto add : {AddFaults, AddTalks, AddChanges, AddEvents, AddViews}) {
    add(history, totals);
  }
  return totals;
}

Findings CheckCoverage(const History& history) {
  Findings findings;
  for (const auto& [what, count, needed] : Totals(history)) {
    if (needed && count == 0) findings.push_back("the run was vacuous, with no " + what);
  }
  return findings;
}

}  // namespace belfry::chaos
