#pragma once

#include <absl/status/statusor.h>

#include <filesystem>
#include <string>
#include <vector>

// A folder of keys has a file for each: NAME.key is a secret, which signs tokens and checks them,
// and NAME.pem a public key, which only checks. Hidden files and any others are passed over.
namespace belfry::access {

struct Key {
  std::string name;       // A token's "kid".
  std::string algorithm;  // The only "alg" that it is good for: HS256, ES256 or RS256.
  std::string text;

  bool can_sign() const { return algorithm == "HS256"; }
  bool operator==(const Key&) const = default;
};

struct KeyFolder {
  std::vector<Key> keys;                // In order of name.
  std::vector<std::string> unreadable;  // The names of those whose files cannot be read.
  absl::Status fault;  // Of the first file that gives no key, or that there is none at all.
};

// It fails if the folder cannot be read.
absl::StatusOr<KeyFolder> ReadKeys(const std::filesystem::path& folder);

// The secret with this name, or with none the one that is last in order of name.
absl::StatusOr<Key> ReadSigningKey(const std::filesystem::path& folder, const std::string& name);

// Makes a random secret, named after the present time, and returns its file.
absl::StatusOr<std::filesystem::path> AddKey(const std::filesystem::path& folder);

}  // namespace belfry::access
