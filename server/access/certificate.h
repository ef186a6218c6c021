#pragma once

#include <absl/status/statusor.h>

#include <filesystem>
#include <string>
#include <vector>

#include "access/claims.h"

namespace belfry::access {

struct CertificateFiles {
  std::filesystem::path chain;  // The shard's own certificate, then any intermediates.
  std::filesystem::path key;
};

// A TLS (X.509) certificate chain and its private key, as PEM text.
struct Certificate {
  std::string chain;
  std::string key;
  WallTime expires;
};

// Fails unless the files can be used to serve TLS. If they equal `known`, returns it without
// validating it again.
absl::StatusOr<Certificate> ReadCertificate(const CertificateFiles& files,
                                            const Certificate* known = nullptr);

// Writes a self-signed certificate, valid for 825 days, for loopback and these host names.
absl::Status MakeCertificate(const CertificateFiles& files, const std::vector<std::string>& names);

}  // namespace belfry::access
