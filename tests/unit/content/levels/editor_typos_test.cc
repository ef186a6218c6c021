#include <gmock/gmock.h>

#include "unit/content/levels/sketch.h"

namespace belfry::content {
namespace {

using testing::IsEmpty;

std::vector<std::string> TypoWarnings(const std::string& objects, const std::string& fields = "") {
  return Warnings(
      ParseLevel(Tmx({"....#"}, ObjectLayer(objects)), R"("blocked": "Walls", )" + fields));
}

TEST(EditorTypos, AMisspeltClassGetsASuggestion) {
  for (const char* written : {"gaet", "Gates", "gatte", "gte", "gate "}) {
    EXPECT_THAT(
        TypoWarnings(ObjectAt(written, "g", 1, 0)),
        OneError(absl::StrFormat(
            R"(town.tmx:2:1: warning: the class "%s" of this object has no effect (did you mean "gate"?))",
            written)));
  }
  EXPECT_THAT(TypoWarnings(ObjectAt("gste", "g", 1, 0, {{"flags", "rain"}})),
              OneError(R"((did you mean "gate"?))"));
}

TEST(EditorTypos, AGamesOwnClassesAndPropertiesGetNoWarning) {
  std::string objects =
      ObjectAt("Door", "", 0, 0, {{"locked", "true"}, {"lockedWith", "key"}, {"uid", "7"}});
  for (const char* own : {"roof", "market", "meat", "sea", "crate", "floor", "game", "odor"}) {
    objects += ObjectAt(own, "", 1, 0, {{"data", "7"}});
  }
  objects += ObjectAt("crate", "", 1, 0, {{"flags", "3"}}) +
             ObjectAt("floor", "", 1, 0, {{"flags", "3"}}) +
             ObjectAt("market", "", 1, 0, {{"zone", "east"}});
  EXPECT_THAT(TypoWarnings(objects), IsEmpty());
}

TEST(EditorTypos, AMisspeltPropertyGetsASuggestionOnceForAllItsObjects) {
  EXPECT_THAT(TypoWarnings(ObjectAt("door", "a", 0, 0, {{"too", "b"}})),
              OneError(R"(the property "too" of this door has no effect (did you mean "to"?))"));
  EXPECT_THAT(TypoWarnings(ObjectAt("door", "a", 0, 0, {{"to", "b"}, {"not_flag", "rain"}}) +
                           ObjectAt("door", "b", 2, 0, {{"not_flag", "rain"}})),
              OneError(R"((did you mean "not_flags"?); 2 in this level have it)"));
}

TEST(EditorTypos, AConditionOnAnObjectThatCannotCloseGetsAWarning) {
  for (const char* class_name : {"", "room", "portcullis"}) {
    EXPECT_THAT(TypoWarnings(ObjectAt(class_name, "a", 0, 0, {{"not_flags", "rain"}})),
                OneError("the condition of this object has no effect"));
  }
}

TEST(EditorTypos, AWarpThatIsLeftOutForOneGetsAWarningThoughOthersMatch) {
  const auto warnings = [](const std::string& class_name, const EditorValues& values) {
    return TypoWarnings(
        ObjectAt("warp", "", 0, 0, {{"dest_x", "2"}, {"dest_y", "0"}}) +
            ObjectAt(class_name, "", 1, 0, values),
        R"("warps": {"class": "warp", "properties": {"dest_x": "{x}", "dest_y": "{y}"}})");
  };
  EXPECT_THAT(
      warnings("warp", {{"dest_x", "3"}, {"dset_y", "0"}}),
      OneError(
          R"(town.tmx:3:1: warning: this object is not a warp, since it has the property "dset_y" (did you mean "dest_y"?))"));
  EXPECT_THAT(warnings("warp", {{"dest_x", "3"}, {"dest_y", "O"}}),
              OneError(R"(it has no property "dest_y" that fits "{y}")"));
  EXPECT_THAT(warnings("wrap", {{"dest_x", "3"}, {"dest_y", "0"}}),
              OneError(R"((did you mean "warp"?))"));
}

TEST(EditorTypos, NumberedPropertiesAreNotMisspellingsOfEachOther) {
  EXPECT_THAT(TypoWarnings(ObjectAt("", "", 0, 0, {{"act1", "go 2 0"}}) +
                               ObjectAt("", "", 1, 0, {{"act2", "go 3 0"}}),
                           R"("warps": {"properties": {"act1": "go {x} {y}"}})"),
              IsEmpty());
}

}  // namespace
}  // namespace belfry::content
