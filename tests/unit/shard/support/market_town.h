#pragma once

#include <absl/strings/cord.h>
#include <absl/strings/str_cat.h>

#include <string>

#include "google/rpc/error_details.pb.h"
#include "unit/shard/support/rig.h"

namespace belfry::test {

// A street on which everyone walks 6 m a minute, so ten minutes between neighbours. It starts at
// d1 12:00. `documents` are more of those, and start with a comma.
//
//   gate - market - mill
inline std::string MarketTown(const std::string& documents) {
  return absl::StrCat(R"([
  {"kind": "world", "id": "m:town", "start": "d1 12:00", "walk_mm_per_minute": 6000,
   "max_talk_seconds": 20, "flags": ["quest"]},
  {"kind": "marker", "id": "gate", "at_mm": [0, 0]},
  {"kind": "marker", "id": "market", "at_mm": [60000, 0]},
  {"kind": "marker", "id": "mill", "at_mm": [120000, 0]},
  {"kind": "road", "from": "gate", "to": "market"},
  {"kind": "road", "from": "market", "to": "mill"})",
                      documents, "]");
}

// A paused shard of that town.
class MarketRig : public Rig {
 public:
  explicit MarketRig(const std::string& documents) : Rig(MarketTown(documents)) {
    SetTime("12:00");
  }

  // Also saves, and sends every stream its news.
  void Reach(const std::string& time) {
    RunTo(time);
    Pass(1s);
  }
};

// An error's `retry_at_ms`, or "".
inline std::string RetryAtOf(const absl::Status& status) {
  google::rpc::ErrorInfo info;
  const auto payload = status.GetPayload("type.googleapis.com/" + info.GetTypeName());
  info.ParseFromString(std::string(payload.value_or(absl::Cord())));
  return (*info.mutable_metadata())["retry_at_ms"];
}

}  // namespace belfry::test
