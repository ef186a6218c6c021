#include "connection/access_token.h"

#include <absl/strings/escaping.h>
#include <gtest/gtest.h>

namespace belfry {
namespace {

using namespace std::chrono_literals;

std::chrono::milliseconds LifeAtSecond1000(const std::string& claims) {
  return TimeUntilRefresh("head." + absl::WebSafeBase64Escape(claims) + ".signature",
                          std::chrono::system_clock::time_point(1000s));
}

TEST(AccessToken, IsUsedForThreeQuartersOfItsLifeWhateverThePlayersClockSays) {
  EXPECT_EQ(LifeAtSecond1000(R"({"iat": 5000, "exp": 5401})"), 300s);
  EXPECT_EQ(LifeAtSecond1000(R"({"iat": 100, "exp": 501})"), 300s);
  EXPECT_EQ(LifeAtSecond1000(R"({"exp": 1401})"), 300s);
  EXPECT_EQ(LifeAtSecond1000(R"({"exp": 900})"), 0s);
}

TEST(AccessToken, ThatIsNotNewIsUsedForThreeQuartersOfWhatIsLeft) {
  EXPECT_EQ(LifeAtSecond1000(R"({"iat": 700, "exp": 1101})"), 75s);
}

TEST(AccessToken, ThatCannotBeReadIsKeptUntilTheShardRefusesItOrForMostOfADay) {
  EXPECT_GT(LifeAtSecond1000("nonsense"), 17h);
  EXPECT_EQ(LifeAtSecond1000(R"({"exp": 1e300})"), 18h);
}

}  // namespace
}  // namespace belfry
