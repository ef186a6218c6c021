#pragma once

#include <map>
#include <mutex>
#include <string>

#include "ops/health_state.h"

namespace grpc {
class HealthCheckServiceInterface;
}

namespace belfry::rpc {

// Keeps gRPC's health service in step with a shard's liveness and readiness. Thread-safe.
class Health {
 public:
  Health(grpc::HealthCheckServiceInterface& service, const ops::HealthState& health_state)
      : service_(service), health_state_(health_state) {
    Update();
  }

  void Update();

 private:
  void Set(const std::string& name, bool serving);

  grpc::HealthCheckServiceInterface& service_;
  const ops::HealthState& health_state_;
  std::mutex mutex_;
  std::map<std::string, bool> told_;
};

}  // namespace belfry::rpc
