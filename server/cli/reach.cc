#include "cli/reach.h"

#include <absl/strings/match.h>
#include <pwd.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <functional>
#include <utility>

#include "access/secret_file.h"
#include "access/token.h"
#include "cli/reading.h"

namespace belfry::cli {
namespace {

constexpr std::chrono::hours kOwnTokenLife{12};  // A backup has to end within it.

template <typename Value>
Value OrThrow(absl::StatusOr<Value> result) {
  if (!result.ok()) throw BadWords(std::string(result.status().message()));
  return *std::move(result);
}

std::string UserName() {
  passwd entry{};
  passwd* found = nullptr;
  std::array<char, 4096> buffer{};
  getpwuid_r(getuid(), &entry, buffer.data(), buffer.size(), &found);
  return found == nullptr ? "cli" : std::string("cli:") + entry.pw_name;
}

// A flag beats the variables of the other ways to have a token.
Reach WithOneCredential(Reach reach) {
  const std::pair<std::string*, const char*> ways[] = {{&reach.token, "BELFRY_TOKEN"},
                                                       {&reach.token_file, "BELFRY_TOKEN_FILE"},
                                                       {&reach.keys, "BELFRY_KEYS"}};
  const auto is_flag = [](const auto& way) {
    const char* variable = std::getenv(way.second);  // NOLINT(concurrency-mt-unsafe)
    return !way.first->empty() && (variable == nullptr || *way.first != variable);
  };
  if (std::ranges::none_of(ways, is_flag)) return reach;
  for (const auto& way : ways) {
    if (!is_flag(way)) way.first->clear();
  }
  return reach;
}

std::string TokenFor(const Reach& reach) {
  if (!reach.token.empty()) return reach.token;
  if (!reach.token_file.empty()) return OrThrow(access::ReadSecretFile(reach.token_file));
  if (reach.keys.empty()) return "";
  const access::WallTime now = access::WallNow();
  return OrThrow(access::Mint({access::Role::kAdmin, UserName(), now + kOwnTokenLife},
                              reach.audience, OrThrow(access::ReadSigningKey(reach.keys, "")),
                              now));
}

std::string TrustedIn(const std::string& file) {
  std::string text = OrThrow(access::ReadSecretFile(file));
  if (absl::StrContains(text, "-----BEGIN CERTIFICATE-----")) return text;
  throw BadWords(file + " holds no certificate in PEM text");
}

}  // namespace

ClientOptions OptionsFor(const Reach& reach) {
  const Reach bearer = WithOneCredential(reach);
  ClientOptions options{.address = reach.address,
                        .retry_for = {},
                        .timeout = std::chrono::seconds(15),
                        .token = TokenFor(bearer)};
  if (bearer.token.empty() && !options.token.empty())
    options.fetch_token = std::bind_front(TokenFor, bearer);
  if (reach.has_tls()) {
    options.tls = {reach.ca.empty() ? "" : TrustedIn(reach.ca), reach.server_name};
  }
  return options;
}

}  // namespace belfry::cli
