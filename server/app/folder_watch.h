#pragma once

#include <cstdint>
#include <filesystem>
#include <utility>

#include "content/fingerprint.h"

namespace belfry::app {

// Notices edits to a world's files. Make it before they are first read, so that none is missed.
class FolderWatch {
 public:
  explicit FolderWatch(std::filesystem::path folder) : fingerprint_(std::move(folder)) {}

  // Debounced: true once for each change, when it has stayed the same since the last call: an
  // editor may take several writes to save.
  bool Poll() {
    const uint64_t before = std::exchange(seen_, fingerprint_.Take());
    return seen_ == before && std::exchange(told_, seen_) != seen_;
  }

 private:
  content::Fingerprint fingerprint_;
  uint64_t seen_ = fingerprint_.Take();
  uint64_t told_ = seen_;
};

}  // namespace belfry::app
