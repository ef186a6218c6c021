#include "unit/shard/support/fair.h"
#include "unit/shard/support/hamlet.h"
#include "unit/shard/support/rig.h"

namespace belfry::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const std::string kWell = R"(, {"kind": "marker", "id": "well", "at_mm": [-60000, 0]})";
const std::string kRoadToWell = R"(, {"kind": "road", "from": "home", "to": "well"})";

// The hamlet with three drinkers, and a gate that rain closes.
std::string RainyHamlet(const std::string& documents = "") {
  return Edited(Hamlet(Drinkers(3) + documents), R"("id": "gate",)",
                R"("id": "gate", "when": {"not_flags": ["rain"]},)");
}

template <typename Direction>
std::vector<std::string> MessagesOf(const Direction& direction) {
  std::vector<std::string> messages;
  for (const v1::DirectionProblem& problem : direction.problems())
    messages.push_back(problem.message());
  return messages;
}

class DirectionProblems : public testing::Test {
 protected:
  DirectionProblems() { rig.RunTo("13:00"); }

  std::vector<std::string> Give(const std::string& order) {
    return MessagesOf(rig.Order(order).value());
  }

  // Of the first order, in order of id.
  std::vector<std::string> Listed() {
    return MessagesOf(rig.shard().queries().ListOrders({})->orders(0));
  }

  const std::string ann_to_gate =
      "id: 'a' npc_ids: 'h:ann' plans { mode: MODE_VISIT places { marker: 'gate' } } ";
  const std::string drinkers_sit =
      "npc_ids: ['h:d3', 'h:d1', 'h:d2'] plans { mode: MODE_SIT places { marker: 'inn' } } ";
  Rig rig{RainyHamlet(kWell + kRoadToWell)};
};

TEST_F(DirectionProblems, AnOrderToAClosedMarkerSaysWhoGoesHomeAndWhyUntilItOpens) {
  ASSERT_OK(rig.SetFlag("rain", true));
  const v1::Order given = rig.Order(ann_to_gate + "npc_ids: 'h:bo'").value();
  const std::string message =
      R"(h:ann, h:bo cannot carry out the order, and go home: gate is closed since flag "rain" is on)";
  ASSERT_THAT(MessagesOf(given), ElementsAre(message));
  EXPECT_EQ(given.problems(0).kind(), v1::PROBLEM_KIND_NO_PLAN);
  EXPECT_THAT(given.problems(0).npc_ids(), ElementsAre("h:ann", "h:bo"));
  EXPECT_EQ(Doing(rig.Npc("h:ann")), "walking to home");
  EXPECT_THAT(Listed(), ElementsAre(message));

  ASSERT_OK(rig.SetFlag("rain", false));
  rig.Reopen();
  EXPECT_THAT(Listed(), IsEmpty());
}

TEST_F(DirectionProblems, AFallbackThatWorksIsNoProblemAndEachThatFailsIsExplained) {
  ASSERT_OK(rig.SetFlag("rain", true));
  EXPECT_THAT(Give(ann_to_gate + "plans { mode: MODE_HOME }"), IsEmpty());
  EXPECT_THAT(
      Give(ann_to_gate + "plans { mode: MODE_PET places { marker: 'square' } } "
                         "plans { mode: MODE_CHAT places { marker: 'pen' } "
                         "with_npc_ids: 'h:bo' }"),
      ElementsAre(testing::EndsWith(
          R"(visit gate: gate is closed since flag "rain" is on; pet at square: square has )"
          "no animal; chat at pen: h:bo is not timetabled at pen during this entry")));
}

TEST_F(DirectionProblems, ARetryGetsTheFirstReplyThoughTheCauseHasPassed) {
  ASSERT_OK(rig.SetFlag("rain", true));
  const v1::GiveOrderRequest request = Text{"request_id: 'r' order {" + ann_to_gate + "}"};
  const v1::GiveOrderResponse first = rig.Direct<v1::GiveOrderResponse>(request).value();
  EXPECT_FALSE(first.replaced());
  EXPECT_EQ(first.order().problems_size(), 1);
  ASSERT_OK(rig.SetFlag("rain", false));
  rig.Reopen();
  EXPECT_EQ(rig.Direct<v1::GiveOrderResponse>(request)->DebugString(), first.DebugString());

  v1::GiveOrderRequest echo;
  *echo.mutable_order() = first.order();
  const v1::GiveOrderResponse second = rig.Direct<v1::GiveOrderResponse>(echo).value();
  EXPECT_TRUE(second.replaced());
  EXPECT_THAT(second.order().problems(), IsEmpty());
  EXPECT_THAT(Listed(), IsEmpty());
}

