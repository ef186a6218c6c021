#include "base/random_id.h"

#include <absl/random/random.h>
#include <absl/strings/str_format.h>

namespace belfry::base {

std::string NewRandomId() {
  thread_local absl::BitGen bits;
  return absl::StrFormat("%016x%016x", bits(), bits());
}

}  // namespace belfry::base
