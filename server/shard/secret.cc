#include "shard/secret.h"

#include <absl/random/random.h>
#include <absl/strings/str_format.h>

namespace belfry::shard {

std::string NewSecret() {
  thread_local absl::BitGen bits;
  return absl::StrFormat("%016x%016x", bits(), bits());
}

}  // namespace belfry::shard
