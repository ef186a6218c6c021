#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "insight/forecast/known_npcs.h"
#include "sim/simulation.h"

namespace belfry::insight {

// The NPCs that must be simulated to forecast some of them: those requested, their leaders and
// their competitors for seats at any depth, and the partners of all.
struct ForecastScope {
  std::vector<sim::NpcIndex> npcs;     // In order of id.
  std::vector<std::string> returning;  // Sorted ids of those that are removed for a time.
  sim::MarkerSet contested;            // Markers with more candidates than seats.
  sim::MarkerSet assumed_free;         // Markers with too many competitors to simulate.
};

// Finds which NPCs can change the days of others, by leading them or by taking seats. It serves one
// simulation, and caches its scans of the roster and the orders.
class ScopeFinder {
 public:
  // The most NPCs that are simulated to find out which seats one of them gets.
  static constexpr size_t kMaxComponentSize = 64;

  explicit ScopeFinder(const sim::Simulation& simulation) : simulation_(simulation) {}

  ForecastScope ScopeFor(std::span<const KnownNpc> npcs);

 private:
  using NpcSet = absl::flat_hash_set<KnownNpc>;

  // An NPC and all that its day depends on.
  struct Component {
    NpcSet npcs;
    // For each marker, the modes for which each of them may want a seat there.
    absl::flat_hash_map<sim::MarkerIndex, std::vector<content::Choices>> wishes;
  };

  // All that the candidates for seats depend on.
  struct Revision {
    uint64_t world = 0;
    uint64_t roster = 0;
    uint64_t returns = 0;
    size_t orders = 0;
    sim::Serial newest_order = 0;

    bool operator==(const Revision&) const = default;
  };

  void RefreshCandidates();
  bool HasTooManyCandidates(sim::MarkerIndex marker) const;
  std::vector<KnownNpc> CandidatesAt(sim::MarkerIndex marker) const;
  std::optional<Component> ComponentOf(const KnownNpc& npc) const;
  void AddPartners(NpcSet& included) const;

  const sim::Simulation& simulation_;
  std::optional<Revision> cached_;
  // By marker. Each list is truncated once it is longer than kMaxComponentSize.
  absl::flat_hash_map<sim::MarkerIndex, std::vector<sim::NpcIndex>> by_routine_;
  absl::flat_hash_map<sim::MarkerIndex, std::vector<std::string>> others_;
};

}  // namespace belfry::insight
