#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "content/diagnostic.h"
#include "content/world.h"

namespace belfry::content {

// A world, or every reason why the content is not one, in order of file and position.
struct LoadResult {
  std::shared_ptr<const World> world;  // Null if there are errors.
  std::vector<Diagnostic> errors;
};

struct SourceFile {
  std::string name;
  std::string text;
};

// Reads every .json file in and below `folder`.
LoadResult LoadWorld(const std::filesystem::path& folder);

// The same for files that are already in memory.
LoadResult ParseWorld(const std::vector<SourceFile>& files);

}  // namespace belfry::content
