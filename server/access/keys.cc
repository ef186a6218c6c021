#include "access/keys.h"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/match.h>
#include <absl/strings/strip.h>
#include <absl/time/clock.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/rand.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "access/openssl.h"
#include "access/secret_file.h"
#include "base/utf8.h"

namespace belfry::access {
namespace {

namespace fs = std::filesystem;

constexpr size_t kSecretBytes = 32;
constexpr int kMinRsaBits = 2048;

absl::Status KeyError(const fs::path& file, const std::string& problem) {
  return absl::InvalidArgumentError("the key " + file.string() + " " + problem);
}

absl::StatusOr<Key> AsSecret(const fs::path& file, const std::string& text) {
  // A public key used as an HMAC secret would let anyone sign (JWT algorithm confusion).
  if (absl::StrContains(text, "-----BEGIN"))
    return KeyError(file, "is PEM text, not a secret; a public key's name ends in .pem");
  const std::string secret(
      absl::StripAsciiWhitespace(absl::StripPrefix(text, std::string(base::kByteOrderMark))));
  if (secret.size() < kSecretBytes) return KeyError(file, "must be at least 32 bytes long");
  return Key{file.stem(), "HS256", secret};
}

absl::StatusOr<Key> AsPublicKey(const fs::path& file, const std::string& text) {
  const OwnedKey key(PEM_read_bio_PUBKEY(BioOver(text).get(), nullptr, NoPassword, nullptr));
  ERR_clear_error();
  if (key == nullptr || !absl::StrContains(text, "-----BEGIN PUBLIC KEY-----"))
    return KeyError(file, "must be PEM text with a line -----BEGIN PUBLIC KEY-----");
  const int bits = EVP_PKEY_get_bits(key.get());
  if (EVP_PKEY_is_a(key.get(), "EC") != 0 && bits == 256) return Key{file.stem(), "ES256", text};
  if (EVP_PKEY_is_a(key.get(), "RSA") != 0 && bits >= kMinRsaBits)
    return Key{file.stem(), "RS256", text};
  return KeyError(file, "must be a P-256 key, or an RSA key of at least 2,048 bits");
}

absl::StatusOr<std::vector<fs::path>> KeyFiles(const fs::path& folder) {
  std::vector<fs::path> files;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    const fs::path& file = entry->path();
    const bool is_key = file.extension() == ".key" || file.extension() == ".pem";
    if (is_key && !file.filename().string().starts_with('.')) files.push_back(file);
  }
  if (error) {
    return absl::InvalidArgumentError("cannot read the folder of keys " + folder.string() + ": " +
                                      error.message());
  }
  std::ranges::sort(files);
  return files;
}

}  // namespace

absl::StatusOr<KeyFolder> ReadKeys(const fs::path& folder) {
  const absl::StatusOr<std::vector<fs::path>> files = KeyFiles(folder);
  if (!files.ok()) return files.status();
  KeyFolder found;
  if (files->empty()) {
    found.error = absl::InvalidArgumentError("there is no key in " + folder.string() +
                                             "; make one with: belfry key " + folder.string());
  }
  for (const fs::path& file : *files) {
    const absl::StatusOr<std::string> text = ReadSecretFile(file);
    if (!text.ok()) {
      found.unreadable.push_back(file.stem());
      found.error.Update(text.status());
      continue;
    }
    absl::StatusOr<Key> key =
        file.extension() == ".key" ? AsSecret(file, *text) : AsPublicKey(file, *text);
    found.error.Update(key.status());
    if (key.ok()) found.keys.push_back(*std::move(key));
  }
  return found;
}

absl::StatusOr<Key> ReadSigningKey(const fs::path& folder, const std::string& name) {
  const absl::StatusOr<KeyFolder> found = ReadKeys(folder);
  if (!found.ok()) return found.status();
  if (!found->error.ok()) return found->error;
  for (const Key& key : std::views::reverse(found->keys)) {
    if (key.can_sign() && (name.empty() || key.name == name)) return key;
  }
  return absl::InvalidArgumentError("there is no " + (name.empty() ? "*" : name) + ".key in " +
                                    folder.string() + " to sign with");
}

absl::StatusOr<fs::path> AddKey(const fs::path& folder) {
  std::string random(kSecretBytes, '\0');
  if (RAND_priv_bytes(reinterpret_cast<unsigned char*>(random.data()), kSecretBytes) != 1)
    return absl::UnavailableError("the system gives no random bytes: " + TakeError());
  fs::path file =
      folder / absl::FormatTime("%Y%m%d-%H%M%E3S.key", absl::Now(), absl::UTCTimeZone());
  if (absl::Status written = WriteSecretFile(file, absl::BytesToHexString(random) + "\n");
      !written.ok())
    return written;
  return file;
}

}  // namespace belfry::access
