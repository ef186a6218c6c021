#pragma once

#include "content/link/draft.h"
#include "content/load.h"
#include "content/report.h"

namespace belfry::content {

// Parses the documents of `source` into `draft`, and reports the errors within each. Link reports
// those between documents.
void ReadDocuments(const SourceFile& source, Draft& draft, Report& report);

}  // namespace belfry::content
