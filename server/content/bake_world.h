#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "content/model/diagnostic.h"

namespace belfry::content {

struct BakedLevel {
  std::string id;
  std::filesystem::path file;  // Of its bake.
  size_t faces = 0;
  bool is_new = false;  // If not, the file was up to date.
};

struct BakeResult {
  std::vector<BakedLevel> levels;
  std::vector<Diagnostic> errors;        // In the content.
  std::vector<Diagnostic> write_errors;  // Each left its file as it was.
};

// Writes the bake of each level in `folder` that needs one and has none that is up to date, or with
// `force`, of all. It reads only the files that hold levels, so the world need not load.
BakeResult BakeWorld(const std::filesystem::path& folder, bool force);

}  // namespace belfry::content
