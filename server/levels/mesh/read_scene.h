#pragma once

#include <filesystem>

#include "levels/files.h"
#include "levels/mesh/scene.h"
#include "levels/result.h"

namespace belfry::levels {

// Whether the extension is that of a 3D format, including those that ReadScene refuses by name.
bool IsMeshFile(const std::filesystem::path& path);

// Reads an .obj, .gltf or .glb file, or the navigation meshes of a .tres or .tscn file of Godot.
// It opens no picture and no .mtl file. The result has at least one triangle.
Result<Scene> ReadScene(const std::filesystem::path& path, Files& files);

}  // namespace belfry::levels
