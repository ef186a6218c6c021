#pragma once

#include <absl/container/flat_hash_map.h>

#include <span>
#include <string>

#include "engine/commands/direction_table.h"
#include "store/records.h"

namespace belfry::engine {

// Detects the markers that a content edit renamed: at one point, exactly one id was removed and
// exactly one added.
class MarkerRenames {
 public:
  MarkerRenames(std::span<const store::MarkerRecord> before,
                std::span<const store::MarkerRecord> after);

  // The edits that give the table's orders, rallies, homes and animals the new marker ids.
  store::Edits EditsTo(const DirectionTable& direction_table) const;

 private:
  DirectionTable::Record Renamed(DirectionTable::Record record) const;
  void Rename(std::string& marker_id) const;

  absl::flat_hash_map<std::string, std::string> new_ids_;
};

}  // namespace belfry::engine
