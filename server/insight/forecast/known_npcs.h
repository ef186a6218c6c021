#pragma once

#include <absl/container/btree_map.h>
#include <absl/functional/function_ref.h>

#include <cstddef>
#include <iterator>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "sim/lookahead.h"
#include "sim/simulation.h"

// The NPCs that can appear in a forecast, and what their routines and orders may ask of them.
namespace belfry::insight {

// An NPC of the roster, or one that is removed for a time. Valid until the simulation changes.
struct KnownNpc {
  const sim::Person* person = nullptr;
  std::optional<sim::NpcIndex> index;  // Unset until it comes back.

  std::string id() const { return person->id(); }
  bool operator==(const KnownNpc&) const = default;

  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const KnownNpc& npc) {
    return Hash::combine(std::move(hash), npc.person);
  }
};

inline KnownNpc KnownNpcOf(const sim::Simulation& simulation, sim::NpcIndex index) {
  return {&simulation.roster()[index], index};
}

// Unset while the content lacks what it needs to come back.
std::optional<KnownNpc> KnownNpcOf(const sim::Returns::Return& removed);

std::optional<KnownNpc> FindKnownNpc(const sim::Simulation& simulation, const std::string& id);

// A single-pass range of the known NPCs in order of id, from `first_id` on.
class KnownNpcsFrom {
 public:
  KnownNpcsFrom(const sim::Simulation& simulation, const std::string& first_id);

  KnownNpcsFrom begin() const { return *this; }
  static std::default_sentinel_t end() { return {}; }
  bool operator==(std::default_sentinel_t) const;
  KnownNpc operator*() const;
  void operator++();

 private:
  std::optional<KnownNpc> NextIfReturning() const;
  void SkipUnknown();

  const sim::Simulation& simulation_;
  size_t rank_;  // In the roster.
  absl::btree_map<std::string, sim::Returns::Return>::const_iterator returning_;
};

using sim::ForEachRoutineOf;

// Those whom any of its plans would have it follow, and those that its present choice depends on.
std::vector<KnownNpc> PossibleLeadersOf(const sim::Simulation& simulation, const KnownNpc& npc);

}  // namespace belfry::insight
