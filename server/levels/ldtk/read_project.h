#pragma once

#include <vector>

#include "levels/files.h"
#include "levels/tile_map.h"
#include "levels/tree/tree.h"

namespace belfry::levels::ldtk {

// Reads each level of each world of a project of LDtk, in the file's order. Throws Refusal.
std::vector<TileMap> ReadProject(const Node& root, Files& files);

}  // namespace belfry::levels::ldtk
