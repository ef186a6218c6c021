#include "chaos/run.h"

#include <algorithm>
#include <ostream>
#include <span>
#include <stdexcept>
#include <tuple>
#include <utility>

#include "chaos/cast.h"
#include "chaos/schedule.h"
#include "chaos/totals.h"
#include "chaos/town.h"

namespace belfry::chaos {
namespace {

using namespace std::chrono_literals;
using Link = test::Relay::Link;

constexpr size_t kChangesAtWork = 5;

// Whether each NPC has been both won and found busy in `calls`.
bool AllAreContended(std::span<const TalkCall> calls, const History& history) {
  std::set<std::string> won;
  std::set<std::string> busy;
  for (const TalkCall& call : calls) {
    if (call.verb == TalkCall::Verb::kBegin && call.found_it_live()) won.insert(call.npc);
    if (call.found_it_busy()) busy.insert(call.npc);
  }
  return won.size() == history.max_talkers.size() && busy.size() == won.size();
}

class Performance {
 public:
  Performance(uint64_t seed, Recorder& recorder) : dice_(seed), recorder_(recorder) {
    inspector_.SetPaused(true);
    TakeAudit(0s);
    // Something for the first round to cancel and to remove.
    unlucky_.Finish(unlucky_.Draft(Change::Kind::kOrder));
    unlucky_.Finish(unlucky_.Draft(Change::Kind::kSpawn));
  }

  void Play(const Round& round) {
    std::vector<Change> unanswered = LoseReplies();
    const RealTime resumed = recorder_.Now();
    if (round.clock_runs) inspector_.SetPaused(false);
    cast_.Play();
    AwaitWork();
    std::this_thread::sleep_for(round.delay);

    stage_.Inflict(round.fault, round.length);

    if (round.plays_on) AwaitWork();
    cast_.Rest();
    for (Change& change : unanswered) unlucky_.Finish(std::move(change));
    if (round.clock_runs) inspector_.SetPaused(true);
    const RealTime ran = round.clock_runs ? recorder_.Now() - resumed : 0s;
    TakeAudit(ran);
    AwaitAgreement();
  }

  // What a short run has not come to by itself, the clients' habits bring about in the end.
  void PlayOut() {
    cast_.Play();
    std::ignore = test::Eventually([&] {
      std::this_thread::sleep_for(100ms);  // The clients cannot record during a check.
      return recorder_.Read(CheckCoverage).empty();
    });
    cast_.Rest();
    TakeAudit(0s);
    AwaitAgreement();
    stage_.Close();
  }

 private:
  // Makes a change of each kind that is applied and never answered. The cast is at rest and the
  // clock paused, so nothing else can change the ledger.
  std::vector<Change> LoseReplies() {
    // An answer shows that it is connected, which it could not become without replies.
    unlucky_.Finish(unlucky_.Draft(Change::Kind::kTurn));
    stage_.spare().Set(Link::kOneWay);
    std::vector<Change> changes;
    std::vector<Changer::Try> tries;
    for (const Change::Kind kind : kChangeKinds) {
      const Ledger before = inspector_.ReadLedger();
      Change& change = changes.emplace_back(unlucky_.Draft(kind));
      tries.push_back(unlucky_.Send(change));
      stage_.Await(change.request_id + " to be applied",
                   [&] { return inspector_.ReadLedger() != before; });
      change.seen_applied = true;
    }
    stage_.spare().Set(Link::kCut);
    for (size_t i = 0; i < changes.size(); ++i) tries[i](changes[i]);
    stage_.spare().Set(Link::kWhole);
    return changes;
  }

  void AwaitWork() {
    const size_t calls = recorder_.Read([](const History& now) { return now.talk_calls.size(); });
    const size_t changes = recorder_.Read([](const History& now) { return now.changes.size(); });
    stage_.Await("players to contend and changes to be made", [&] {
      return recorder_.Read([&](const History& now) {
        return now.changes.size() >= changes + kChangesAtWork &&
               AllAreContended(std::span(now.talk_calls).subspan(calls), now);
      });
    });
  }

  // `ran` is the real time within which the clock has run since the last audit.
  void TakeAudit(RealTime ran) {
    Ledger ledger = inspector_.ReadLedger();
    const int64_t most_run_ms = ceil<std::chrono::milliseconds>(ran).count() * kRate;
    recorder_.Add(&History::audits, {recorder_.Now(), most_run_ms, std::move(ledger)});
  }

  // The shard is read afresh each time, since talks that were left behind still expire.
  void AwaitAgreement() {
    const RealTime began = recorder_.Now();
    std::vector<Comparison> comparisons;
    const bool agreed = test::Eventually([&] {
      std::this_thread::sleep_for(25ms);
      comparisons = cast_.Compare(inspector_);
      return std::ranges::all_of(comparisons, Agrees);
    });
    for (Comparison& comparison : comparisons) {
      comparison.wait = {began, recorder_.Now()};
      recorder_.Add(&History::comparisons, std::move(comparison));
    }
    if (!agreed) throw std::runtime_error("waited in vain for the clients to agree with the shard");
  }

  test::Dice dice_;
  Recorder& recorder_;
  Stage stage_{recorder_};
  Inspector inspector_{stage_.near()};
  Changer unlucky_{"unlucky", stage_.spare().address(), 1min, dice_.Split(), recorder_};
  Cast cast_{stage_, dice_, recorder_};
};

}  // namespace

History Run(uint64_t seed, int rounds, std::ostream& progress) {
  Recorder recorder({.max_talkers = {{kSmith, 1}, {kCrier, 2}}});
  std::string breakdown;
  try {
    Performance performance(seed, recorder);
    int number = 0;
    for (const Round& round : Schedule(seed, rounds)) {
      progress << "round " << ++number << " at " << Spell(recorder.Now()) << ": "
               << WordFor(round.fault) << ", " << round.length.count() << " ms\n";
      performance.Play(round);
    }
    performance.PlayOut();
  } catch (const std::runtime_error& error) {
    breakdown = error.what();
  }
  History history = recorder.Take();
  history.breakdown = breakdown;
  return history;
}

}  // namespace belfry::chaos
