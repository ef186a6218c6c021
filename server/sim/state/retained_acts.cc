#include "sim/state/retained_acts.h"

#include <utility>

namespace belfry::sim {
namespace {

constexpr size_t kMinActsToPrune = 1000;

}  // namespace

void RetainedActs::KeepAllOf(const World& world) {
  for (const content::Routine& routine : world.routines) {
    for (const content::Entry& entry : routine.entries) {
      for (const Plan& plan : entry.plans) Keep(plan.act);
    }
  }
}

void RetainedActs::Prune(std::span<const Npc> npcs) {
  if (acts_.size() < 2 * after_pruning_ + kMinActsToPrune) return;
  auto unused = std::exchange(acts_, {});
  for (const Npc& npc : npcs) acts_.insert(unused.extract(npc.act));
  after_pruning_ = acts_.size();
}

}  // namespace belfry::sim
