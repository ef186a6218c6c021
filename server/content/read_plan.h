#pragma once

#include "content/draft.h"
#include "content/value.h"

namespace belfry::content {

// Reads one item of an entry's `plans`.
PlanDraft ReadPlan(const Value& plan);

}  // namespace belfry::content
