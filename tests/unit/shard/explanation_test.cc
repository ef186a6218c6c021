#include <absl/strings/strip.h>

#include "unit/shard/support/fair.h"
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

const char* const kWorksAtTheGreen = R"({"mode": "work", "place": "green"})";

TEST(Explanation, BlamesAChanceOnlyIfTheRestOfItsWhenHolds) {
  Rig rig(Fair(Fairgoer(
      "al", EntryAt("05:00", R"({"mode": "work", "place": "gate", "when": {"chance": 0.000001}},
      {"mode": "work", "place": "gate", "when": {"chance": 0.5, "flags": ["rain"]}})") +
                ", " + EntryAt("05:30", kWorksAtTheGreen, R"(, "when": {"chance": 0.000001})"))));
  const v1::ExplainNpcResponse why = Why(rig, "f:al");
  EXPECT_EQ(why.plans(0).reason(), "its 0.0001% chance failed for the day");
  EXPECT_EQ(why.plans(1).reason(), R"(flag "rain" is off)");
  EXPECT_THAT(VerdictLines(why.entries()),
              Contains(HasSubstr("05:30 FAILED its 0.0001% chance failed")));
}

TEST(Explanation, SaysUntilWhenTheClockOrTheGameHasSetAFlag) {
  Rig rig(Fair(
      Fairgoer("al",
               EntryAt("05:00", R"({"mode": "work", "place": "gate", "when": {"flags": ["noon"]}},
      {"mode": "home", "when": {"not_flags": ["noon"], "days": [9]}})")) +
      Fairgoer("bo",
               EntryAt("05:00",
                       R"({"mode": "work", "place": "gate", "when": {"not_flags": ["noon"]}})"))));
  EXPECT_EQ(Why(rig, "f:al").plans(0).reason(),
            R"(flag "noon" is off by the clock until d1 12:00)");
  rig.RunTo("12:30");
  EXPECT_EQ(Why(rig, "f:bo").plans(0).reason(), R"(flag "noon" is on by the clock until d1 13:00)");
  ASSERT_OK(rig.SetFlag("noon", true));
  EXPECT_EQ(Why(rig, "f:bo").plans(0).reason(), R"(flag "noon" is on until the game resets it)");
}

TEST(Explanation, SaysWhichPlaceWasDrawnAndWhyOthersWerePassedOver) {
  const std::string drinks = EntryAt("05:00", R"({"mode": "sit", "any_of": ["crown", "swan"]})");
  Rig rig(Fair(Fairgoer("al", drinks) + Fairgoer("bo", drinks) + Fairgoer("cy", drinks)));
  const std::string first = rig.Npc("f:al").place();
  EXPECT_THAT(VerdictLines(Why(rig, "f:al").plans()),
              ElementsAre(testing::EndsWith("sit at crown or swan WON " + first +
                                            " was drawn for the day")));
  EXPECT_THAT(
      Why(rig, "f:cy").plans(0).reason(),
      testing::AllOf(HasSubstr("crown has no seat free"), HasSubstr("swan has no seat free")));

  std::vector<std::string> second;
  for (int day = 2; day < 12; ++day) {
    rig.SetTime(absl::StrCat("d", day, " 09:00"));
    second.push_back(Why(rig, "f:bo").plans(0).reason());
  }
  EXPECT_THAT(second, Contains(testing::MatchesRegex(
                          ".* was drawn for the day, but .* has no seat free, so it takes .*")));
}

TEST(Explanation, GivesTheVariedStartAndTheUntil) {
  Rig rig(Fair(Fairgoer("al", EntryAt("09:00", kWorksAtTheGreen,
                                      R"(, "vary_minutes": 30, "until": "17:00")")) +
               Fairgoer("bo", EntryAt("09:00", kWorksAtTheGreen, R"(, "until": "23:30")"))));
  rig.RunTo("10:00");
  const v1::ExplainNpcResponse why = Why(rig, "f:al");
  EXPECT_NE(why.entry_start_ms(), Ms("09:00"));
  EXPECT_THAT(why.entries(0).reason(),
              testing::EndsWith("by the day's variation, and until d1 17:00"));
  EXPECT_THAT(why.summary(), Contains("Its entry lasts until d1 17:00."));
  EXPECT_THAT(Why(rig, "f:bo").entries(0).reason(), HasSubstr("its until is ignored"));
}

TEST(Explanation, GivesTheRepetitionsOfAnEntryAsOne) {
  Rig rig(Fair(Fairgoer("al", EntryAt("09:00", kWorksAtTheGreen,
                                      R"(, "repeat": {"every_minutes": 60, "until": "18:00"})"))));
  const auto first_line = [&] { return VerdictLines(Why(rig, "f:al").entries()).front(); };
  rig.RunTo("11:10");
  EXPECT_EQ(Why(rig, "f:al").entries_size(), 2);
  EXPECT_THAT(first_line(), testing::EndsWith("09:00 to 18:00, 10 times WON the one at 11:00"));
  rig.RunTo("23:10");
  EXPECT_THAT(first_line(), testing::EndsWith("10 times OVER"));
}

TEST(Explanation, SaysWhomAnNpcFollowsOrWhyItCannot) {
  Rig rig(Fair(Pedlar() + Follower("al", "pedlar")));
  rig.RunTo("10:00");
  EXPECT_THAT(Why(rig, "f:al").summary(), Contains("It is with its leader, f:pedlar."));
  rig.RunTo("18:00");
  EXPECT_THAT(VerdictLines(Why(rig, "f:al").plans()),
              Contains(HasSubstr("follow f:pedlar FAILED f:pedlar is away")));
  ASSERT_OK(rig.Remove("f:pedlar"));
  EXPECT_EQ(Why(rig, "f:al").plans(0).reason(), "f:pedlar is removed, or does not exist");
}

TEST(Explanation, NamesTheCompanionWhoseTalkHoldsIt) {
  Rig rig(Fair(Pedlar() + Follower("al", "pedlar") + Follower("bo", "pedlar")));
  rig.RunTo("08:55");
  ASSERT_OK(rig.Talk("f:al"));
  for (const char* id : {"f:pedlar", "f:bo"})
    EXPECT_THAT(Why(rig, id).summary(), Contains("It is held by a talk with its companion f:al."));
}

TEST(Explanation, SaysThatAnNpcIsAwayAndWhenItComesBack) {
  Rig rig(Fair(Pedlar()));
  rig.RunTo("18:00");
  EXPECT_THAT(Why(rig, "f:pedlar").summary(),
              ElementsAre("f:pedlar has left the world at gate.", HasSubstr("away via gate"),
                          "It comes back at d1 22:50."));
}

TEST(Explanation, GivesAPlaceInAQueueAndKeepsToAWanderersEntry) {
  const std::string queues = EntryAt("05:00", R"({"mode": "visit", "place": "counter"})");
  Rig rig(Fair(
      Fairgoer("al", queues) + Fairgoer("bo", queues) +
      Fairgoer("dog",
               EntryAt("05:00",
                       R"({"mode": "wander", "place": {"marker": "green", "radius_mm": 5000}})"))));
  EXPECT_THAT(Why(rig, "f:bo").summary(), Contains("It has place 2 of 2 in the queue at counter."));
  for (int minute = 10; minute < 30; ++minute) {
    rig.RunTo(absl::StrCat("06:", minute));
    EXPECT_THAT(Why(rig, "f:dog").summary(1),
                HasSubstr(R"(It follows the plan "wander at green")"));
    EXPECT_EQ(Why(rig, "f:dog").late_ms(), 0);
  }
}

TEST(Warnings, FollowAReloadAndAreStillGivenIfOneInterruptsTheCheck) {
  Rig rig(Hamlet());
  const auto list = [&](const std::string& request) {
    absl::StatusOr<v1::ListWarningsResponse> response;
    rig.shard().warnings().List(
        Text{request}, [] { return false; }, [&](auto result) { response = std::move(result); });
    rig.Settle();
    return *response;
  };
  const v1::ListWarningsResponse first = list("page_size: 2");
  EXPECT_EQ(first.total_count(), 3);
  EXPECT_THAT(first.warnings(0).message(), HasSubstr("quest"));
  EXPECT_THAT(list("page_token: '" + first.next_page_token() + "'").warnings(0).message(),
              HasSubstr("h:drinking"));

  ASSERT_OK(rig.Reload(Hamlet(Drinkers(1))));
  absl::StatusOr<v1::ListWarningsResponse> overtaken;
  rig.shard().warnings().List(
      {}, [] { return false; }, [&](auto result) { overtaken = std::move(result); });
  ASSERT_OK(rig.Reload(Hamlet(Drinkers(3))));
  ASSERT_OK(overtaken);
  EXPECT_THAT(list("").DebugString(), HasSubstr("overbooked"));
}

TEST(Warnings, AreDroppedForACallerWhoHasLeftAndStillGivenToOneWhoWaits) {
  Rig rig(Hamlet());
  api::WarningsHandler& warnings = rig.shard().warnings();
  absl::StatusOr<v1::ListWarningsResponse> left;
  absl::StatusOr<v1::ListWarningsResponse> waited;
  warnings.List({}, [] { return true; }, [&](auto result) { left = std::move(result); });
  rig.shard().Tick();
  EXPECT_EQ(left.status().code(), absl::StatusCode::kCancelled);

  warnings.List({}, [] { return false; }, [&](auto result) { waited = std::move(result); });
  rig.shard().Tick();
  rig.Settle();
  ASSERT_OK(waited);
  EXPECT_EQ(waited->total_count(), 3);
}

}  // namespace
}  // namespace belfry::test
