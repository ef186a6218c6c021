#include <gmock/gmock.h>

#include <random>
#include <string>

#include "unit/content/small_town.h"

namespace belfry::content {
namespace {

using namespace std::string_literals;

std::vector<std::string> ErrorsIn(const std::string& text) { return Errors(ParseTown(text)); }

TEST(Syntax, TakesCommentsAnywhereAndTrailingCommas) {
  EXPECT_TRUE(ParseTown(R"(// The well.
      [{"kind" /* a */ : "marker", "id": "well", "seats": [/* none */], "at_mm": [1, 2,],},
       // No more.
      ] // The end.)")
                  .world);
}

TEST(Syntax, ReadsEachDocumentOnceWhateverComesAfterIt) {
  const World world = Loaded(ParseTown(R"([
      {"kind": "npc", "id": "t:\u0062o", "name": "B\u00f8 \"B\"", "routine": "t:rest"},
      {"kind": " NPC", "id": "t:cy", "routine": "t:rest"} /* The first that is not JSON. */])"));
  ASSERT_THAT(IdsIn(world), testing::ElementsAre("t:bo", "t:cy"));
  EXPECT_EQ(world.npcs[0].name, "Bø \"B\"");
}

TEST(Syntax, CountsPositionsPastAByteOrderMarkAndAnyLineEnd) {
  EXPECT_TRUE(ParseTown("\xEF\xBB\xBF[\r\n]\r\n").world);
  EXPECT_THAT(ErrorsIn("\xEF\xBB\xBF[7]"), OneError("a.json:1:2:"));
  EXPECT_THAT(ErrorsIn("[\r\n// é\r/* \n é */ 7]"), OneError("a.json:4:7:"));
}

TEST(Syntax, PointsAtTheFirstFaultOfGrammar) {
  EXPECT_THAT(ErrorsIn("[{}\n {}]"), OneError(R"(2:2: error: expected "," or "]")"));
  EXPECT_THAT(ErrorsIn(R"({"a" 1})"), OneError(R"(1:6: error: expected ":")"));
  EXPECT_THAT(ErrorsIn(R"({"a": 1, "a": 2})"), OneError(R"(1:10: error: duplicate field "a")"));
  EXPECT_THAT(ErrorsIn(R"({"a": 1 "b": 2})"), OneError(R"(1:9: error: expected "," or "}")"));
  EXPECT_THAT(ErrorsIn(R"({"a": 1, 2})"), OneError("1:10: error: expected a field name"));
  EXPECT_THAT(ErrorsIn(R"({"a": })"), OneError("1:7: error: expected a value"));
  EXPECT_THAT(ErrorsIn("[1,, 2]"), OneError("1:4: error: expected a value"));
  EXPECT_THAT(ErrorsIn(R"({"\u0061": 1, "a": 2})"), OneError("1:15: error: duplicate field"));
  EXPECT_THAT(ErrorsIn("{}\n{}"), OneError("2:1: error: expected the end of the file"));
  EXPECT_THAT(ErrorsIn("[{},\n"), OneError("1:5: error: the file ends before"));
  EXPECT_THAT(ErrorsIn("[1e999]"), OneError("too large"));
  EXPECT_THAT(ErrorsIn(" // Nothing.\n"), OneError("this file is empty"));
}

TEST(Syntax, ExplainsTextThatIsNotJson) {
  EXPECT_THAT(ErrorsIn("{'a': 1}"), OneError("straight double quotes"));
  EXPECT_THAT(ErrorsIn("{“a”: 1}"), OneError("straight double quotes"));
  EXPECT_THAT(ErrorsIn("[\"a”]"), OneError("a curly one does not count"));
  EXPECT_THAT(ErrorsIn("[−1]"), OneError("a minus sign is a plain -"));
  EXPECT_THAT(ErrorsIn(R"({"a": 1,5})"), OneError("1:8: error: a number takes a decimal point"));
  EXPECT_THAT(ErrorsIn("{a: 1}"), OneError("go in double quotes"));
  EXPECT_THAT(ErrorsIn("# Note\n[]"), OneError("a comment starts with //"));
  EXPECT_THAT(ErrorsIn("[] /* Note"), OneError("never closed"));
  EXPECT_THAT(ErrorsIn("[\"a,\n\"b\"]"), OneError("1:2: error: this text has no closing quote"));
  EXPECT_THAT(ErrorsIn(R"(["C:\maps"])"), OneError("write a backslash"));
}

TEST(Syntax, RefusesWhatALenientReaderWouldMisread) {
  EXPECT_THAT(ErrorsIn("[0640]"), OneError(R"("0640" is not JSON)"));
  EXPECT_THAT(ErrorsIn("[-]"), OneError(R"("-" is not JSON)"));
  EXPECT_THAT(ErrorsIn("[]\0[7]"s), OneError(R"(unexpected "\x00")"));
  EXPECT_THAT(ErrorsIn(R"(["\udc00"])"), OneError("stands for no character"));
  EXPECT_THAT(ErrorsIn(R"(["\ud800\u0041"])"), OneError("stands for no character"));
}

TEST(Syntax, RefusesOtherEncodings) {
  EXPECT_THAT(ErrorsIn("\xFF\xFE[\0]\0"s), OneError("UTF-16"));
  EXPECT_THAT(ErrorsIn("\0[\0]"s), OneError("UTF-16"));
  for (const char* bytes : {"\xEB", "\xC0\x80", "\xED\xA0\x80", "\xF4\x90\x80\x80"}) {
    EXPECT_THAT(ErrorsIn("[\""s + bytes + "\"]"), OneError("1:3: error: this is not UTF-8"));
  }
}

TEST(Syntax, RefusesDeepNesting) {
  EXPECT_THAT(ErrorsIn(std::string(100'000, '[')), OneError("nested more than 64 deep"));
}

TEST(Syntax, GivesAWorldOrAnErrorForAnyDamage) {
  const std::string whole = "[" + NpcWith(R"("name": "\u00e9", "data": {"a\"": [1.5]})") + "," +
                            RoutineDoing(R"({"mode": "sit", "place": {"marker": "home"}})") + "]";
  const std::string bytes = "{}[]\",:\\/*-0e \n\0\xC3"s;
  std::mt19937 random(1);
  for (int round = 0; round < 5000; ++round) {
    std::string text = whole;
    const size_t at = random() % text.size();
    const size_t removed = random() % 12;
    text.replace(at, removed, random() % 2, bytes[round % bytes.size()]);
    const LoadResult result = ParseTown(text);
    ASSERT_EQ(result.world != nullptr, result.errors.empty()) << text;
  }
}

}  // namespace
}  // namespace belfry::content
