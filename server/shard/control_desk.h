#pragma once

#include <absl/status/statusor.h>

#include <string>

#include "belfry/v1/control.pb.h"
#include "shard/lease_clock.h"
#include "sim/control_leases.h"

namespace belfry::shard {

// The calls about control. None waits for the disk.
// Not thread-safe: the shard's loop owns it.
class ControlDesk {
 public:
  ControlDesk(const sim::Simulation& simulation, sim::ControlLeases& leases, LeaseClock& clock,
              int64_t epoch)
      : simulation_(simulation), leases_(leases), clock_(clock), epoch_(epoch) {}

  absl::StatusOr<v1::TakeControlResponse> Take(const v1::TakeControlRequest& request);
  absl::StatusOr<v1::ReportControlResponse> Report(const v1::ReportControlRequest& request);
  absl::StatusOr<v1::ReleaseControlResponse> Release(const v1::ReleaseControlRequest& request);
  absl::StatusOr<v1::ListControlsResponse> List(const v1::ListControlsRequest& request) const;

 private:
  template <typename Response>
  absl::StatusOr<Response> Answer(const std::string& token, const sim::Control* control) const;
  v1::Control Describe(const sim::Control& control) const;

  const sim::Simulation& simulation_;
  sim::ControlLeases& leases_;
  LeaseClock& clock_;
  int64_t epoch_;
};

}  // namespace belfry::shard
