#pragma once

#include "content/link/draft.h"
#include "content/link/link_plan.h"

namespace belfry::content {

// Reports each field that the plan's mode needs and lacks, or has and does not take.
void CheckFieldsOfMode(const PlanDraft& plan, LinkContext& context);

}  // namespace belfry::content
