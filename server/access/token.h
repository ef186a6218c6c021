#pragma once

#include <absl/status/statusor.h>

#include <memory>
#include <span>
#include <string>

#include "access/claims.h"
#include "access/keys.h"

// Access tokens: JSON Web Tokens (JWT) with the claims "role", "sub", "aud" and "exp".
namespace belfry::access {

inline constexpr size_t kMaxTokenBytes = 4096;

// `key` must be able to sign. The expiry is rounded up to a second.
absl::StatusOr<std::string> Mint(const Claims& claims, const std::string& audience, const Key& key,
                                 WallTime now);

// Checks the signature and the claims, but not whether the token has expired. An error's message
// completes a sentence that begins "the access token".
absl::StatusOr<Claims> Verify(const std::string& token, const std::string& audience,
                              std::span<const std::shared_ptr<const Key>> keys, WallTime now);

}  // namespace belfry::access
