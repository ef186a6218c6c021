#include "api/handlers/decode_flags.h"

#include <absl/container/flat_hash_set.h>

namespace belfry::api {

std::vector<sim::FlagChange> ReadFlagChanges(
    codec::RequestReader& read, const google::protobuf::RepeatedPtrField<v1::Flag>& flags) {
  read.Count("flags", flags.size(), 0, codec::kMaxListed);
  std::vector<sim::FlagChange> changes;
  absl::flat_hash_set<sim::FlagIndex> seen;
  for (int i = 0; read.ok() && i < flags.size(); ++i) {
    const sim::FlagIndex flag = read.Flag(codec::Item("flags", i) + ".name", flags[i].name());
    read.Require(seen.insert(flag).second, codec::Item("flags", i), "is there twice");
    if (read.ok()) changes.push_back({flag, flags[i].on()});
  }
  return changes;
}

}  // namespace belfry::api
