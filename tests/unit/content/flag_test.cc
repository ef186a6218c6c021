#include <gmock/gmock.h>

#include <chrono>
#include <string>
#include <vector>

#include "unit/content/small_town.h"

namespace belfry::content {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::IsEmpty;

std::string FlagWith(const std::string& id, const std::string& fields) {
  return R"({"kind": "flag", "id": ")" + id + R"(", )" + fields + "}";
}

const std::string kWorldOfTwoFlags = WorldWith(R"("flags": ["war", "rain"])");
const std::string kNightFlag = FlagWith("night", R"("from": "10pm", "until": "06:00")");

TEST(FlagDocument, DeclaresItsFlagWhichTheWorldMayListToo) {
  const World world = Loaded(
      ParseTown(ListOf({kNightFlag, FlagWith("rain", R"("public": true)"), FlagWith("Fair", ""),
                        MarkerWith(R"("at_mm": [0, 0], "when": {"flags": ["night"]})")}),
                kWorldOfTwoFlags));
  EXPECT_THAT(world.flags, ElementsAre("Fair", "night", "rain", "war"));
  EXPECT_THAT(world.public_flags, ElementsAre(2));
  EXPECT_THAT(world.flag_schedules, ElementsAre(FieldsAre(1, 22h, 30h, Condition())));
  EXPECT_THAT(MarkerOf(world, "well").when.flags, ElementsAre(1));
  EXPECT_EQ(world.files.at(world.flag_sources.at(2).file), "a.json");
  EXPECT_EQ(world.files.at(world.flag_sources.at(3).file), "world.json");
}

TEST(FlagDocument, WithNoHoursItIsOnForTheWholeOfItsDays) {
  const auto schedules = [](const std::string& fields) {
    return Loaded(ParseTown(FlagWith("fair", fields), kWorldOfTwoFlags)).flag_schedules;
  };
  EXPECT_THAT(schedules(R"("when": {"days": [3], "not_flags": ["war"]})"),
              ElementsAre(FieldsAre(0, 0h, 24h, Condition{.days = {3}, .not_flags = {2}})));
  EXPECT_THAT(schedules(R"("chance": 1)"), ElementsAre(FieldsAre(0, 0h, 24h, Condition())));
  EXPECT_EQ(schedules(R"("chance": 0.25)").at(0).when,
            schedules(R"("when": {"chance": 0.25})").at(0).when);
  EXPECT_THAT(schedules(R"("when": {})"), IsEmpty());
}

TEST(FlagDocument, RefusesHalfItsHoursAndAConditionOnTheClock) {
  ExpectErrors({
      {FlagWith("a", R"("from": "22:00")"), R"(this flag needs "until")"},
      {FlagWith("a", R"("until": "22:00")"), R"(this flag needs "from")"},
      {FlagWith("a", R"("from": "24:00", "until": "02:00")"), R"(from "00:00" to "23:59")"},
      {FlagWith("a", R"("chance": 0.5, "when": {"chance": 0.5})"), "keep one"},
      {FlagWith("a b", ""), R"(like "idle_look")"},
      {ListOf({kNightFlag, kNightFlag}), R"(flag "night" is already defined)"},
      {ListOf({kNightFlag, FlagWith("a", R"("when": {"not_flags": ["night"]})")}),
       R"(the clock sets flag "night", and a flag's "when" may name only flags that the game sets)"},
      {ListOf({R"({"kind": "flg", "id": "night"})",
               MarkerWith(R"("at_mm": [0, 0], "when": {"flags": ["night"]})")}),
       R"(did you mean "flag"?)"},
  });
}

TEST(FlagDocument, AtMostAThousandAreScheduledAndAThousandPublic) {
  const auto many = [](const std::string& fields) {
    std::vector<std::string> flags(1002);
    for (size_t i = 0; i < flags.size(); ++i) flags[i] = FlagWith(std::to_string(i), fields);
    return ListOf(flags);
  };
  ExpectErrors({{many(R"("chance": 0.5)"), "the clock may set at most 1000 flags"},
                {many(R"("public": true)"), "at most 1000 flags may be public"}});
}

}  // namespace
}  // namespace belfry::content
