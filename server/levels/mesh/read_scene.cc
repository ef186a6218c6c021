#include "levels/mesh/read_scene.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>

#include <algorithm>
#include <string>
#include <string_view>

#include "levels/mesh/formats/formats.h"

namespace belfry::levels {
namespace {

struct MeshFormat {
  std::string_view extension;
  Result<Scene> (*read)(const std::filesystem::path&, std::string_view, Files&) = nullptr;
};

constexpr MeshFormat kMeshFormats[] = {{".obj", ReadObj},
                                       {".gltf", ReadGltf},
                                       {".glb", ReadGltf},
                                       {".tres", ReadGodot},
                                       {".tscn", ReadGodot},
                                       {".escn", ReadGodot},
                                       {".res", ReadGodot},
                                       {".scn", ReadGodot},
                                       {".fbx"},
                                       {".blend"},
                                       {".dae"},
                                       {".stl"},
                                       {".ply"},
                                       {".usd"},
                                       {".usdz"},
                                       {".3ds"}};

const MeshFormat* FormatOf(const std::filesystem::path& path) {
  const std::string extension = absl::AsciiStrToLower(path.extension().string());
  const auto* found = std::ranges::find(kMeshFormats, extension, &MeshFormat::extension);
  return found == std::end(kMeshFormats) ? nullptr : found;
}

}  // namespace

bool IsMeshFile(const std::filesystem::path& path) { return FormatOf(path) != nullptr; }

Result<Scene> ReadScene(const std::filesystem::path& path, Files& files) {
  const MeshFormat* format = FormatOf(path);
  if (format == nullptr || format->read == nullptr) {
    return Error{{path.string()}, "this format is not read; export it as .glb, .gltf or .obj"};
  }
  const Result<std::string> bytes = files.Read(path);
  if (!bytes.ok()) return bytes.error();
  if (bytes->starts_with("version https://git-lfs")) {
    return Error{{path.string()}, "this is a Git LFS pointer and not the mesh; run `git lfs pull`"};
  }
  Result<Scene> scene = format->read(path, *bytes, files);
  if (scene.ok() && scene->triangles.empty())
    return Error{{path.string()}, "this file has no faces"};
  return scene;
}

}  // namespace belfry::levels
