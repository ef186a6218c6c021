#include <absl/strings/str_cat.h>

#include <algorithm>

#include "chaos/checks/checks.h"

namespace belfry::chaos {
namespace {

using enum Change::Kind;

// The changes that were acknowledged between two checkpoints, replayed on the first.
class Replay {
 public:
  Replay(const Checkpoint& before, const Checkpoint& after, Findings& findings)
      : expected_(before.state), after_(after), findings_(findings) {}

  void Run(std::vector<const Change*> changes) {
    // A reply tells its place among the changes of its subject, and other subjects do not matter.
    std::ranges::stable_sort(changes, {}, [](const Change* change) {
      return change->kind == kTurn ? change->count : change->value;
    });
    for (const Change* change : changes) Apply(*change);
    Compare(after_.state);
  }

 private:
  void Apply(const Change& change) {
    switch (change.kind) {
      case kStep:
      case kJump:
        return MoveClock(change);
      case kTurn:
        return TakeTurn(change);
      case kOrder:
        return Add(change.order_id, expected_.orders);
      case kSpawn:
        return Add(change.subject, expected_.npcs);
      case kCancel:
        expected_.orders.erase(change.subject);
        return;
      case kRemove:
        expected_.npcs.erase(change.subject);
        return;
    }
  }

  void Add(const std::string& id, std::set<std::string>& ids) {
    if (!ids.insert(id).second) Report(id + " was made by two requests");
  }

  void MoveClock(const Change& change) {
    RunClockTo(change.value - change.amount, "before " + change.request_id);
    expected_.time_ms = change.value;
    if (change.kind == kJump) ++expected_.generation;
    Expect("the generation after " + change.request_id, change.count, expected_.generation);
    expected_.generation = change.count;
  }

  // What no change accounts for, the clock must have run by itself.
  void RunClockTo(int64_t time_ms, const std::string& when) {
    const int64_t ran = time_ms - expected_.time_ms;
    if (ran < 0) return Report(absl::StrCat("the clock lost ", -ran, " ms ", when));
    if (ran > run_left_ms_) return Report(absl::StrCat("the clock gained ", ran, " ms ", when));
    run_left_ms_ -= ran;
  }

  void TakeTurn(const Change& change) {
    DirectedState::RelationshipState& relationship_state = expected_.relationships[change.subject];
    Expect("the turn count after " + change.request_id, change.count, relationship_state.turns + 1);
    Expect("the trust after " + change.request_id, change.value,
           std::clamp<int64_t>(relationship_state.trust + change.amount, 0, 100));
    relationship_state = {change.count, change.value};
  }

  void Compare(DirectedState found) {
    RunClockTo(found.time_ms, "at the end");
    Expect("the generation", found.generation, expected_.generation);
    for (const auto& [npc, relationship_state] : found.relationships)
      expected_.relationships.try_emplace(npc);
    for (const auto& [npc, relationship_state] : expected_.relationships) {
      Expect("the turn count of " + npc, found.relationships[npc].turns, relationship_state.turns);
      Expect("the trust of " + npc, found.relationships[npc].trust, relationship_state.trust);
    }
    Expect(found.orders, expected_.orders);
    Expect(found.npcs, expected_.npcs);
  }

  void Expect(const std::string& what, int64_t found, int64_t expected) {
    if (found != expected) Report(absl::StrCat(what, " is ", found, ", not ", expected));
  }

  void Expect(const std::set<std::string>& found, const std::set<std::string>& expected) {
    for (const std::string& id : expected) {
      if (!found.contains(id)) Report(id + " is missing");
    }
    for (const std::string& id : found) {
      if (!expected.contains(id)) Report(id + " should not be there");
    }
  }

  void Report(const std::string& finding) {
    findings_.push_back(absl::StrCat("by the audit at ", ToText(after_.at), ", ", finding));
  }

  DirectedState expected_;
  const Checkpoint& after_;
  int64_t run_left_ms_ = after_.most_run_ms;
  Findings& findings_;
};

}  // namespace

Findings CheckChanges(const History& history) {
  const std::vector<Checkpoint>& checkpoints = history.checkpoints;
  std::vector<std::vector<const Change*>> before_audit(checkpoints.size() + 1);
  for (const Change& change : history.changes) {
    if (change.outcome != Outcome::kDone) continue;
    const auto next =
        std::ranges::lower_bound(checkpoints, change.tries.back().ended, {}, &Checkpoint::at);
    before_audit[next - checkpoints.begin()].push_back(&change);
  }

  Findings findings;
  for (size_t i = 1; i < checkpoints.size(); ++i) {
    Replay(checkpoints[i - 1], checkpoints[i], findings).Run(before_audit[i]);
  }
  return findings;
}

}  // namespace belfry::chaos
