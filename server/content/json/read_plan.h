#pragma once

#include "content/json/value.h"
#include "content/link/draft.h"

namespace belfry::content {

// Decodes one item of an entry's `plans`. link/link_plan.h has the rules that it is then held to.
PlanDraft ReadPlan(const Value& plan);

}  // namespace belfry::content
