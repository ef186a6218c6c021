#include "sim/kept_acts.h"

#include <utility>

namespace belfry::sim {
namespace {

constexpr size_t kSmallestPile = 1000;

}  // namespace

void KeptActs::KeepAllOf(const World& world) {
  for (const content::Routine& routine : world.routines) {
    for (const content::Entry& entry : routine.entries) {
      for (const Plan& plan : entry.plans) Keep(plan.act);
    }
  }
}

void KeptActs::Prune(std::span<const Npc> npcs) {
  if (acts_.size() < 2 * after_pruning_ + kSmallestPile) return;
  auto unused = std::exchange(acts_, {});
  for (const Npc& npc : npcs) acts_.insert(unused.extract(npc.act));
  after_pruning_ = acts_.size();
}

}  // namespace belfry::sim
