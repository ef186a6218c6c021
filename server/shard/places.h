#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/status/status.h>

#include <optional>
#include <string>
#include <vector>

#include "sim/simulation.h"
#include "store/database.h"

// NPCs' places as rows of the database, and back.
namespace belfry::shard {

store::PlaceRecord PlaceOf(const sim::Simulation& simulation, sim::NpcIndex npc,
                           const store::ClockRecord& clock);

std::vector<store::MarkerRecord> MarkersOf(const sim::World& world);

// Gathers the rows of an earlier run, whose content may have been another.
class PlaceReader {
 public:
  // `saved` says where the markers that the rows name used to be.
  PlaceReader(const sim::Setting& setting, const store::ClockRecord& clock,
              const store::Saved& saved);

  // Fails if the row cannot have been written by a shard.
  absl::Status Read(const store::PlaceRecord& row);

  sim::Past& past() { return past_; }

 private:
  // What a marker that the rows name is now.
  struct Successor {
    std::optional<sim::MarkerIndex> marker;
    bool moved = false;
  };

  std::optional<sim::NpcIndex> FindNpc(const std::string& id);
  std::optional<sim::Point> PointOf(const store::PointRecord& point) const;
  Successor SuccessorOf(const std::string& marker_id) const;
  std::optional<sim::SavedPlace> ReadPlace(const store::PlaceRecord& row) const;
  std::optional<sim::HeldSeat> ReadSeat(const store::PlaceRecord& row) const;
  void ReadTies(const store::PlaceRecord& row, sim::Ties& ties) const;

  const sim::World& world_;
  const sim::Roster& roster_;
  store::ClockRecord clock_;
  absl::flat_hash_map<std::string, Successor> successors_;
  size_t next_rank_ = 0;
  sim::Past past_;
};

}  // namespace belfry::shard
