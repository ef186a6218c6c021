#include "access/token.h"

#include <absl/strings/escaping.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <jwt.h>
#include <openssl/pem.h>

#include <map>

#include "access/openssl.h"
#include "access/secrets.h"
#include "support/scratch_folder.h"

namespace belfry::access {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

constexpr WallTime kNow{1000s};
constexpr char kSecret[] = "thirty-two bytes, or a few more, of secret";
constexpr char kClaims[] = R"({"role": "player", "sub": "ann", "aud": "belfry", "exp": 2000})";

// As a studio's login service would make it.
std::string Signed(const std::string& claims, jwt_alg_t algorithm = JWT_ALG_HS256,
                   const std::string& key = kSecret, const std::string& headers = "{}") {
  jwt_t* jwt = nullptr;
  jwt_new(&jwt);
  const std::unique_ptr<jwt_t, FreeWith<jwt_free>> owned(jwt);
  jwt_set_alg(jwt, algorithm, reinterpret_cast<const unsigned char*>(key.data()),
              static_cast<int>(key.size()));
  EXPECT_EQ(jwt_add_grants_json(jwt, claims.c_str()) + jwt_add_headers_json(jwt, headers.c_str()),
            0);
  const std::unique_ptr<char, FreeWith<free>> token(jwt_encode_str(jwt));
  return token.get();
}

struct KeyPair {
  explicit KeyPair(EVP_PKEY* made) {
    const OwnedKey key(made);
    const auto written = [](const auto& write) {
      const OwnedBio bio(BIO_new(BIO_s_mem()));
      write(bio.get());
      std::string text(BIO_ctrl_pending(bio.get()), '\0');
      BIO_read(bio.get(), text.data(), static_cast<int>(text.size()));
      return text;
    };
    open = written([&](BIO* bio) { PEM_write_bio_PUBKEY(bio, made); });
    secret = written([&](BIO* bio) {
      PEM_write_bio_PrivateKey(bio, made, nullptr, nullptr, 0, nullptr, nullptr);
    });
  }

  std::string open;
  std::string secret;
};

class Tokens : public testing::Test {
 protected:
  Tokens() { folder.Write("main.key", std::string(kSecret) + "\r\n"); }

  // The bearer's role and subject, or what is wrong.
  std::string Verdict(const std::string& token, WallTime now = kNow) const {
    const auto secrets = Secrets::Load({.keys = folder.path()});
    if (!secrets.ok()) return std::string(secrets.status().message());
    const absl::StatusOr<Caller> caller = (*secrets)->Identify("bearer " + token, now);
    return caller.ok() ? NameOf((*caller)->role) + (" " + (*caller)->subject)
                       : std::string(caller.status().message());
  }

