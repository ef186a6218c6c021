#pragma once

#include "content/json/value.h"
#include "content/link/draft.h"

namespace belfry::content {

// Reads a `when`, which may be absent.
ConditionDraft ReadCondition(const Value& when);

ChanceDraft ReadChance(const Value& chance);

}  // namespace belfry::content
