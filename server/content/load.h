#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "content/model/diagnostic.h"
#include "content/model/world.h"

namespace belfry::content {

// A loaded world, or all the errors that prevent one, in order of file and position.
struct LoadResult {
  std::shared_ptr<const World> world;  // Null if there are errors.
  std::vector<Diagnostic> errors;
  std::vector<Diagnostic> warnings;
};

struct SourceFile {
  std::string name;
  std::string text;
};

// Reads every .json file in and below `folder`. If it is to replace a `previous` world, it begins
// with that one's spaces, so that a point means the same in both, and shares the acts that are
// equal. With a `zone`, it is that part of the world.
LoadResult LoadWorld(const std::filesystem::path& folder, const World* previous = nullptr,
                     const std::string& zone = "");

// The same for files that are already in memory. Levels find their maps among them too.
LoadResult ParseWorld(const std::vector<SourceFile>& files, const World* previous = nullptr,
                      const std::string& zone = "");

}  // namespace belfry::content
