#pragma once

#include <absl/status/statusor.h>

#include <filesystem>
#include <string>

// The small files that hold keys, certificates and tokens. Errors name the file and the cause.
namespace belfry::access {

// It may have up to 1 MiB.
absl::StatusOr<std::string> ReadSecretFile(const std::filesystem::path& file);

// Makes a file that only this user can read, and any missing folders. It appears whole or not at
// all, and never takes the place of another.
absl::Status WriteSecretFile(const std::filesystem::path& file, const std::string& text);

}  // namespace belfry::access
