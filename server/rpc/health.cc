#include "rpc/health.h"

#include <grpcpp/health_check_service_interface.h>

#include <utility>

namespace belfry::rpc {

void Health::Update() {
  const std::scoped_lock lock(mutex_);
  const ops::Vitals::Reading vitals = vitals_.Read();
  Set("", vitals.well());
  Set("liveness", vitals.live);
  Set("storage", vitals.saving);
  for (const char* name : {"readiness", "belfry.v1.WorldService", "belfry.v1.DirectorService",
                           "belfry.v1.AdminService"}) {
    Set(name, vitals.ready);
  }
}

// gRPC tells its watchers of each setting, whether it is a change or not.
void Health::Set(const std::string& name, bool serving) {
  const auto [told, is_first] = told_.emplace(name, serving);
  if (std::exchange(told->second, serving) != serving || is_first)
    service_.SetServingStatus(name, serving);
}

}  // namespace belfry::rpc
