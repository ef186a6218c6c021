#include "app/allocator.h"

#ifdef BELFRY_JEMALLOC

#include <jemalloc/jemalloc.h>

#include <string>

const char* malloc_conf = "dirty_decay_ms:5000,muzzy_decay_ms:0,max_background_threads:1";

namespace belfry::app {

void ReturnFreeMemoryInBackground() {
  bool on = true;
  mallctl("background_thread", nullptr, nullptr, &on, sizeof(on));
}

void ReturnFreeMemoryNow() {
  const std::string purge = "arena." + std::to_string(MALLCTL_ARENAS_ALL) + ".purge";
  mallctl(purge.c_str(), nullptr, nullptr, nullptr, 0);
}

}  // namespace belfry::app

#else

void belfry::app::ReturnFreeMemoryInBackground() {}
void belfry::app::ReturnFreeMemoryNow() {}

#endif
