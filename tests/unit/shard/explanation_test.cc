#include <absl/strings/strip.h>

#include "unit/shard/support/rig.h"

namespace belfry::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

v1::ExplainNpcResponse Why(Rig& rig, const std::string& id = "h:ann") {
  return *rig.shard().Explain(Text{"npc_id: '" + id + "'"});
}

// "LINE SUBJECT OUTCOME REASON".
std::vector<std::string> VerdictLines(
    const google::protobuf::RepeatedPtrField<v1::Verdict>& verdicts) {
  std::vector<std::string> lines;
  for (const v1::Verdict& each : verdicts) {
    lines.push_back(absl::StrCat(each.source().line(), " ", each.subject(), " ",
                                 absl::StripPrefix(v1::Outcome_Name(each.outcome()), "OUTCOME_"),
                                 each.reason().empty() ? "" : " ", each.reason()));
  }
  return lines;
}

TEST(Explanation, NamesWhatWonWithItsLineAndWhyEachEarlierOneLost) {
  Rig rig(Hamlet(R"(, {"kind": "npc", "id": "h:cy", "routine": "h:bo_day", "variants": [
    {"when": {"flags": ["quest"]}, "routine": "h:guarding"},
    {"when": {"weekdays": ["mon"]}, "routine": "h:choosy"}]},
    {"kind": "routine", "id": "h:choosy", "home": "home", "entries": [
      {"at": "06:00", "plans": [{"mode": "home"}]},
      {"at": "10:00", "plans": [{"mode": "home"}]},
      {"at": "10:00", "when": {"days": [2, 3]}, "plans": [{"mode": "home"}]},
      {"at": "10:00", "seasons": ["core:spring"], "plans": [
        {"mode": "visit", "place": "inn", "when": {"flags": ["rain"]}},
        {"mode": "pet", "place": "pen", "animals": ["h:pig"]},
        {"mode": "chat", "place": "gate", "with": ["h:bo"]},
        {"mode": "work", "place": "corner"},
        {"mode": "home"}]},
      {"at": "20:00", "plans": [{"mode": "sleep"}]}]})"));
  const v1::ExplainNpcResponse why = Why(rig, "h:cy");
  EXPECT_THAT(VerdictLines(why.variants()),
              ElementsAre(R"(38 h:guarding FAILED flag "quest" is off)", "39 h:choosy WON",
                          "37 h:bo_day OUTRANKED its usual routine"));
  EXPECT_THAT(
      VerdictLines(why.entries()),
      ElementsAre("41 06:00 OVER", "43 10:00 FAILED it is day 1, not 2 or 3", "44 10:00 WON",
                  "42 10:00 OUTRANKED one for the same minute comes first", "50 20:00 TO_COME"));
  EXPECT_THAT(VerdictLines(why.plans()),
              ElementsAre(R"(45 visit inn FAILED flag "rain" is off)",
                          "46 pet at pen FAILED pen has no h:pig",
                          "47 chat at gate FAILED h:bo is not timetabled at gate during this entry",
                          "48 work at corner WON", "49 home OUTRANKED"));
  EXPECT_THAT(why.summary(),
              ElementsAre("h:cy is at corner.",
                          R"(It follows the plan "work at corner" of the 10:00 entry of h:choosy.)",
                          "It sets off at d1 19:50."));
  EXPECT_THAT(why.plans(0).source().file(), HasSubstr(".json"));
}

TEST(Explanation, SaysThatNoSeatWasFreeAndThatGoingHomeIsTheLastResort) {
  Rig rig(Hamlet(Drinkers(2)));
  ASSERT_OK(rig.SetAnimals("marker: 'pen'"));
  EXPECT_THAT(VerdictLines(Why(rig).plans()), ElementsAre(HasSubstr("pen has no h:goose"),
                                                          "0 home WON no plan can be carried out"));
  rig.RunTo("20:00");
  EXPECT_THAT(
      VerdictLines(Why(rig).plans()),
      ElementsAre(HasSubstr("sit at inn FAILED no seat was free"), HasSubstr("visit porch WON")));
}

TEST(Explanation, IsOfLastNightsEntryBeforeTheFirstOfTheDay) {
  Rig rig(Hamlet());
  rig.SetTime("d3 03:00");
  EXPECT_EQ(Why(rig).entry_start_ms(), Ms("d2 23:00"));
  EXPECT_EQ(Why(rig).date().weekday(), "tue");
}

