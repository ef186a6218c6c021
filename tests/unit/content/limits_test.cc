#include "content/model/limits.h"

#include <gmock/gmock.h>

#include <string>

namespace belfry::content {
namespace {

using testing::Field;
using testing::StartsWith;
using testing::VariantWith;

void ExpectPattern(std::string (*problem)(std::string_view), const std::vector<std::string>& right,
                   const std::vector<std::string>& wrong) {
  for (const std::string& text : right) EXPECT_EQ(problem(text), "") << text;
  for (const std::string& text : wrong) EXPECT_THAT(problem(text), StartsWith("must be ")) << text;
}

std::string Letters(size_t count) { return std::string(count, 'a'); }

TEST(Limits, AContentIdIsAPackageAndAName) {
  ExpectPattern(
      ContentIdProblem, {"core:baker_2", Letters(32) + ":" + Letters(96)},
      {"", "baker", "core:", "Core:baker", "a:b:c", "a:2", Letters(33) + ":a", "a:" + Letters(97)});
}

TEST(Limits, APlaceIdIsOneLowerCaseWord) {
  ExpectPattern(PlaceIdProblem, {"farm-gate", "world:hearth", Letters(96)},
                {"", "Farm", "2nd", "farm gate", Letters(97)});
}

TEST(Limits, ANameIsOneWordOfACommandLine) {
  ExpectPattern(NameProblem, {"quest:bandits_done", "Rig/Walk.001", "2h-swing", Letters(96)},
                {"", "heavy rain", "-rain", "a=b", "a,b", "a#b", "é", {'a', '\0'}, Letters(97)});
}

TEST(Limits, ADisplayNameIsPrintableAndCountedInCharacters) {
  ExpectPattern(DisplayNameProblem, {"Old Maud", Letters(127) + "é"},
                {"", "a\nb", "\xFF", Letters(129)});
}

TEST(Limits, DataIsCompactJsonOrNothing) {
  EXPECT_THAT(ToData(" {\"a b\": [1.50, ],\n} // Note."),
              VariantWith<std::string>(R"({"a b":[1.50]})"));
  EXPECT_THAT(ToData("7"), VariantWith<std::string>("7"));
  EXPECT_THAT(ToData("null"), VariantWith<std::string>(""));
  EXPECT_THAT(ToData(""), VariantWith<std::string>(""));
}

TEST(Limits, DataThatIsMalformedOrTooLargeIsRefused) {
  const auto refused = [](const char* start) {
    return VariantWith<DataProblem>(Field(&DataProblem::text, StartsWith(start)));
  };
  const std::string largest = '"' + Letters(kMaxDataBytes - 2) + '"';
  EXPECT_THAT(ToData(largest), VariantWith<std::string>(largest));
  EXPECT_THAT(ToData("[" + largest + "]"), refused("must be at most 16384 bytes"));
  EXPECT_THAT(ToData("{role: 1}"), refused("must be JSON (line 1, column 2: "));
  EXPECT_THAT(ToData("1 2"), refused("must be JSON"));
  EXPECT_THAT(ToData(std::string(1000, '[')), refused("must be JSON"));
}

}  // namespace
}  // namespace belfry::content
