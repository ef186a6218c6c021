#pragma once

#include <absl/status/statusor.h>

#include <string>

#include "belfry/v1/control.pb.h"
#include "engine/leases/control_leases.h"
#include "engine/leases/lease_clock.h"

namespace belfry::api {

// Handles the requests about control leases. None waits for the disk.
// Not thread-safe: the shard's loop owns it.
class ControlHandler {
 public:
  ControlHandler(const sim::Simulation& simulation, engine::ControlLeases& leases,
                 engine::LeaseClock& clock, int64_t epoch)
      : simulation_(simulation), leases_(leases), clock_(clock), epoch_(epoch) {}

  absl::StatusOr<v1::TakeControlResponse> Take(const v1::TakeControlRequest& request);
  absl::StatusOr<v1::ReportControlResponse> Report(const v1::ReportControlRequest& request);
  absl::StatusOr<v1::ReleaseControlResponse> Release(const v1::ReleaseControlRequest& request);
  absl::StatusOr<v1::ListControlsResponse> List(const v1::ListControlsRequest& request) const;

 private:
  template <typename Response>
  absl::StatusOr<Response> ResponseFor(const std::string& token,
                                       const engine::Control* control) const;
  v1::Control Encode(const engine::Control& control) const;

  const sim::Simulation& simulation_;
  engine::ControlLeases& leases_;
  engine::LeaseClock& clock_;
  int64_t epoch_;
};

}  // namespace belfry::api
