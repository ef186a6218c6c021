#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "levels/mesh/bake/bake.h"
#include "levels/mesh/geometry.h"

// The text of a bake. Each face has a line of its own with all its coordinates, so that a change to
// one part of a level changes few lines.
//
//   belfry-bake 1
//   source HASH
//   SURFACE X,Y,Z X,Y,Z X,Y,Z ...
//   end CHECKSUM
namespace belfry::levels {

// Changes when Bake's result may: with the facets, but not their order, and with the settings.
uint64_t SourceHash(std::span<const Facet> facets, const BakeSettings& settings);

std::string FormatBake(std::span<const BakedFace> faces, uint64_t source_hash);

enum class BakeFault : uint8_t { kStale, kDamaged, kOtherVersion };

// Lines may end in CRLF.
std::variant<std::vector<BakedFace>, BakeFault> ParseBake(std::string_view text,
                                                          uint64_t source_hash);

}  // namespace belfry::levels
