#pragma once

#include <absl/status/statusor.h>

#include "belfry/v1/admin_service.pb.h"
#include "belfry/v1/conditions.pb.h"
#include "belfry/v1/map.pb.h"
#include "belfry/v1/npc.pb.h"
#include "belfry/v1/order.pb.h"
#include "belfry/v1/raid.pb.h"
#include "engine/clock/shard_clock.h"
#include "engine/commands/direction_table.h"
#include "sim/simulation.h"

namespace belfry::api {

// Handles the read-only requests: the clock, map, rooms, NPCs, flags, orders and raids.
class QueryHandler {
 public:
  QueryHandler(const sim::Simulation& simulation, const engine::DirectionTable& direction_table,
               const engine::ShardClock& shard_clock)
      : simulation_(simulation), direction_table_(direction_table), shard_clock_(shard_clock) {}

  v1::GetClockResponse GetClock() const;
  absl::StatusOr<v1::GetMapResponse> GetMap(const v1::GetMapRequest& request) const;
  absl::StatusOr<v1::ListRoomsResponse> ListRooms(const v1::ListRoomsRequest& request) const;
  absl::StatusOr<v1::GetNpcResponse> GetNpc(const v1::GetNpcRequest& request) const;
  absl::StatusOr<v1::ListNpcsResponse> ListNpcs(const v1::ListNpcsRequest& request) const;
  absl::StatusOr<v1::ListFlagsResponse> ListFlags(const v1::ListFlagsRequest& request) const;
  absl::StatusOr<v1::ListOrdersResponse> ListOrders(const v1::ListOrdersRequest& request) const;
  absl::StatusOr<v1::ListRaidsResponse> ListRaids(const v1::ListRaidsRequest& request) const;

 private:
  const sim::Simulation& simulation_;
  const engine::DirectionTable& direction_table_;
  const engine::ShardClock& shard_clock_;
};

}  // namespace belfry::api
