#pragma once

#include <absl/status/statusor.h>

#include <filesystem>
#include <string>
#include <vector>

#include "access/claims.h"

namespace belfry::access {

struct CertificateFiles {
  std::filesystem::path chain;  // The shard's own certificate, and then any that vouch for it.
  std::filesystem::path key;
};

// As PEM text.
struct Certificate {
  std::string chain;
  std::string key;
  WallTime expires;
};

// It fails unless TLS can be served with what the files hold. If they hold `known`, it is returned
// without another check.
absl::StatusOr<Certificate> ReadCertificate(const CertificateFiles& files,
                                            const Certificate* known = nullptr);

// Writes a self-signed one, good for 825 days, for loopback and these host names.
absl::Status MakeCertificate(const CertificateFiles& files, const std::vector<std::string>& names);

}  // namespace belfry::access
