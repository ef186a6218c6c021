#pragma once

#include <absl/status/statusor.h>

#include "api/handlers/levels/per_world.h"
#include "belfry/v1/level.pb.h"
#include "belfry/v1/route.pb.h"
#include "codec/levels/way_encoder.h"
#include "sim/schedule/schedule_context.h"

namespace belfry::api {

// Handles the requests that depend on which ways are open. It needs no simulation, so `belfry
// route` also uses it on a folder. The context's clock must be at `now`.
// Not thread-safe, since it shares the context's route cache.
class RouteHandler {
 public:
  explicit RouteHandler(const sim::ScheduleContext& context) : context_(context) {}

  absl::StatusOr<v1::ListWaysResponse> ListWays(const v1::ListWaysRequest& request,
                                                base::GameTime now);
  absl::StatusOr<v1::FindRouteResponse> Find(const v1::FindRouteRequest& request,
                                             base::GameTime now);

 private:
  const sim::ScheduleContext& context_;
  PerWorld<codec::WayEncoder> ways_;
};

}  // namespace belfry::api
