#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "content/model/world.h"

namespace belfry::codec {

// Numbers the picture files that a world's tile maps name, so that no message holds a path.
class PictureTable {
 public:
  explicit PictureTable(const content::World& world);

  // `file` must be one of the world's.
  uint32_t NumberOf(const std::string& file) const;

  // In order of number.
  const std::vector<std::string>& files() const { return files_; }

 private:
  std::vector<std::string> files_;  // Sorted.
};

}  // namespace belfry::codec
