#pragma once

#include <map>
#include <mutex>
#include <string>

#include "ops/vitals.h"

namespace grpc {
class HealthCheckServiceInterface;
}

namespace belfry::rpc {

// Keeps gRPC's health service in step with a shard's vitals. Thread-safe.
class Health {
 public:
  Health(grpc::HealthCheckServiceInterface& service, const ops::Vitals& vitals)
      : service_(service), vitals_(vitals) {
    Update();
  }

  void Update();

 private:
  void Set(const std::string& name, bool serving);

  grpc::HealthCheckServiceInterface& service_;
  const ops::Vitals& vitals_;
  std::mutex mutex_;
  std::map<std::string, bool> told_;
};

}  // namespace belfry::rpc
