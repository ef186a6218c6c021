#include "sim/state/retained_acts.h"

#include <utility>

namespace belfry::sim {
namespace {

constexpr size_t kMinActsToPrune = 1000;

}  // namespace

void RetainedActs::KeepIfKeptBy(const RetainedActs& other, const Act* act) {
  if (const auto kept = other.acts_.find(act); kept != other.acts_.end()) Keep(kept->second);
}

void RetainedActs::Prune(std::span<const Npc> npcs) {
  if (acts_.size() < 2 * after_pruning_ + kMinActsToPrune) return;
  auto unused = std::exchange(acts_, {});
  for (const Npc& npc : npcs) acts_.insert(unused.extract(npc.act));
  after_pruning_ = acts_.size();
}

}  // namespace belfry::sim
