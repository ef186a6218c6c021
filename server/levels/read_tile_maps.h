#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string_view>
#include <vector>

#include "levels/files.h"
#include "levels/result.h"
#include "levels/tile_map.h"

namespace belfry::levels {

// External tilesets by their paths, so that the maps of one load read and hold each only once.
using TilesetCache = std::map<std::filesystem::path, std::shared_ptr<const Tileset>>;

// Reads a map of Tiled (.tmx, .tmj, .json), which gives one TileMap, or a project of LDtk (.ldtk,
// .json), which gives one for each level of each world. The contents decide which it is.
//
// No picture is opened. A tileset or template that does not exist is no error, since many levels
// do not need it: see Tileset::missing and Object::missing.
Result<std::vector<TileMap>> ReadTileMaps(const std::filesystem::path& path, Files& files,
                                          TilesetCache* cache = nullptr);

}  // namespace belfry::levels
