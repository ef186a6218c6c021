#include <absl/strings/str_cat.h>

#include <algorithm>

#include "chaos/checks.h"

namespace belfry::chaos {
namespace {

using enum Change::Kind;

// The changes that were acknowledged between two audits, replayed on the first.
class Replay {
 public:
  Replay(const Audit& before, const Audit& after, Findings& findings)
      : expected_(before.ledger), after_(after), findings_(findings) {}

  void Run(std::vector<const Change*> changes) {
    // A reply tells its place among the changes of its subject, and other subjects do not matter.
    std::ranges::stable_sort(changes, {}, [](const Change* change) {
      return change->kind == kTurn ? change->count : change->value;
    });
    for (const Change* change : changes) Apply(*change);
    Compare(after_.ledger);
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
    Ledger::Bond& bond = expected_.bonds[change.subject];
    Expect("the turn count after " + change.request_id, change.count, bond.turns + 1);
    Expect("the trust after " + change.request_id, change.value,
           std::clamp<int64_t>(bond.trust + change.amount, 0, 100));
    bond = {change.count, change.value};
  }

  void Compare(Ledger found) {
    RunClockTo(found.time_ms, "at the end");
    Expect("the generation", found.generation, expected_.generation);
    for (const auto& [npc, bond] : found.bonds) expected_.bonds.try_emplace(npc);
    for (const auto& [npc, bond] : expected_.bonds) {
      Expect("the turn count of " + npc, found.bonds[npc].turns, bond.turns);
      Expect("the trust of " + npc, found.bonds[npc].trust, bond.trust);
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
    findings_.push_back(absl::StrCat("by the audit at ", Spell(after_.at), ", ", finding));
  }

  Ledger expected_;
  const Audit& after_;
  int64_t run_left_ms_ = after_.most_run_ms;
  Findings& findings_;
};

}  // namespace

Findings CheckChanges(const History& history) {
  const std::vector<Audit>& audits = history.audits;
  std::vector<std::vector<const Change*>> before_audit(audits.size() + 1);
  for (const Change& change : history.changes) {
    if (change.outcome != Outcome::kDone) continue;
    const auto next = std::ranges::lower_bound(audits, change.tries.back().ended, {}, &Audit::at);
    before_audit[next - audits.begin()].push_back(&change);
  }

  Findings findings;
  for (size_t i = 1; i < audits.size(); ++i) {
    Replay(audits[i - 1], audits[i], findings).Run(before_audit[i]);
  }
  return findings;
}

}  // namespace belfry::chaos
