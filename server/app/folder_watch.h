#pragma once

#include <cstdint>
#include <filesystem>
#include <utility>

#include "content/load.h"

namespace belfry::app {

// Notices edits to a world's files. Make it before they are first read, so that none is missed.
class FolderWatch {
 public:
  explicit FolderWatch(std::filesystem::path folder) : folder_(std::move(folder)) {}

  // Debounced: true once for each change, when it has stayed the same since the last call: an
  // editor may take several writes to save.
  bool Poll() {
    const uint64_t before = std::exchange(seen_, content::FingerprintOf(folder_));
    return seen_ == before && std::exchange(told_, seen_) != seen_;
  }

 private:
  std::filesystem::path folder_;
  uint64_t seen_ = content::FingerprintOf(folder_);
  uint64_t told_ = seen_;
};

}  // namespace belfry::app
