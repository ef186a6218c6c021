#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "levels/result.h"

namespace belfry::levels {

inline constexpr uintmax_t kMaxFileBytes = uintmax_t{256} << 20;

// Where every reader of levels gets its files. A reader opens nothing by itself, so an
// implementation sees each file that a level depends on, including those that are missing.
class Files {
 public:
  virtual ~Files() = default;

  virtual Result<std::string> Read(const std::filesystem::path& path) = 0;
};

// Reads regular files of up to kMaxFileBytes, and refuses folders, devices and pipes.
class DiskFiles : public Files {
 public:
  Result<std::string> Read(const std::filesystem::path& path) override;
};

// The contents of files by their paths, which must be in normal form.
class MemoryFiles : public Files {
 public:
  explicit MemoryFiles(std::map<std::string, std::string> files) : files_(std::move(files)) {}

  Result<std::string> Read(const std::filesystem::path& path) override;

 private:
  std::map<std::string, std::string> files_;
};

// The file that `reference` names in the file `from`. A backslash counts as a slash, and ".." is
// resolved in the text of the path, as editors do.
std::filesystem::path ResolvePath(const std::filesystem::path& from, std::string_view reference);

}  // namespace belfry::levels