TEST_F(DirectionProblems, ThoseWhoWillFindNoSeatAreTheOnesThatGoHome) {
  const std::string no_seat = " cannot carry out the order, and goes home: inn has no seat free";
  EXPECT_THAT(Give("id: 'a' " + drinkers_sit), ElementsAre("h:d3" + no_seat));
  EXPECT_EQ(rig.Npc("h:d2").mode(), v1::MODE_SIT);
  EXPECT_EQ(rig.Npc("h:d3").mode(), v1::MODE_HOME);
  EXPECT_THAT(Listed(), ElementsAre("h:d3" + no_seat));

  const std::string bo_sits = "npc_ids: 'h:bo' plans { mode: MODE_SIT places { marker: 'inn' } } ";
  EXPECT_THAT(Give("id: 'b' " + bo_sits), ElementsAre("h:bo" + no_seat));
  EXPECT_EQ(rig.Npc("h:bo").mode(), v1::MODE_HOME);
  EXPECT_THAT(Give("id: 'a' " + bo_sits), IsEmpty()) << "the order that it replaces frees both";
  EXPECT_EQ(rig.Npc("h:bo").mode(), v1::MODE_SIT);
}

TEST_F(DirectionProblems, AnOrderSaysWhatDrivesItsNpcsInItsPlaceWhenItStarts) {
  ASSERT_OK(rig.Order(
      "id: 'z' priority: 1 duration_ms: 3600000 npc_ids: 'h:ann' plans { mode: MODE_HOME }"));
  ASSERT_OK(rig.Raid("id: 'orcs' duration_ms: 60000 area { npcs { ids: 'h:bo' } }"));
  ASSERT_OK(rig.Take("h:d1"));
  const std::string three = ann_to_gate + "npc_ids: ['h:bo', 'h:d1'] ";
  EXPECT_THAT(Give(three + absl::StrCat("start_ms: ", Ms("15:00"))), IsEmpty());
  const std::string not_yet = " cannot carry out the order yet: ";
  const std::vector<std::string> given = Give(three);
  EXPECT_THAT(given, ElementsAre("h:ann" + not_yet + R"(the order "z" comes first until d1 14:00)",
                                 "h:bo" + not_yet + R"(the raid "orcs" comes first until d1 13:01)",
                                 "h:d1" + not_yet + "the game has control"));
  EXPECT_EQ(Listed(), given);
  rig.RunTo("14:00");
  EXPECT_THAT(Listed(), ElementsAre(HasSubstr("h:d1")));
}

TEST_F(DirectionProblems, AnOrderThatIsOutrankedUntilItExpiresSaysSo) {
  const std::string stronger = "priority: 1 npc_ids: 'h:ann' plans { mode: MODE_HOME } ";
  ASSERT_OK(rig.Order(stronger + "id: 'y' duration_ms: 3600000"));
  const std::string never = "h:ann cannot carry out the order before it expires: the order ";
  const std::vector<std::string> given = Give(ann_to_gate + "duration_ms: 600000");
  EXPECT_THAT(
      given,
      ElementsAre(never + R"("y" comes first until d1 14:00, and this order expires at d1 13:10)"));
  EXPECT_EQ(Listed(), given);
  EXPECT_THAT(Give(ann_to_gate + "duration_ms: 7200000"), ElementsAre(HasSubstr("order yet: ")));

  ASSERT_OK(rig.Order(
      absl::StrCat(stronger, "id: 'z' start_ms: ", Ms("14:00"), " until_ms: ", Ms("15:00"))));
  EXPECT_THAT(Listed(), ElementsAre(HasSubstr(never + R"("z" comes first until d1 15:00)")));
}

TEST_F(DirectionProblems, AnOutrankedOrderAlsoSaysThatItHasNoPlan) {
  ASSERT_OK(rig.Order("id: 'z' priority: 1 npc_ids: 'h:ann' plans { mode: MODE_HOME }"));
  ASSERT_OK(rig.SetFlag("rain", true));
  const std::string closed = R"(: gate is closed since flag "rain" is on)";
  const std::vector<std::string> given = Give(ann_to_gate + "npc_ids: 'h:bo'");
  EXPECT_THAT(given,
              ElementsAre(HasSubstr(R"("z" comes first)"),
                          "h:ann could not carry out the order even if it came first" + closed,
                          "h:bo cannot carry out the order, and goes home" + closed));
  EXPECT_EQ(Listed(), given);
}

TEST_F(DirectionProblems, AListedOrderSaysThatItIsDormantOrThatItsNpcHasGone) {
  EXPECT_THAT(Give("npc_ids: ['h:ann', 'h:d1'] plans { mode: MODE_VISIT places { marker: 'well' } }"
                   " id: 'a'"),
              IsEmpty());
  ASSERT_OK(rig.Reload(RainyHamlet()));
  EXPECT_THAT(
      Listed(),
      ElementsAre(R"(The order lies dormant for h:ann, h:d1, who ignore it: "well" is no marker)"));
  ASSERT_OK(rig.Reload(RainyHamlet(kWell)));
  ASSERT_OK(rig.Remove("h:d1"));
  EXPECT_THAT(
      Listed(),
      ElementsAre("The order lies dormant for h:ann, who ignores it: there is no way to any "
                  "of its places",
                  "h:d1 cannot carry out the order until spawned again: there is no such NPC"));
}

