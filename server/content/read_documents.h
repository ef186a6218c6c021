#pragma once

#include "content/draft.h"
#include "content/load.h"
#include "content/report.h"

namespace belfry::content {

// Adds the documents of `source` to `draft`, and reports what is wrong with each taken alone.
void ReadDocuments(const SourceFile& source, Draft& draft, Report& report);

}  // namespace belfry::content
