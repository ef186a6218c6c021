#pragma once

#include "content/draft.h"
#include "content/value.h"

namespace belfry::content {

// Reads a `when`, which may be absent.
ConditionDraft ReadCondition(const Value& when);

}  // namespace belfry::content
