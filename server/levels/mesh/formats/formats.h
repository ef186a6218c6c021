#pragma once

#include <filesystem>
#include <string_view>

#include "levels/files.h"
#include "levels/mesh/scene.h"
#include "levels/result.h"

// The readers behind ReadScene. Each takes the bytes of `path`, and `files` for those that it
// names.
namespace belfry::levels {

Result<Scene> ReadObj(const std::filesystem::path& path, std::string_view text, Files& files);
Result<Scene> ReadGltf(const std::filesystem::path& path, std::string_view bytes, Files& files);
Result<Scene> ReadGodot(const std::filesystem::path& path, std::string_view text, Files& files);

}  // namespace belfry::levels
