#pragma once

#include <chrono>
#include <memory>
#include <string>

#include "ops/health_state.h"

namespace belfry::v1 {
class GetStatusResponse;
}

namespace belfry::ops {

// A shard's Prometheus metrics. No label value comes from a client, which bounds their cardinality.
// Thread-safe.
class Metrics {
 public:
  explicit Metrics(const HealthState& health_state);
  ~Metrics();

  void CountCall(const std::string& method);
  void CountError(const std::string& reason);
  void CountHttpResponse(unsigned status);
  void ObserveLoopLag(std::chrono::duration<double> lag);
  void ObserveCommit(std::chrono::duration<double> time);
  void SetCertificateExpiry(std::chrono::duration<double> since_1970);
  void SetSecretsCurrent(bool current);

  // From one thread.
  void Update(const v1::GetStatusResponse& status);

  std::string Text() const;

 private:
  struct State;

  const HealthState& health_state_;
  std::unique_ptr<State> state_;
};

// A running shard's health and metrics: its components write them, and its ports serve them.
struct Telemetry {
  HealthState health_state;
  Metrics metrics{health_state};
};

}  // namespace belfry::ops
