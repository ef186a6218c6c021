#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "content/hash.h"
#include "content/load.h"
#include "levels/files.h"

namespace belfry::content {

// The files that the levels of one load read. It records them, for the world's digest and for the
// detection of edits.
class LevelFiles : public levels::Files {
 public:
  // On the disk.
  LevelFiles();
  // Only these.
  explicit LevelFiles(const std::vector<SourceFile>& in_memory);

  levels::Result<std::string> Read(const std::filesystem::path& path) override;

  // The files in and below `folder` that may be tile maps, sorted, without hidden ones.
  levels::Result<std::vector<std::filesystem::path>> List(const std::filesystem::path& folder);

  // ` (did you mean "town.tmx"?)` for a file that is missing, or nothing.
  std::string HintAt(const std::filesystem::path& path) const;

  // Each file and folder that was asked for, whether or not it could be read.
  const std::set<std::filesystem::path>& paths() const { return paths_; }
  // Of all the bytes that were read.
  uint64_t digest() const { return hash_.value(); }

 private:
  std::unique_ptr<levels::Files> source_;
  std::optional<std::set<std::filesystem::path>> in_memory_;
  std::set<std::filesystem::path> paths_;
  Hash hash_;
};

}  // namespace belfry::content
