#pragma once

#include <string>
#include <vector>

#include "content/link/draft.h"
#include "content/report.h"

// A door is open only while the conditions of both its ends hold.
namespace belfry::content {

// A door object that has a condition, and is not one-way.
struct ConditionalEnd {
  Location where;
  std::string id;  // Empty if it has none.
  std::string space;
  Point at;
  int32_t tile_mm = 0;
  ConditionDraft when;
};

// Gives the condition of each to the doors of `draft` that end at it, or within half a tile of it.
// A condition that no door takes is an error, if `has_all_doors`.
void ApplyDoorConditions(const std::vector<ConditionalEnd>& ends, bool has_all_doors, Draft& draft,
                         Report& report);

}  // namespace belfry::content
