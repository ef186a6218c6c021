#pragma once

#include <absl/container/flat_hash_map.h>

#include <span>
#include <string>

#include "shard/ledger.h"
#include "store/records.h"

namespace belfry::shard {

// The markers that an edit has renamed: where one has left a point, and one has come to it.
class Renamings {
 public:
  Renamings(std::span<const store::MarkerRecord> before,
            std::span<const store::MarkerRecord> after);

  // What makes the ledger's orders, rallies, homes and animals keep to those markers.
  store::Edits EditsTo(const Ledger& ledger) const;

 private:
  Ledger::Record Renamed(Ledger::Record record) const;
  void Rename(std::string& marker_id) const;

  absl::flat_hash_map<std::string, std::string> new_ids_;
};

}  // namespace belfry::shard
