#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/status/statusor.h>

#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "access/certificate.h"
#include "access/claims.h"
#include "access/keys.h"

namespace belfry::access {

// Who is making a call. Never null.
using Caller = std::shared_ptr<const Claims>;

// A running shard's keys and certificate, kept as their files have them. Thread-safe, but for
// Refresh, which is for one thread.
class Secrets {
 public:
  struct Files {
    std::optional<std::filesystem::path> keys;  // Without these, everyone is an admin.
    std::string audience = "belfry";
    std::optional<CertificateFiles> certificate;  // Without this there is no TLS.
  };

  // With neither.
  Secrets() = default;

  // Any fault in the files is an error.
  static absl::StatusOr<std::shared_ptr<Secrets>> Load(Files files);

  // Takes up any change to the files, and logs it. Where one cannot be read, or the certificate is
  // wrong, what is in use stays. Removing every key lets nobody in. Returns whether all are right.
  bool Refresh();

  bool has_keys() const { return files_.keys.has_value(); }

  // Null if there is no TLS.
  std::shared_ptr<const Certificate> certificate() const;

  // Reads an Authorization header. An error is NotFound if there is no token, DeadlineExceeded if
  // it has expired, and InvalidArgument for all else.
  absl::StatusOr<Caller> Identify(std::string_view authorization, WallTime now);

  // Whether the token of an earlier Identify still holds, with the same errors.
  absl::Status Check(const Claims& claims, WallTime now) const;

 private:
  using Keys = std::vector<std::shared_ptr<const Key>>;

  absl::Status RefreshKeys();
  absl::Status RefreshCertificate();
  absl::StatusOr<Caller> Recognise(absl::string_view token, WallTime now);

  Files files_;
  Caller anyone_ = std::make_shared<Claims>(Claims{.role = Role::kAdmin});
  absl::Status key_fault_;  // As last logged.
  absl::Status certificate_fault_;

  mutable std::mutex mutex_;  // Guards the three below.
  Keys keys_;
  std::shared_ptr<const Certificate> certificate_;
  absl::flat_hash_map<std::string, Caller> verified_;  // By token.
};

}  // namespace belfry::access
