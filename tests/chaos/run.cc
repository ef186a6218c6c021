#include "chaos/run.h"

#include <algorithm>
#include <ostream>
#include <span>
#include <stdexcept>
#include <tuple>
#include <utility>

#include "chaos/checks/schedule.h"
#include "chaos/checks/totals.h"
#include "chaos/town.h"
#include "chaos/workload.h"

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

class Runner {
 public:
  Runner(uint64_t seed, Recorder& recorder) : rng_(seed), recorder_(recorder) {
    state_reader_.SetPaused(true);
    TakeCheckpoint(0s);
    // Something for the first round to cancel and to remove.
    lossy_director_.Finish(lossy_director_.Draft(Change::Kind::kOrder));
    lossy_director_.Finish(lossy_director_.Draft(Change::Kind::kSpawn));
  }

  void Play(const Round& round) {
    std::vector<Change> unanswered = LoseReplies();
    const RealTime resumed = recorder_.Now();
    if (round.clock_runs) state_reader_.SetPaused(false);
    workload_.Start();
    AwaitWork();
    std::this_thread::sleep_for(round.delay);

    injector_.Inject(round.fault, round.length);

    if (round.plays_on) AwaitWork();
    workload_.Pause();
    for (Change& change : unanswered) lossy_director_.Finish(std::move(change));
    if (round.clock_runs) state_reader_.SetPaused(true);
    const RealTime ran = round.clock_runs ? recorder_.Now() - resumed : 0s;
    TakeCheckpoint(ran);
    AwaitAgreement();
  }

  // Runs the clients without faults until every case that CheckCoverage needs has occurred.
  void RunUntilCovered() {
    workload_.Start();
    std::ignore = test::Eventually([&] {
      std::this_thread::sleep_for(100ms);  // The clients cannot record during a check.
      return recorder_.Read(CheckCoverage).empty();
    });
    workload_.Pause();
    TakeCheckpoint(0s);
    AwaitAgreement();
    injector_.Close();
  }

 private:
  // Makes a change of each kind that is applied and never answered. The workload and the clock are
  // paused, so nothing else can change the directed state.
  std::vector<Change> LoseReplies() {
    // An answer shows that it is connected, which it could not become without replies.
    lossy_director_.Finish(lossy_director_.Draft(Change::Kind::kTurn));
    injector_.spare().Set(Link::kOneWay);
    std::vector<Change> changes;
    std::vector<DirectorClient::Try> tries;
    for (const Change::Kind kind : kChangeKinds) {
      const DirectedState before = state_reader_.ReadDirectedState();
      Change& change = changes.emplace_back(lossy_director_.Draft(kind));
      tries.push_back(lossy_director_.Send(change));
      injector_.Await(change.request_id + " to be applied",
                      [&] { return state_reader_.ReadDirectedState() != before; });
      change.seen_applied = true;
    }
    injector_.spare().Set(Link::kCut);
    for (size_t i = 0; i < changes.size(); ++i) tries[i](changes[i]);
    injector_.spare().Set(Link::kWhole);
    return changes;
  }

  void AwaitWork() {
    const size_t calls = recorder_.Read([](const History& now) { return now.talk_calls.size(); });
    const size_t changes = recorder_.Read([](const History& now) { return now.changes.size(); });
    injector_.Await("players to contend and changes to be made", [&] {
      return recorder_.Read([&](const History& now) {
        return now.changes.size() >= changes + kChangesAtWork &&
               AllAreContended(std::span(now.talk_calls).subspan(calls), now);
      });
    });
  }

  // `ran` is the real time within which the clock has run since the last checkpoint.
  void TakeCheckpoint(RealTime ran) {
    DirectedState state = state_reader_.ReadDirectedState();
    const int64_t most_run_ms = ceil<std::chrono::milliseconds>(ran).count() * kRate;
    recorder_.Add(&History::checkpoints, {recorder_.Now(), most_run_ms, std::move(state)});
  }

  // The shard is read afresh each time, since talks that were left behind still expire.
  void AwaitAgreement() {
    const RealTime began = recorder_.Now();
    std::vector<Comparison> comparisons;
    const bool agreed = test::Eventually([&] {
      std::this_thread::sleep_for(25ms);
      comparisons = workload_.Compare(state_reader_);
      return std::ranges::all_of(comparisons, Agrees);
    });
    for (Comparison& comparison : comparisons) {
      comparison.wait = {began, recorder_.Now()};
      recorder_.Add(&History::comparisons, std::move(comparison));
    }
    if (!agreed) throw std::runtime_error("waited in vain for the clients to agree with the shard");
  }

  test::SeededRandom rng_;
  Recorder& recorder_;
  FaultInjector injector_{recorder_};
  StateReader state_reader_{injector_.near()};
  DirectorClient lossy_director_{"unlucky", injector_.spare().address(), 1min, rng_.Split(),
                                 recorder_};
  Workload workload_{injector_, rng_, recorder_};
};

}  // namespace

History Run(uint64_t seed, int rounds, std::ostream& progress) {
  Recorder recorder({.max_talkers = {{kSmith, 1}, {kCrier, 2}}});
  std::string abort_reason;
  try {
    Runner runner(seed, recorder);
    int number = 0;
    for (const Round& round : Schedule(seed, rounds)) {
      progress << "round " << ++number << " at " << ToText(recorder.Now()) << ": "
               << WordFor(round.fault) << ", " << round.length.count() << " ms\n";
      runner.Play(round);
    }
    runner.RunUntilCovered();
  } catch (const std::runtime_error& error) {
    abort_reason = error.what();
  }
  History history = recorder.Take();
  history.abort_reason = abort_reason;
  return history;
}

}  // namespace belfry::chaos
