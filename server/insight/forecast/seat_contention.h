#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include <optional>
#include <span>
#include <vector>

#include "sim/simulation.h"

namespace belfry::insight {

// The NPCs that must be simulated to forecast some of them.
struct ForecastScope {
  // In order of id: the requested NPCs, their competitors for seats, and the partners of all.
  std::vector<sim::NpcIndex> npcs;
  sim::MarkerSet contested;     // Markers with more candidates than seats.
  sim::MarkerSet assumed_free;  // Markers with too many competitors to simulate.
};

// Finds which NPCs compete for seats, which is the only way in which one NPC changes another's day.
// It serves one simulation, and caches its scan of the roster.
class SeatContention {
 public:
  // The largest connected component of competitors that is simulated.
  static constexpr size_t kMaxComponentSize = 64;

  explicit SeatContention(const sim::Simulation& simulation) : simulation_(simulation) {}

  ForecastScope ScopeFor(std::span<const sim::NpcIndex> npcs);

 private:
  // By marker. Each list is truncated once it is longer than kMaxComponentSize.
  using SeatCandidates = absl::flat_hash_map<sim::MarkerIndex, std::vector<sim::NpcIndex>>;

  void RefreshCandidates();
  SeatCandidates CandidatesByOrder() const;
  void AddComponentOf(sim::NpcIndex npc, const SeatCandidates& by_order,
                      absl::flat_hash_set<sim::NpcIndex>& included, ForecastScope& scope) const;
  std::vector<sim::MarkerIndex> SeatsOf(sim::NpcIndex npc) const;

  const sim::Simulation& simulation_;
  std::optional<uint64_t> cached_revision_;  // The roster's revision.
  SeatCandidates by_routine_;
};

// Calls `visit` with an NPC's usual routine, and with that of each of its variants.
template <typename Visit>
void ForEachRoutineOf(const sim::Person& npc, const Visit& visit) {
  visit(npc.routine());
  for (const content::Variant& variant : npc.traits().variants) visit(variant.routine);
}

// The marker at which a plan needs a seat, if it does.
std::optional<sim::MarkerIndex> SeatMarkerOf(const sim::World& world, const sim::Plan& plan);

// The choice for a task with every seat free, and then after each possible refusal of a seat.
absl::InlinedVector<sim::Choice, 2> OutcomesOf(
    const sim::Planner& planner, const sim::Task& task,
    absl::FunctionRef<bool(sim::MarkerIndex)> may_be_full);

// For each marker with seats, the first `most` NPCs, in order of id, whose routines may sit there.
absl::flat_hash_map<sim::MarkerIndex, std::vector<sim::NpcIndex>> SeatCandidatesOf(
    const sim::ScheduleContext& context, size_t most);

}  // namespace belfry::insight
