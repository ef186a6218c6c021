#include "fuzz/inputs.h"

#include <filesystem>
#include <fstream>
#include <sstream>

namespace belfry::fuzz {

Inputs FilesIn(const std::string& folder, const std::string& ending) {
  const std::filesystem::path root = BELFRY_SOURCE_DIR;
  Inputs files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(root / folder)) {
    const std::string name = entry.path().lexically_relative(root);
    if (!entry.is_regular_file() || !name.ends_with(ending)) continue;
    if (name.find("/.") != std::string::npos) continue;
    std::ostringstream bytes;
    bytes << std::ifstream(entry.path(), std::ios::binary).rdbuf();
    files[name] = bytes.str();
  }
  return files;
}

}  // namespace belfry::fuzz
