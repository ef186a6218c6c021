#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string_view>

#include "levels/files.h"
#include "levels/tile_limits.h"
#include "levels/tile_map.h"
#include "levels/tree/tree.h"

namespace belfry::levels {

// Limits the memory and time that one map or project can take. Compression, templates and
// inherited properties all let a small file stand for a vast one.
class Budget {
 public:
  // Throws a Refusal at `node` once the total passes kMaxUnpackedBytes.
  void Spend(size_t bytes, const Node& node);

 private:
  int64_t left_ = kMaxUnpackedBytes;
};

// Roughly the memory that each takes, the cells and objects of a layer aside.
size_t BytesOf(const Properties& properties);
size_t BytesOf(const Object& object);
size_t BytesOf(const Layer& layer);

// Width times height, or a Refusal at `node` if that is over kMaxCells.
size_t CountCells(int32_t columns, int32_t rows, const Node& node);

// Parses the file `path` that `reference` names, and which is a `what`, such as "tileset". Gives an
// Error at `reference` if the file does not exist, and throws Refusal for any other fault.
Result<std::unique_ptr<Tree>> ParseReferenced(const std::filesystem::path& path,
                                              std::string_view what, const Node& reference,
                                              Files& files, Budget& budget);

}  // namespace belfry::levels
