#pragma once

#include <absl/status/statusor.h>

#include "belfry/v1/admin_service.pb.h"
#include "belfry/v1/map.pb.h"
#include "belfry/v1/npc.pb.h"
#include "sim/simulation.h"

// The calls that only read the world.
namespace belfry::shard {

absl::StatusOr<v1::GetMapResponse> GetMap(const sim::World& world,
                                          const v1::GetMapRequest& request);

absl::StatusOr<v1::GetNpcResponse> GetNpc(const sim::Simulation& simulation, const v1::Clock& clock,
                                          const v1::GetNpcRequest& request);

absl::StatusOr<v1::ListNpcsResponse> ListNpcs(const sim::Simulation& simulation,
                                              const v1::Clock& clock,
                                              const v1::ListNpcsRequest& request);

}  // namespace belfry::shard
