#pragma once

#include "content/draft.h"
#include "content/value.h"

namespace belfry::content {

// Reads a document of the kind "routine". Its entries stay in the order in which they were written.
RoutineDraft ReadRoutine(const Value& document);

}  // namespace belfry::content
