#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <set>
#include <utility>

namespace belfry::content {

// A number that changes when a file that LoadWorld would read is added, removed, replaced or
// written to, whether or not the world loads.
class Fingerprint {
 public:
  explicit Fingerprint(std::filesystem::path folder) : folder_(std::move(folder)) {}

  // Uses only file metadata while nothing changes. After a change it reads the levels, to learn
  // which files they name.
  uint64_t Take();

 private:
  uint64_t HashMetadata() const;

  std::filesystem::path folder_;
  std::set<std::filesystem::path> level_paths_;
  std::optional<uint64_t> last_;  // As it was just before `level_paths_` were found.
};

}  // namespace belfry::content