  test::ScratchFolder folder;
};

TEST_F(Tokens, HoldUntilTheMomentOfTheirExpiry) {
  const std::string token = Mint({Role::kDirector, "gäme", kNow + 60s}, "belfry",
                                 ReadSigningKey(folder.path(), "").value(), kNow)
                                .value();
  EXPECT_EQ(Verdict(token, kNow + 59'999ms), "director gäme");
  EXPECT_EQ(Verdict(token, kNow + 60s), "the access token expired at 1970-01-01 00:17:40 UTC");
}

TEST_F(Tokens, AreGoodWithNoByteChanged) {
  const std::string token = Signed(kClaims);
  ASSERT_EQ(Verdict(token), "player ann");
  for (size_t i = 0; i < token.size(); ++i) {
    std::string changed = token;
    changed[i] = token[i] == 'A' ? 'Q' : 'A';
    EXPECT_THAT(Verdict(changed), HasSubstr("the access token ")) << i;
    EXPECT_THAT(Verdict(token.substr(0, i)), HasSubstr("the access token ")) << i;
  }
  EXPECT_THAT(Verdict(token + std::string("\0x", 2)), HasSubstr("no JSON Web Token"));
}

TEST_F(Tokens, MayBeSignedWithAPrivateKeyThatTheShardDoesNotHave) {
  const KeyPair curve(EVP_EC_gen("P-256"));
  const KeyPair rsa(EVP_RSA_gen(2048));
  folder.Write("curve.pem", curve.open);
  folder.Write("rsa.pem", rsa.open);
  EXPECT_EQ(Verdict(Signed(kClaims, JWT_ALG_ES256, curve.secret)), "player ann");
  EXPECT_EQ(Verdict(Signed(kClaims, JWT_ALG_RS256, rsa.secret, R"({"kid": "rsa"})")), "player ann");
  EXPECT_THAT(Verdict(Signed(kClaims, JWT_ALG_RS256, rsa.secret, R"({"kid": "curve"})")),
              HasSubstr("is not signed by"));
  EXPECT_THAT(Verdict(Signed(kClaims, JWT_ALG_ES256, KeyPair(EVP_EC_gen("P-256")).secret)),
              HasSubstr("is not signed by"));
}

TEST_F(Tokens, DoNotChooseTheirOwnAlgorithm) {
  const KeyPair rsa(EVP_RSA_gen(2048));
  folder.Write("rsa.pem", rsa.open);
  const std::string body = "." + absl::WebSafeBase64Escape(kClaims) + ".";
  for (const std::string& token :
       {absl::WebSafeBase64Escape(R"({"alg":"none"})") + body,
        absl::WebSafeBase64Escape(R"({"alg":"HS256"})") + body,
        Signed(kClaims, JWT_ALG_HS256, rsa.open, R"({"kid": "rsa"})"),
        Signed(kClaims, JWT_ALG_HS256, rsa.open), Signed(kClaims, JWT_ALG_HS512)}) {
    EXPECT_THAT(Verdict(token), HasSubstr("is not signed by")) << token;
  }
}

TEST_F(Tokens, NameTheClaimThatIsWrong) {
  const std::map<std::string, std::string> verdicts = {
      {R"({"role": "admin", "sub": "a", "aud": ["chat", "belfry"], "exp": 2000.5, "nbf": 1030})",
       "admin a"},
      {R"({"role": "admin", "sub": "a", "aud": "chat", "exp": 2000})", R"("aud")"},
      {R"({"role": "admin", "sub": "a", "exp": 2000})", R"("aud")"},
      {R"({"role": ["admin"], "sub": "a", "aud": "belfry", "exp": 2000})", R"("role")"},
      {R"({"role": "player", "aud": "belfry", "exp": 2000})", R"("sub")"},
      {R"({"role": "player", "sub": "a\nb", "aud": "belfry", "exp": 2000})", R"("sub")"},
      {R"({"role": "player", "sub": "a", "aud": "belfry"})", R"("exp")"},
      {R"({"role": "player", "sub": "a", "aud": "belfry", "exp": 1800000000000})",
       R"("exp", in seconds)"},
      {R"({"role": "player", "sub": "a", "aud": "belfry", "exp": 2000, "nbf": 1500})", R"("nbf")"}};
  for (const auto& [claims, verdict] : verdicts)
    EXPECT_THAT(Verdict(Signed(claims)), HasSubstr(verdict)) << claims;
}

TEST_F(Tokens, NeedKeysThatAreStrongEnoughAndOfTheKindThatTheirNamesSay) {
  const KeyPair weak(EVP_RSA_gen(1024));
  const auto verdict_with = [&](const char* name, const std::string& text) {
    const std::filesystem::path file = folder.Write(name, text);
    std::string verdict = Verdict(Signed(kClaims));
    std::filesystem::remove(file);
    return verdict;
  };
  EXPECT_THAT(verdict_with("short.key", "password"), HasSubstr("at least 32 bytes"));
  EXPECT_THAT(verdict_with("public.key", weak.open), HasSubstr("is PEM text, not a secret"));
  EXPECT_THAT(verdict_with("weak.pem", weak.open), HasSubstr("at least 2,048 bits"));
  EXPECT_THAT(verdict_with("private.pem", weak.secret), HasSubstr("BEGIN PUBLIC KEY"));
  EXPECT_EQ(verdict_with("README", "notes"), "player ann");
}

}  // namespace
}  // namespace belfry::access
