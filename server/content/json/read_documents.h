#pragma once

#include <string_view>

#include "content/level/level_draft.h"
#include "content/link/draft.h"
#include "content/load.h"
#include "content/report.h"

namespace belfry::content {

// Parses the documents of `source` into the drafts, and reports the errors within each. Link
// reports those between documents, and those within NPCs and routines.
void ReadDocuments(const SourceFile& source, Draft& draft, LevelsDraft& levels, Report& report);

// Whether `word` is a value of "kind", in any letter case.
bool IsKindOfDocument(std::string_view word);

}  // namespace belfry::content
