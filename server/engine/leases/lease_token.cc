#include "engine/leases/lease_token.h"

#include <charconv>

#include "base/random_id.h"

namespace belfry::engine {

std::string NewToken(int64_t epoch) { return std::to_string(epoch) + "-" + base::NewRandomId(); }

bool IsFromEarlierRun(const std::string& token, int64_t epoch) {
  int64_t its_epoch = 0;
  const char* rest = std::from_chars(token.data(), token.data() + token.size(), its_epoch).ptr;
  return *rest == '-' && its_epoch >= 1 && its_epoch < epoch;
}

}  // namespace belfry::engine
