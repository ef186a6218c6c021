#include "shard/secret.h"

#include <absl/random/random.h>
#include <absl/strings/str_format.h>

#include <charconv>

namespace belfry::shard {

std::string NewSecret() {
  thread_local absl::BitGen bits;
  return absl::StrFormat("%016x%016x", bits(), bits());
}

std::string NewToken(int64_t epoch) { return std::to_string(epoch) + "-" + NewSecret(); }

bool IsFromEarlierRun(const std::string& token, int64_t epoch) {
  int64_t its_epoch = 0;
  const char* rest = std::from_chars(token.data(), token.data() + token.size(), its_epoch).ptr;
  return *rest == '-' && its_epoch >= 1 && its_epoch < epoch;
}

}  // namespace belfry::shard
