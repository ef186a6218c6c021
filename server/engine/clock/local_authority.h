#pragma once

#include <utility>

#include "engine/clock/clock_authority.h"

namespace belfry::engine {

// The clock and flags of a shard that runs a world alone. Settings are committed to its database,
// and a followed clock is saved in the background.
class LocalAuthority : public ClockAuthority {
 public:
  explicit LocalAuthority(Parts parts) : ClockAuthority(std::move(parts)) {}

  void SetClock(const v1::SetClockRequest& request,
                codec::Reply<v1::SetClockResponse> reply) override;
  void SetFlags(const v1::SetFlagsRequest& request,
                codec::Reply<v1::SetFlagsResponse> reply) override;

 private:
  ClockReading ReadAt(WallTime time) const override;
  bool DeferReport() override;
  void Step(const Report& report, const ClockReading& after) override;
  void CorrectDrift(const Report& report, const ClockReading& present) override;

  absl::StatusOr<Change> Prepare(const v1::SetClockRequest& request,
                                 v1::SetClockResponse& response);
};

}  // namespace belfry::engine
