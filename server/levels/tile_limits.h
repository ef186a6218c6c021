#pragma once

#include <cstdint>

// What a tile map may hold. docs/levels.md lists these, and files.h has the size of a file.
namespace belfry::levels {

inline constexpr int64_t kMaxCells = int64_t{4096} * 4096;  // Of a map, a layer or a chunk.
inline constexpr int32_t kMaxCellIndex = 1'000'000;         // Columns and rows, either way from 0.
inline constexpr int32_t kMaxPixels = 1'000'000'000;        // Any coordinate, size or angle.
inline constexpr int32_t kMaxTilePixels = 65'536;           // A tile's side, margin or spacing.
inline constexpr int kMaxTilesets = 4096;
inline constexpr int kMaxNesting = 100;        // Of XML elements, or of JSON lists and objects.
inline constexpr int kMaxValues = 16'000'000;  // In one file, not counting the lists of cells.
inline constexpr int64_t kMaxUnpackedBytes = int64_t{512} << 20;  // See Budget.

}  // namespace belfry::levels
