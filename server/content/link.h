#pragma once

#include "content/draft.h"
#include "content/report.h"
#include "content/world.h"

namespace belfry::content {

// Turns ids into indices, and reports what is wrong between documents. The World is valid only if
// the draft has a world document and `report` is still empty afterwards.
World Link(Draft draft, Report& report);

}  // namespace belfry::content
