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

// Reads every .json file in and below `folder`. The world's spaces begin with `spaces`, those of a
// world that it is to replace, so that a point means the same in both. With a `zone`, it is that
// part of the world.
LoadResult LoadWorld(const std::filesystem::path& folder,
                     const std::vector<std::string>& spaces = {""}, const std::string& zone = "");

// The same for files that are already in memory. Levels find their maps among them too.
LoadResult ParseWorld(const std::vector<SourceFile>& files,
                      const std::vector<std::string>& spaces = {""}, const std::string& zone = "");

}  // namespace belfry::content