TEST(Explanation, SaysWhoHoldsTheNpcAndHowLateThatMakesIt) {
  Rig rig(Hamlet());
  rig.RunTo("11:40");
  EXPECT_EQ(Why(rig).late_ms(), 0);
  const std::string token = rig.Talk("h:ann", "pat")->token();
  rig.RunTo("12:00");
  EXPECT_EQ(Why(rig).talks(0).token(), token);
  EXPECT_EQ(Why(rig).late_ms(), 20 * 60'000);
  EXPECT_THAT(
      Why(rig).summary(),
      ElementsAre("Ann has stopped on the way from pen to square.", HasSubstr("of the 12:00 entry"),
                  R"(It is talking with "pat".)", "At a normal pace it would be 20 min late."));
  rig.End(token);
  EXPECT_THAT(Why(rig).summary(),
              ElementsAre(HasSubstr("is hurrying"), HasSubstr("12:00"), "It will be 10 min late."));
}

TEST(Explanation, KeepsToTheEntryThatATalkHoldsItInAndNamesTheOneThatIsDue) {
  Rig rig(Hamlet());
  rig.RunTo("11:00");
  ASSERT_OK(rig.Talk("h:ann"));
  rig.RunTo("11:45");
  EXPECT_EQ(Why(rig).entry_start_ms(), Ms("08:00"));
  EXPECT_THAT(Why(rig).summary(),
              Contains(HasSubstr(
                  R"(It is due to set off for the plan "visit square" of the 12:00 entry)")));
  EXPECT_EQ(Why(rig).late_ms(), 10 * 60'000);
}

TEST(Explanation, AdmitsThatAWalkBeganUnderOtherFlags) {
  Rig rig(Hamlet());
  rig.RunTo("11:40");
  ASSERT_OK(rig.SetFlag("rain", true));
  EXPECT_THAT(Why(rig).summary(1),
              testing::AllOf(HasSubstr("has changed since"), HasSubstr("visit inn")));
}

TEST(Explanation, NamesTheOrderTheRaidOrTheGameThatDrivesIt) {
  Rig rig(Hamlet());
  ASSERT_OK(
      rig.Order("id: 'fair' npc_ids: 'h:ann' plans { mode: MODE_WORK places { marker: 'island' } } "
                "plans { mode: MODE_VISIT places { marker: 'gate' } }"));
  EXPECT_EQ(Why(rig).summary(1),
            R"(The order "fair" drives it until it is cancelled, with the plan "visit gate".)");
  EXPECT_THAT(VerdictLines(Why(rig).driver_plans()),
              ElementsAre(HasSubstr("FAILED there is no way"), "0 visit gate WON"));
  ASSERT_OK(rig.Raid("id: 'wolves' duration_ms: 3600000 area { everything {} }"));
  EXPECT_EQ(Why(rig).summary(1),
            R"(The raid "wolves" drives it until d1 12:00, with the plan "home".)");
  ASSERT_OK(rig.Take("h:ann"));
  EXPECT_EQ(Why(rig).summary(1), "The game controls it.");
  EXPECT_EQ(ReasonOf(rig.shard().Explain(Text{"npc_id: 'h:nobody'"}).status()), "UNKNOWN_NPC");
}

TEST(Warnings, FollowAReloadAndAreStillGivenIfOneInterruptsTheCheck) {
  Rig rig(Hamlet());
  const auto list = [&](const std::string& request) {
    return *rig.Await(rig.shard().warnings(), &api::WarningsHandler::List, request);
  };
  const v1::ListWarningsResponse first = list("page_size: 2");
  EXPECT_EQ(first.total_count(), 3);
  EXPECT_THAT(first.warnings(0).message(), HasSubstr("quest"));
  EXPECT_THAT(list("page_token: '" + first.next_page_token() + "'").warnings(0).message(),
              HasSubstr("h:drinking"));

  ASSERT_OK(rig.Reload(Hamlet(Drinkers(1))));
  absl::StatusOr<v1::ListWarningsResponse> overtaken;
  rig.shard().warnings().List({}, [&](auto result) { overtaken = std::move(result); });
  ASSERT_OK(rig.Reload(Hamlet(Drinkers(3))));
  ASSERT_OK(overtaken);
  EXPECT_THAT(list("").DebugString(), HasSubstr("overbooked"));
}

}  // namespace
}  // namespace belfry::test
