#pragma once

#include <filesystem>
#include <vector>

#include "content/diagnostic.h"
#include "content/load.h"

namespace belfry::content {

struct FolderContents {
  std::vector<SourceFile> files;   // In no particular order.
  std::vector<Diagnostic> errors;  // For what could not be read, or if there was nothing to read.
};

// Reads the .json files in and below `folder`. Follows links, enters no folder twice, and skips
// names that start with a dot.
FolderContents ReadFolder(const std::filesystem::path& folder);

}  // namespace belfry::content
