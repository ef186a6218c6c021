#pragma once

#include <string>
#include <vector>

#include "content/draft.h"
#include "content/report.h"
#include "content/world.h"

namespace belfry::content {

// Turns ids into indices, and reports what is wrong between documents. The World's spaces begin
// with `spaces`. It is valid only if `report` has no errors afterwards.
World Link(Draft draft, const std::vector<std::string>& spaces, Report& report);

}  // namespace belfry::content
