#pragma once

#include <cstdint>
#include <vector>

#include "levels/mesh/bake/bake.h"

namespace belfry::levels::bake {

// Adds to each side that lies between two tiles the corners that the other tile has along it, so
// that the faces on both share whole sides. Only corners within `reach_mm` of its height count.
void StitchSeams(std::vector<BakedFace>& faces, int32_t tile_mm, int32_t reach_mm);

}  // namespace belfry::levels::bake
