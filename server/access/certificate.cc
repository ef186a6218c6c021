#include "access/certificate.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/strip.h>
#include <openssl/pem.h>
#include <openssl/rand.h>
#include <openssl/x509v3.h>

#include <ctime>

#include "access/openssl.h"
#include "access/secret_file.h"

namespace belfry::access {
namespace {

constexpr int kDaysValid = 825;  // The most that Apple's systems accept.

absl::Status CertificateError(const std::filesystem::path& file, const char* problem) {
  return absl::InvalidArgumentError(
      absl::StrCat(file.string(), " ", problem, " (", TakeError(), ")"));
}

WallTime ExpiryOf(const X509& certificate) {
  std::tm time{};
  ASN1_TIME_to_tm(X509_get0_notAfter(&certificate), &time);
  return WallTime(std::chrono::seconds(timegm(&time)));
}

// Loads the certificate and key into a TLS context, as a server would, and returns the expiry.
absl::StatusOr<WallTime> Validate(const CertificateFiles& files, const Certificate& certificate) {
  const std::unique_ptr<SSL_CTX, FreeWith<SSL_CTX_free>> tls(SSL_CTX_new(TLS_server_method()));
  const OwnedBio chain = BioOver(certificate.chain);
  const auto next = [&] {
    return OwnedX509(PEM_read_bio_X509(chain.get(), nullptr, NoPassword, nullptr));
  };
  const OwnedX509 leaf = next();
  if (leaf == nullptr || SSL_CTX_use_certificate(tls.get(), leaf.get()) != 1)
    return CertificateError(files.chain, "holds no usable certificate in PEM text");
  while (const OwnedX509 issuer = next()) {
    if (SSL_CTX_add1_chain_cert(tls.get(), issuer.get()) != 1) break;
  }
  if (ERR_GET_REASON(ERR_peek_last_error()) != PEM_R_NO_START_LINE)
    return CertificateError(files.chain, "has a broken certificate after its first");
  ERR_clear_error();

  const OwnedKey key(
      PEM_read_bio_PrivateKey(BioOver(certificate.key).get(), nullptr, NoPassword, nullptr));
  if (key == nullptr)
    return CertificateError(files.key, "holds no private key in PEM text without a password");
  if (X509_check_private_key(leaf.get(), key.get()) != 1)
    return CertificateError(files.key, "is not the key of the certificate");
  return ExpiryOf(*leaf);
}

bool AddExtension(X509& certificate, int kind, const std::string& value) {
  const std::unique_ptr<X509_EXTENSION, FreeWith<X509_EXTENSION_free>> extension(
      X509V3_EXT_conf_nid(nullptr, nullptr, kind, value.c_str()));
  return extension != nullptr && X509_add_ext(&certificate, extension.get(), -1) == 1;
}

// Browsers refuse two certificates with one issuer and one serial number, so that is random.
bool SelfSign(X509& certificate, EVP_PKEY& key, const std::vector<std::string>& names) {
  std::string alternatives = "DNS:localhost,IP:127.0.0.1,IP:::1";
  for (const std::string& name : names) {
    const bool is_address =
        name.starts_with('[') || name.find_first_not_of("0123456789.") == std::string::npos;
    absl::StrAppend(&alternatives, is_address ? ",IP:" : ",DNS:",
                    absl::StripSuffix(absl::StripPrefix(name, "["), "]"));
  }
  uint64_t serial = 0;
  X509_NAME* subject = X509_get_subject_name(&certificate);
  return RAND_bytes(reinterpret_cast<unsigned char*>(&serial), sizeof serial) == 1 &&
         ASN1_INTEGER_set_uint64(X509_get_serialNumber(&certificate), serial) == 1 &&
         X509_set_version(&certificate, X509_VERSION_3) == 1 &&
         X509_time_adj_ex(X509_getm_notBefore(&certificate), -1, 0, nullptr) != nullptr &&
         X509_time_adj_ex(X509_getm_notAfter(&certificate), kDaysValid - 1, 0, nullptr) !=
             nullptr &&
         X509_NAME_add_entry_by_txt(subject, "CN", MBSTRING_ASC,
                                    reinterpret_cast<const unsigned char*>("Belfry shard"), -1, -1,
                                    0) == 1 &&
         X509_set_issuer_name(&certificate, subject) == 1 &&
         X509_set_pubkey(&certificate, &key) == 1 &&
         AddExtension(certificate, NID_subject_alt_name, alternatives) &&
         AddExtension(certificate, NID_basic_constraints, "critical,CA:FALSE") &&
         AddExtension(certificate, NID_ext_key_usage, "serverAuth") &&
         X509_sign(&certificate, &key, EVP_sha256()) > 0;
}

std::string TextIn(const OwnedBio& bio) {
  char* text = nullptr;
  const auto size = static_cast<size_t>(BIO_get_mem_data(bio.get(), &text));
  return {text, size};
}

}  // namespace

absl::StatusOr<Certificate> ReadCertificate(const CertificateFiles& files,
                                            const Certificate* known) {
  const absl::StatusOr<std::string> chain = ReadSecretFile(files.chain);
  if (!chain.ok()) return chain.status();
  const absl::StatusOr<std::string> key = ReadSecretFile(files.key);
  if (!key.ok()) return key.status();
  if (known != nullptr && known->chain == *chain && known->key == *key) return *known;
  const absl::StatusOr<WallTime> expires = Validate(files, {*chain, *key});
  if (!expires.ok()) return expires.status();
  return Certificate{*chain, *key, *expires};
}

absl::Status MakeCertificate(const CertificateFiles& files, const std::vector<std::string>& names) {
  const OwnedKey key(EVP_EC_gen("P-256"));
  const OwnedX509 certificate(X509_new());
  const OwnedBio key_text(BIO_new(BIO_s_mem()));
  const OwnedBio chain_text(BIO_new(BIO_s_mem()));
  if (key == nullptr || certificate == nullptr || !SelfSign(*certificate, *key, names) ||
      PEM_write_bio_PrivateKey(key_text.get(), key.get(), nullptr, nullptr, 0, nullptr, nullptr) !=
          1 ||
      PEM_write_bio_X509(chain_text.get(), certificate.get()) != 1) {
    return absl::InvalidArgumentError("cannot make a certificate: " + TakeError());
  }
  if (files.key == files.chain)
    return WriteSecretFile(files.chain, TextIn(chain_text) + TextIn(key_text));
  if (absl::Status written = WriteSecretFile(files.key, TextIn(key_text)); !written.ok())
    return written;
  return WriteSecretFile(files.chain, TextIn(chain_text));
}

}  // namespace belfry::access
