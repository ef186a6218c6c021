#include "base/spelling.h"

#include <gtest/gtest.h>

#include "content/model/diagnostic.h"

namespace belfry::content {
namespace {

std::string Nearest(std::string_view wrong) {
  base::NearestName name(wrong);
  for (const char* valid : {"barn", "bakery", "baker", "radius_mm", "bellwick:marta"}) {
    name.Consider(valid);
  }
  return name.nearest();
}

TEST(NearestName, ForgivesSlipsAndCase) {
  EXPECT_EQ(Nearest("bakeyr"), "bakery");
  EXPECT_EQ(Nearest("bran"), "barn");
  EXPECT_EQ(Nearest("BAKER"), "baker");
}

TEST(NearestName, SuppliesAMissingPackageOrUnit) {
  EXPECT_EQ(Nearest("marta"), "bellwick:marta");
  EXPECT_EQ(Nearest("radius"), "radius_mm");
}

TEST(NearestName, OffersNothingThatIsFarOff) {
  EXPECT_EQ(Nearest("harbour"), "");
  EXPECT_EQ(Nearest("bellwick:osric"), "");
  EXPECT_EQ(Nearest(""), "");
  EXPECT_EQ(Nearest(std::string(100'000, 'b')), "");
  EXPECT_EQ(base::NearestName("barn").Hint(), "");
}

TEST(Quoted, EscapesWhatATerminalWouldActOn) {
  EXPECT_EQ(base::Quoted("Zoë \"\\"), R"("Zoë \"\\")");
  EXPECT_EQ(base::Quoted("\x1B[2J\n\xC2\x9B\xFF"), R"("\x1B[2J\x0A\xC2\x9B\xFF")");
}

TEST(Quoted, CutsLongTextBetweenCharacters) {
  const std::string start(128, 'a');
  EXPECT_EQ(base::Quoted(start + "ëbc"), "\"" + start + "ë...\"");
}

TEST(Diagnostic, ShowsAsMuchOfItsPositionAsItHas) {
  EXPECT_EQ((Diagnostic{"a.json", 3, 7, "bad"}.ToString()), "a.json:3:7: error: bad");
  EXPECT_EQ((Diagnostic{"a.json", 3, 0, "bad"}.ToString()), "a.json:3: error: bad");
  EXPECT_EQ((Diagnostic{"a.json", 0, 0, "bad"}.ToString()), "a.json: error: bad");
}

}  // namespace
}  // namespace belfry::content
