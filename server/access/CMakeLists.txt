belfry_part(
  SOURCES allowances.cc certificate.cc claims.cc keys.cc secret_file.cc secrets.cc token.cc
  PUBLIC absl::flat_hash_map absl::statusor
  PRIVATE belfry::content absl::strings absl::time JsonCpp::JsonCpp OpenSSL::SSL PkgConfig::libjwt
          spdlog::spdlog)
