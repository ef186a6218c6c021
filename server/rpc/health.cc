#include "rpc/health.h"

#include <grpcpp/health_check_service_interface.h>

#include <utility>

namespace belfry::rpc {

void Health::Update() {
  const std::scoped_lock lock(mutex_);
  const ops::HealthState::Reading health_state = health_state_.Read();
  Set("", health_state.healthy());
  Set("liveness", health_state.live);
  Set("storage", health_state.saving);
  for (const char* name : {"readiness", "belfry.v1.WorldService", "belfry.v1.DirectorService",
                           "belfry.v1.AdminService"}) {
    Set(name, health_state.ready);
  }
}

// gRPC tells its watchers of each setting, whether it is a change or not.
void Health::Set(const std::string& name, bool serving) {
  const auto [told, is_first] = told_.emplace(name, serving);
  if (std::exchange(told->second, serving) != serving || is_first)
    service_.SetServingStatus(name, serving);
}

}  // namespace belfry::rpc
