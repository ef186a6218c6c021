#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "belfry/v1/watch.pb.h"

namespace belfry {

// Decodes the messages of one compact stream: see CompactChanges in watch.proto.
class Expander {
 public:
  // The message with `entered` and `changed` in place of `compact`.
  v1::WatchResponse Expand(v1::WatchResponse message);

 private:
  using Item = v1::CompactChanges::Item;

  v1::Npc NpcOf(const Item& item);
  v1::Activity ActivityOf(const Item& item);

  std::vector<std::string> markers_;
  std::vector<v1::Npc> profiles_;
  std::vector<v1::Activity> activities_;
  v1::Point point_;
  int64_t start_ms_ = 0;
};

}  // namespace belfry
