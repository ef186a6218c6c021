#pragma once

#include <absl/status/statusor.h>

#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "belfry/v1/conditions.pb.h"
#include "belfry/v1/order.pb.h"
#include "belfry/v1/raid.pb.h"
#include "belfry/v1/spawn.pb.h"
#include "engine/commands/change.h"
#include "engine/commands/direction_table.h"
#include "engine/commands/flag_settings.h"
#include "sim/simulation.h"
#include "watch/event_log.h"

namespace belfry::engine {

// Validates the game's commands (flags, animals, orders, raids, spawns and removals) and turns each
// into a Change, which the command queue commits and then applies.
// Not thread-safe: the shard's loop owns it.
class Director {
 public:
  using Outcome = absl::StatusOr<Change>;

  struct Parts {
    sim::Simulation& simulation;
    const DirectionTable& direction_table;
    watch::EventLog& events;
    sim::SpatialQuery near;
    std::function<void()> pause;  // See ExclusiveTasks.
    int64_t epoch;
  };

  explicit Director(Parts parts)
      : simulation_(parts.simulation),
        direction_table_(parts.direction_table),
        events_(parts.events),
        near_(std::move(parts.near)),
        pause_(std::move(parts.pause)),
        epoch_(parts.epoch) {}

  Outcome Prepare(const v1::SetFlagsRequest& request, v1::SetFlagsResponse& response);
  Outcome Prepare(const v1::SetAnimalsRequest& request, v1::SetAnimalsResponse& response);
  Outcome Prepare(const v1::GiveOrderRequest& request, v1::GiveOrderResponse& response);
  Outcome Prepare(const v1::CancelOrderRequest& request, v1::CancelOrderResponse& response);
  Outcome Prepare(const v1::StartRaidRequest& request, v1::StartRaidResponse& response);
  Outcome Prepare(const v1::EndRaidRequest& request, v1::EndRaidResponse& response);
  Outcome Prepare(const v1::SpawnNpcsRequest& request, v1::SpawnNpcsResponse& response);
  Outcome Prepare(const v1::RemoveNpcsRequest& request, v1::RemoveNpcsResponse& response);

  // Sets exactly these flags, and resets all others. One that the content lacks lies dormant.
  Change AdoptFlags(FlagSettings settings);

  // How many times animals have been set.
  uint64_t map_revision() const { return map_revision_; }

  // A hash of what GetMap and ListRooms depend on: the content, and the animals that have been set.
  uint64_t MapVersion();

 private:
  std::vector<sim::FlagChange> FlagChangesFor(const FlagSettings& settings) const;
  Change ChangeTo(const FlagSettings& settings);
  v1::Newcomer DefinitionOf(const v1::Newcomer& npc) const;
  void AddRemoval(const std::string& id, const v1::RemoveNpcsResponse& end, store::Edits& edits);
  Outcome Cancel(DirectionTable::Kind kind, const std::string& id);
  DirectionTable::Record RecordOf(DirectionTable::Kind kind, const std::string& id,
                                  sim::Serial serial = 0, std::string body = "") const;
  sim::Serial NewSerial();
  std::string NewId(DirectionTable::Kind kind);

  sim::Simulation& simulation_;
  const DirectionTable& direction_table_;
  watch::EventLog& events_;
  sim::SpatialQuery near_;
  std::function<void()> pause_;
  int64_t epoch_;
  uint32_t serials_ = 0;
  uint64_t map_revision_ = 0;
  uint64_t map_version_ = 0;
  std::optional<std::pair<uint64_t, uint64_t>> map_version_of_;  // A revision and a content digest.
};

}  // namespace belfry::engine