TEST_F(DirectionProblems, ARaidSaysWhichDefendersCannotReachItsRallyAndWhenThatIsGone) {
  const auto start = [&](const std::string& raid) {
    const v1::StartRaidRequest request = Text{"raid { id: 'r' duration_ms: 60000 " + raid + "}"};
    return rig.Direct<v1::StartRaidResponse>(request).value();
  };
  const v1::StartRaidResponse far =
      start("area { npcs { ids: 'h:ann' } } rally { marker: 'island' }");
  EXPECT_FALSE(far.replaced());
  EXPECT_THAT(MessagesOf(far.raid()), IsEmpty()) << "it catches no defender";
  const v1::StartRaidResponse all = start("area { everything {} } rally { marker: 'island' }");
  EXPECT_TRUE(all.replaced());
  EXPECT_THAT(MessagesOf(all.raid()),
              ElementsAre("h:guard cannot reach the rally, and goes home: there is no way between "
                          "its home and island"));
  EXPECT_EQ(Doing(rig.Npc("h:guard")), "hurrying to home");

  EXPECT_THAT(MessagesOf(start("area { everything {} } rally { marker: 'well' }").raid()),
              IsEmpty());
  ASSERT_OK(rig.Reload(RainyHamlet()));
  EXPECT_THAT(MessagesOf(rig.shard().queries().ListRaids({})->raids(0)),
              ElementsAre(R"(The raid has no rally, so defenders go home: "well" is no marker)"));
}

TEST(DirectionProblemsOfMany, EveryNpcIsNamedInABoundedNumberOfProblems) {
  Rig rig(Hamlet(Drinkers(40)));
  const std::string go_home = "plans { mode: MODE_HOME } ";
  std::string order = go_home;
  for (int i = 1; i <= 40; ++i) {
    const std::string npc = absl::StrCat("npc_ids: 'h:d", i, "' ");
    ASSERT_OK(rig.Order(absl::StrCat("id: 'o", i, "' priority: 1 ", npc, go_home)));
    order += npc;
  }
  const v1::Order given = rig.Order(order).value();
  ASSERT_EQ(given.problems_size(), 17);
  EXPECT_EQ(given.problems(0).reason(), R"(the order "o1" comes first until it is cancelled)");
  EXPECT_EQ(given.problems(16).npc_ids_size(), 24);
  EXPECT_THAT(given.problems(16).message(), HasSubstr(" and 21 more cannot"));
}

class ProblemsAtTheFair : public testing::Test {
 protected:
  std::vector<std::string> Give(const std::string& order) {
    const absl::StatusOr<v1::Order> given = rig.Order("id: 'o' " + order);
    return given.ok() ? MessagesOf(*given) : std::vector{given.status().ToString()};
  }

  Rig rig{Fair(Pedlar() + Follower("al", "pedlar") + Follower("bo", "pedlar"))};
};

TEST_F(ProblemsAtTheFair, ALeaderIsJudgedAsItReallyIs) {
  const std::string follows = "npc_ids: 'f:al' plans { mode: MODE_FOLLOW leader_id: 'f:pedlar' }";
  rig.RunTo("18:00");
  EXPECT_THAT(Give(follows), ElementsAre(HasSubstr("goes home: f:pedlar is away")));
  ASSERT_OK(rig.Order("id: 'back' npc_ids: 'f:pedlar' plans { mode: MODE_HOME }"));
  EXPECT_THAT(Give(follows), IsEmpty());
}

TEST_F(ProblemsAtTheFair, SeatsAreCountedByModeAndAtEveryAlternative) {
  const std::string all = "npc_ids: ['f:al', 'f:bo', 'f:pedlar'] ";
  EXPECT_THAT(
      Give(all + "plans { mode: MODE_SLEEP places { marker: 'hut' } }"),
      ElementsAre("f:bo, f:pedlar cannot carry out the order, and go home: hut has no seat free"));
  EXPECT_THAT(
      Give(all + "plans { mode: MODE_SIT any_of { marker: 'crown' } any_of { marker: 'swan' } }"),
      ElementsAre(testing::AllOf(testing::StartsWith("f:pedlar cannot"),
                                 HasSubstr("crown has no seat"), HasSubstr("swan has no seat"))));
}

TEST_F(ProblemsAtTheFair, AnNpcThatIsRemovedForATimeCannotComeYet) {
  ASSERT_THAT(Give("npc_ids: 'f:al' plans { mode: MODE_HOME }"), IsEmpty());
  const v1::RemoveNpcsRequest removal =
      Text{absl::StrCat("npc_ids: 'f:al' until_ms: ", Ms("09:00"))};
  ASSERT_OK(rig.Direct<v1::RemoveNpcsResponse>(removal));
  EXPECT_THAT(MessagesOf(rig.shard().queries().ListOrders({})->orders(0)),
              ElementsAre("f:al cannot carry out the order yet: it is removed until d1 09:00"));
}

}  // namespace
}  // namespace belfry::test
