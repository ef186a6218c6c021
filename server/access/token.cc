#include "access/token.h"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/str_split.h>
#include <json/reader.h>
#include <jwt.h>

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <vector>

#include "access/openssl.h"

namespace belfry::access {
namespace {

using std::chrono::seconds;
using OwnedJwt = std::unique_ptr<jwt_t, FreeWith<jwt_free>>;

constexpr int kMaxDepth = 16;
constexpr double kLatestSecond = 1e11;  // A later "exp" is in milliseconds by mistake.
constexpr seconds kClockSkew{60};       // How far the issuer's clock may be ahead.

absl::Status InvalidToken(const std::string& problem) {
  return absl::InvalidArgumentError(problem);
}

const unsigned char* BytesOf(const Key& key) {
  return reinterpret_cast<const unsigned char*>(key.text.data());
}

bool IsBase64Url(const std::string& part) {
  return std::ranges::all_of(part,
                             [](char c) { return absl::ascii_isalnum(c) || c == '-' || c == '_'; });
}

std::optional<Json::Value> ObjectIn(const std::string& part) {
  Json::CharReaderBuilder builder;
  Json::CharReaderBuilder::strictMode(&builder.settings_);
  builder["stackLimit"] = kMaxDepth;
  const std::unique_ptr<Json::CharReader> reader(builder.newCharReader());
  std::string text;
  Json::Value json;
  try {
    const bool parsed = absl::WebSafeBase64Unescape(part, &text) &&
                        reader->parse(text.data(), text.data() + text.size(), &json, nullptr);
    return parsed && json.isObject() ? std::optional(json) : std::nullopt;
  } catch (const Json::Exception&) {  // It is nested too deep.
    return std::nullopt;
  }
}

// libjwt trusts the token's "alg" header, so check that it is the key's algorithm.
bool IsSignedBy(const std::string& token, const Key& key) {
  jwt_t* decoded = nullptr;
  const int error =
      jwt_decode(&decoded, token.c_str(), BytesOf(key), static_cast<int>(key.text.size()));
  const OwnedJwt jwt(decoded);
  ERR_clear_error();
  return error == 0 && jwt_get_alg(jwt.get()) == jwt_str_alg(key.algorithm.c_str());
}

std::optional<WallTime> TimeIn(const Json::Value& claim) {
  if (!claim.isNumeric() || claim.asDouble() < 0 || claim.asDouble() > kLatestSecond)
    return std::nullopt;
  return WallTime(
      floor<std::chrono::milliseconds>(std::chrono::duration<double>(claim.asDouble())));
}

bool HasAudience(const Json::Value& claim, const std::string& audience) {
  return claim == audience || (claim.isArray() && std::find(claim.begin(), claim.end(),
                                                            Json::Value(audience)) != claim.end());
}

absl::StatusOr<Claims> ReadClaims(const Json::Value& json, const std::string& audience,
                                  WallTime now) {
  const auto text = [&](const char* name) {
    return json[name].isString() ? json[name].asString() : "";
  };
  const std::optional<Role> role = RoleNamed(text("role"));
  const std::optional<WallTime> expires = TimeIn(json["exp"]);
  if (!HasAudience(json["aud"], audience))
    return InvalidToken(R"(must have the "aud" ")" + audience + '"');
  if (!role) return InvalidToken(R"(must have a "role" of "player", "director" or "admin")");
  if (const std::string problem = SubjectProblem(text("sub")); !problem.empty())
    return InvalidToken(R"(has a wrong "sub": it )" + problem);
  if (!expires) return InvalidToken(R"(must have an "exp", in seconds since 1970)");
  if (json.isMember("nbf") && TimeIn(json["nbf"]).value_or(WallTime::max()) > now + kClockSkew)
    return InvalidToken(R"(is not valid yet, by its "nbf")");
  return Claims{*role, text("sub"), *expires};
}

}  // namespace

absl::StatusOr<std::string> Mint(const Claims& claims, const std::string& audience, const Key& key,
                                 WallTime now) {
  jwt_t* made = nullptr;
  if (jwt_new(&made) != 0) return absl::InternalError("there is no memory for a token");
  const OwnedJwt jwt(made);
  const bool filled =
      jwt_set_alg(made, JWT_ALG_HS256, BytesOf(key), static_cast<int>(key.text.size())) == 0 &&
      jwt_add_header(made, "kid", key.name.c_str()) == 0 &&
      jwt_add_grant(made, "role", NameOf(claims.role)) == 0 &&
      jwt_add_grant(made, "sub", claims.subject.c_str()) == 0 &&
      jwt_add_grant(made, "aud", audience.c_str()) == 0 &&
      jwt_add_grant_int(made, "iat", floor<seconds>(now.time_since_epoch()).count()) == 0 &&
      jwt_add_grant_int(made, "exp", ceil<seconds>(claims.expires.time_since_epoch()).count()) == 0;
  const std::unique_ptr<char, FreeWith<free>> token(filled ? jwt_encode_str(made) : nullptr);
  if (token == nullptr)
    return InvalidToken("a token's subject, its audience and its key's name must be UTF-8");
  return std::string(token.get());
}

absl::StatusOr<Claims> Verify(const std::string& token, const std::string& audience,
                              std::span<const std::shared_ptr<const Key>> keys, WallTime now) {
  if (token.size() > kMaxTokenBytes) return InvalidToken("is longer than 4,096 bytes");
  const std::vector<std::string> parts = absl::StrSplit(token, '.');
  const bool has_form = parts.size() == 3 && std::ranges::all_of(parts, IsBase64Url);
  const std::optional<Json::Value> header = has_form ? ObjectIn(parts[0]) : std::nullopt;
  const std::optional<Json::Value> payload = header ? ObjectIn(parts[1]) : std::nullopt;
  if (!header || !payload) return InvalidToken("is no JSON Web Token");
  if (header->isMember("crit")) return InvalidToken(R"(has a "crit", and no extension is known)");

  const auto signer = std::ranges::find_if(keys, [&](const std::shared_ptr<const Key>& key) {
    return header->get("kid", key->name) == key->name && (*header)["alg"] == key->algorithm &&
           !parts[2].empty() && IsSignedBy(token, *key);
  });
  if (signer == keys.end()) {
    return InvalidToken(
        R"(is not signed by a key of this shard; see that its "kid" and "alg" are the key's)");
  }
  absl::StatusOr<Claims> claims = ReadClaims(*payload, audience, now);
  if (claims.ok()) claims->key = *signer;
  return claims;
}

}  // namespace belfry::access
