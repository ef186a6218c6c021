#include "unit/shard/support/inn_rig.h"

namespace belfry::test {
namespace {

using api::RelationshipHandler;
using testing::HasSubstr;

constexpr char kThreat[] = "interaction_id: 'i:threaten' ";

TEST(Relationship, StartsAsTheContentOrTheSpawnSays) {
  InnRig rig;
  ASSERT_OK(rig.Spawn("id: 'i:imp' routine: 'i:idling' relationship { fear: 80 }"));
  EXPECT_EQ(ReasonOf(rig.Spawn("id: 'i:x' routine: 'i:idling' relationship { fear: -1 }")),
            "INVALID_FIELD");
  rig.Restart();
  EXPECT_EQ(Scales(rig.Relationship()), "40 0 5");
  EXPECT_FALSE(rig.Relationship().has_last_turn());
  EXPECT_EQ(Scales(rig.Relationship("ann", "i:imp")), "0 80 0");
}

TEST(Relationship, IsClampedAfterEachTurnAndIsOfOnePair) {
  InnRig rig;
  for (const char* after : {"10 45 5", "0 90 5", "0 100 5"}) {
    EXPECT_EQ(Scales(rig.Interact(kThreat).value().relationship()), after);
  }
  const v1::ReportInteractionResponse gift =
      rig.Interact("interaction_id: 'i:gift' amounts { trust: -5 fear: -10 }").value();
  EXPECT_EQ(Scales(gift.relationship()), "15 90 15");
  EXPECT_EQ(gift.before().fear(), 100);
  EXPECT_EQ(gift.interaction_data_json(), R"({"sound":"aah"})");
  EXPECT_EQ(Scales(rig.Relationship("bo")), "40 0 5");
  EXPECT_EQ(Scales(rig.Relationship("ann", "i:cook")), "0 0 0");
}

TEST(Relationship, ATurnThatWasAnsweredSurvivesACrashAndCountsOnce) {
  InnRig rig;
  const std::string turn = std::string(kThreat) + "request_id: 'r'";
  const std::string first = rig.Interact(turn).value().DebugString();
  rig.Reopen();
  ASSERT_OK(rig.Interact("interaction_id: 'i:gift'"));
  ASSERT_OK(rig.Reload(Edited(Inn(), "i:threaten", "i:menace")));
  EXPECT_EQ(rig.Interact(turn).value().DebugString(), first);
  EXPECT_EQ(Scales(rig.Relationship()), "30 45 15");
  EXPECT_EQ(rig.Relationship().turn_count(), 2);
  EXPECT_EQ(ReasonOf(rig.Interact(turn, "bo").status()), "REQUEST_ID_REUSED");
}

TEST(Relationship, NothingIsAnsweredOrSeenBeforeTheCommitAndTheWorldGoesOnMeanwhile) {
  InnRig rig;
  ASSERT_OK(rig.SetClock(Text{"paused: false"}));
  const EventClient& reader = rig.Read(Text{"filter { kinds: EVENT_KIND_INTERACTED }"});
  int answers = 0;
  for (int i = 0; i < 600; ++i) {  // Each is sent twice, and they take several commits.
    rig.shard().relationships().Report(
        Text{absl::StrCat(InnRig::Pair(), "text: 'hm' request_id: 'r", i / 2, "'")},
        [&](const auto& response) { answers += response.ok() ? 1 : 0; });
  }
  rig.shard().scenes().Get(Text{"viewpoint { player_id: 'ann' position {} }"},
                           [&](const auto&) { ++answers; });
  rig.Stall(45s);
  rig.shard().Tick();
  rig.RunLoopWhileTheDiskStalls();
  EXPECT_EQ(Doing(rig.Npc("i:runner")), "walking to east");
  ASSERT_OK(rig.Talk("i:host"));
  EXPECT_EQ(answers, 0);
  EXPECT_TRUE(reader.events.empty());
  rig.Pass(200ms);
  EXPECT_EQ(answers, 601);
  EXPECT_EQ(rig.Relationship().turn_count(), 300);
  ASSERT_EQ(reader.events.size(), 300);
  EXPECT_EQ(reader.events.back().player_id(), "ann");
  EXPECT_EQ(reader.events.back().relationship().turn_count(), 300);
  EXPECT_EQ(reader.events.back().relationship().last_turn().text(), "");
}

TEST(Relationship, ATurnThatCannotBeSavedChangesNothing) {
  InnRig rig;
  const std::string away = rig.options.database.string() + ".away";
  std::filesystem::rename(rig.options.database, away);
  EXPECT_EQ(ReasonOf(rig.Interact(std::string(kThreat) + "request_id: 'r'").status()), "NOT_SAVED");
  EXPECT_EQ(Scales(rig.Relationship()), "40 0 5");
  std::filesystem::rename(away, rig.options.database);
  EXPECT_EQ(Scales(rig.Interact(std::string(kThreat) + "request_id: 'r'").value().relationship()),
            "10 45 5");
}

TEST(Relationship, AStopFinishesTheCommitUnderWayAndRefusesTheRest) {
  InnRig rig;
  std::vector<std::string> outcomes;
  for (int i = 0; i < 2; ++i) {
    rig.shard().relationships().Report(Text{InnRig::Pair() + kThreat}, [&](const auto& response) {
      outcomes.push_back(ReasonOf(response.status()));
    });
  }
  rig.Restart();
  EXPECT_THAT(outcomes, testing::UnorderedElementsAre("OK", "NOT_SERVING"));
  EXPECT_EQ(rig.Relationship().turn_count(), 1);
}

TEST(Relationship, AreListedInPagesForOnePlayerAndOutlastTheirNpc) {
  InnRig rig;
  for (const char* npc : {"i:host", "i:cook", "i:groom"})
    ASSERT_OK(rig.Interact(kThreat, "ann", npc));
  ASSERT_OK(rig.Interact(kThreat, "anna", "i:lodger"));
  ASSERT_OK(rig.Remove("i:groom"));
  Ids listed;
  std::string token;
  do {
    const auto page = rig.Await(rig.shard().relationships(), &RelationshipHandler::List,
                                "player_id: 'ann' page_size: 2 page_token: '" + token + "'")
                          .value();
    EXPECT_LE(page.relationships_size(), 2);
    for (const auto& each : page.relationships())
      listed.push_back(each.npc_id() + " " + each.demeanour());
    token = page.next_page_token();
  } while (!token.empty());
  EXPECT_EQ(listed,
            (Ids{"i:cook tense, guarded", "i:groom tense, guarded", "i:host tense, guarded"}));
  ASSERT_OK(rig.Spawn("id: 'i:groom'"));
  EXPECT_EQ(Scales(rig.Relationship("ann", "i:groom")), "0 45 0");
}

TEST(Relationship, RefusesABadTurnAndNamesTheCause) {
  InnRig rig;
  const auto error = [&](const auto&... request) {
    return rig.Interact(request...).status().ToString();
  };
  EXPECT_THAT(error(""), HasSubstr("interaction_id is required, unless amounts or text is given"));
  EXPECT_THAT(error("interaction_id: 'i:gfit'"),
              HasSubstr(R"(is no interaction (did you mean "i:gift"?))"));
  EXPECT_THAT(error("amounts { fear: 2147483647 }"),
              HasSubstr("amounts.fear must be from -1000 to 1000"));
  EXPECT_THAT(error("text: '" + std::string(1001, 'a') + "'"), HasSubstr("at most 1,000 bytes"));
  EXPECT_THAT(error(kThreat, ""), HasSubstr("player_id is required"));
  EXPECT_THAT(error(kThreat, "ann", "i:hots"), HasSubstr(R"(did you mean "i:host")"));
  EXPECT_EQ(rig.Relationship().turn_count(), 0);
}

}  // namespace
}  // namespace belfry::test
