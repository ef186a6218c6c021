#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "levels/tree/tree.h"

namespace belfry::levels::tiled {

struct DataFormat {
  std::string encoding;
  std::string compression;
};

// The `count` global tile ids of a layer or a chunk, with their flip bits.
std::vector<uint32_t> ReadGids(const DataFormat& format, const Node& block, size_t count);

// The "gid" of an object or of a <tile>. 0 if there is none.
uint32_t ReadGid(const Node& owner);

}  // namespace belfry::levels::tiled
