#pragma once

#include "content/json/value.h"
#include "content/link/draft.h"

namespace belfry::content {

// Reads a document of the kind "routine". Its entries stay in the order in which they were written.
RoutineDraft ReadRoutine(const Value& document);

}  // namespace belfry::content
