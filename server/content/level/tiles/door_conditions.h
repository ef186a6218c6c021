#pragma once

#include <string>
#include <vector>

#include "content/link/draft.h"
#include "content/report.h"

// A door is open only while the conditions of both its ends hold.
namespace belfry::content {

// A door object that has a condition and no "to".
struct FarDoor {
  Location where;
  std::string id;  // Empty if it has none.
  std::string space;
  Point at;
  ConditionDraft when;
};

// Narrows `when` to the times at which `other` holds too. `where` is the end that has `other`.
void AddCondition(ConditionDraft& when, const ConditionDraft& other, Location where,
                  Report& report);

// Gives the condition of each to the doors of `draft` that have an end there. A
// condition that no door takes is an error, if `has_all_doors`.
void ApplyFarDoors(const std::vector<FarDoor>& doors, bool has_all_doors, Draft& draft,
                   Report& report);

}  // namespace belfry::content
