#pragma once

#include <absl/container/flat_hash_map.h>

#include <set>
#include <utility>
#include <vector>

#include "sim/schedule/planner.h"

namespace belfry::insight {

// Which of the ways that can close matter to an NPC. It caches what it finds for each pair of
// markers.
class WayDependencies {
 public:
  explicit WayDependencies(const sim::ScheduleContext& context);

  // Those on the best routes from its home to its places, and between the places of two entries in
  // a row.
  std::set<content::ClosableIndex> WaysOf(const sim::Person& npc) const;

  // Whether closed ways can leave the choice to a later plan of the task, for an NPC that is at
  // home or at any place of its routine.
  bool MayBeCutOff(const sim::Planner& planner, const sim::Plan& plan, const sim::Task& task) const;

 private:
  using MarkerPair = std::pair<sim::MarkerIndex, sim::MarkerIndex>;

  const std::vector<content::ClosableIndex>& WaysBetween(sim::MarkerIndex from,
                                                         sim::MarkerIndex to) const;

  const sim::ScheduleContext& context_;
  sim::Closure all_closed_;
  mutable absl::flat_hash_map<MarkerPair, std::vector<content::ClosableIndex>> between_;
};

}  // namespace belfry::insight
