#pragma once

#include <absl/status/statusor.h>

#include <filesystem>
#include <string>
#include <vector>

// JWT keys, one file each: NAME.key is an HMAC secret, which signs and verifies tokens, and
// NAME.pem a public key, which only verifies. Hidden files and other extensions are ignored.
namespace belfry::access {

struct Key {
  std::string name;       // A token's "kid".
  std::string algorithm;  // The only "alg" accepted for it: HS256, ES256 or RS256.
  std::string text;

  bool can_sign() const { return algorithm == "HS256"; }
  bool operator==(const Key&) const = default;
};

struct KeyFolder {
  std::vector<Key> keys;                // In order of name.
  std::vector<std::string> unreadable;  // Names of the keys whose files cannot be read.
  absl::Status error;  // The first bad file's error, or an error if there are no key files.
};

// It fails if the folder cannot be read.
absl::StatusOr<KeyFolder> ReadKeys(const std::filesystem::path& folder);

// The secret with this name or, if `name` is empty, the last in order of name.
absl::StatusOr<Key> ReadSigningKey(const std::filesystem::path& folder, const std::string& name);

// Makes a random secret, named after the present time, and returns its file.
absl::StatusOr<std::filesystem::path> AddKey(const std::filesystem::path& folder);

}  // namespace belfry::access
