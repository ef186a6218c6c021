#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/status/status.h>

#include <optional>
#include <string>
#include <vector>

#include "sim/simulation.h"
#include "sim/snapshot.h"
#include "store/database.h"

// Converts NPCs' places to and from database rows.
namespace belfry::engine {

store::PlaceRecord PlaceOf(const sim::Simulation& simulation, sim::NpcIndex npc,
                           const store::ClockRecord& clock);

std::vector<store::MarkerRecord> MarkersOf(const sim::World& world);

// Builds a snapshot from the rows of an earlier run, whose content may have been different.
class PlaceReader {
 public:
  // `saved` says where the markers that the rows name used to be.
  PlaceReader(const sim::ScheduleContext& context, const store::ClockRecord& clock,
              const store::Saved& saved);

  // Fails if the row is corrupt.
  absl::Status Read(const store::PlaceRecord& row);

  sim::Snapshot& snapshot() { return snapshot_; }

 private:
  // The current marker for a saved marker id, after renames and deletions.
  struct MappedMarker {
    std::optional<sim::MarkerIndex> marker;
    bool moved = false;
  };

  std::optional<sim::NpcIndex> FindNpc(const std::string& id);
  std::optional<base::Point> PointOf(const store::PointRecord& point) const;
  MappedMarker MapMarker(const std::string& marker_id) const;
  std::optional<sim::SavedPlace> ReadPlace(const store::PlaceRecord& row) const;
  std::optional<sim::HeldSeat> ReadSeat(const store::PlaceRecord& row) const;
  void ReadExtras(const store::PlaceRecord& row, sim::SavedExtras& extras) const;

  const sim::World& world_;
  const sim::Roster& roster_;
  store::ClockRecord clock_;
  absl::flat_hash_map<std::string, MappedMarker> marker_map_;
  size_t next_rank_ = 0;
  sim::Snapshot snapshot_;
};

}  // namespace belfry::engine
