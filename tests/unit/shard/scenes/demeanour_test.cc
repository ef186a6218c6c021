#include "support/eventually.h"
#include "support/stand_in_model.h"
#include "unit/shard/support/inn_rig.h"

namespace belfry::test {
namespace {

constexpr char kRules[] = R"(,
  {"kind": "demeanour", "id": "i:glad", "words": "glad", "last_interactions": ["i:gift"]},
  {"kind": "demeanour", "id": "i:fumbling", "words": "fumbling", "fear": [45, 50], "modes": ["work"]},
  {"kind": "demeanour", "id": "i:rowdy", "words": "rowdy", "npcs": ["i:mob"]},
  {"kind": "crowd", "id": "i:mob", "count": 2, "routines": ["i:idling"]})";

TEST(Demeanour, TheBuiltInRulesTellTheScalesApart) {
  InnRig rig;
  for (const auto& [amounts, words] : {std::pair{"trust: 10 fear: 90", "terrified, compliant"},
                                       {"trust: 90 intimacy: 90", "warm, devoted"},
                                       {"trust: 90 fear: 90", "awed, anxious"},
                                       {"intimacy: 90", "wounded, distant"},
                                       {"fear: 15", "wary"},
                                       {"fear: 14", "reserved"}}) {
    const auto turn = rig.Interact(absl::StrCat("amounts {", amounts, "}"), amounts, "i:cook");
    EXPECT_EQ(turn.value().relationship().demeanour(), words);
  }
  EXPECT_EQ(rig.Npc("i:cook").demeanour(), "busy");
}

TEST(Demeanour, ThePublicOneFollowsWhatTheNpcDoes) {
  InnRig rig;
  EXPECT_EQ(rig.Npc("i:runner").demeanour(), "at ease");
  rig.RunTo("11:41");
  EXPECT_EQ(rig.Npc("i:runner").demeanour(), "brisk");
  const v1::Talk talk = rig.Talk("i:runner").value();
  EXPECT_EQ(rig.Npc("i:runner").demeanour(), "attentive");
  rig.RunTo("11:55");
  rig.End(talk.token());
  EXPECT_EQ(rig.Npc("i:runner").demeanour(), "flustered");
  ASSERT_OK(rig.Raid("area { everything {} } duration_ms: 60000"));
  EXPECT_EQ(rig.Npc("i:runner").demeanour(), "alarmed");
}

TEST(Demeanour, ContentComesBeforeTheBuiltInRules) {
  InnRig rig(Inn(kRules));
  EXPECT_EQ(rig.Npc("i:mob_2").demeanour(), "rowdy");
  EXPECT_EQ(rig.Npc("i:groom").demeanour(), "at ease");
  EXPECT_EQ(rig.Relationship("ann", "i:mob_2").demeanour(), "reserved");
  ASSERT_OK(rig.Interact("interaction_id: 'i:threaten'"));
  EXPECT_EQ(rig.Relationship().demeanour(), "fumbling");
  rig.RunTo("22:59:45");
  EXPECT_EQ(rig.Relationship().demeanour(), "tense, guarded");
  rig.RunTo("23:00");
  EXPECT_EQ(rig.Relationship().demeanour(), "asleep");
}

TEST(Demeanour, ATurnColoursItAcrossARestartUntilItFades) {
  InnRig rig(Inn(kRules, R"(, "mood_hours": 1)"));
  ASSERT_OK(rig.Interact("interaction_id: 'i:gift'"));
  rig.Restart();
  for (const auto& [time, words] :
       {std::pair{"12:00", "glad"}, {"12:00:00.001", "friendly"}, {"09:59", "friendly"}}) {
    rig.SetTime(time);
    EXPECT_EQ(rig.Relationship().demeanour(), words) << time;
  }
}

class DemeanourByModel : public testing::Test {
 protected:
  DemeanourByModel() {
    rig.options.model = {.url = model.url(), .timeout = 1h, .parallel = 1, .initial_backoff = 1ms};
    rig.Reopen();
  }

  // Waits until nothing is left to ask or save.
  v1::ModelStatus Settled() {
    EXPECT_TRUE(Eventually([&] {
      rig.Settle();
      return rig.shard().GetStatus().model().waiting_count() == 0;
    }));
    return rig.shard().GetStatus().model();
  }

  StandInModel model;
  InnRig rig;
};

TEST_F(DemeanourByModel, TheRulesSpeakAtOnceAndTheModelsWordsAreThenSavedAndStreamed) {
  const SceneClient& follower = rig.Follow(Text{"viewpoint { player_id: 'ann' position {} }"});
  const EventClient& reader = rig.Read(Text{"filter { kinds: EVENT_KIND_DEMEANOUR_SET }"});
  const auto turn = rig.Interact("interaction_id: 'i:threaten' text: 'Pay\\nup.'");
  EXPECT_EQ(turn.value().relationship().demeanour(), "tense, guarded");
  ASSERT_TRUE(model.IsAsked(1));
  EXPECT_EQ(model.requests()[0].prompt(),
            "character name=\"Host\" state=at_place mode=work at=bar\n"
            "before trust=40 fear=0 intimacy=5\n"
            "turn number=1 interaction=i:threaten player_text=\"Pay\\nup.\"\n"
            "after trust=10 fear=45 intimacy=5");
  EXPECT_EQ(rig.SceneAt("").members(0).relationship().demeanour(), "tense, guarded");

  model.Give(StandInModel::Says("Trembling, defiant"));
  EXPECT_EQ(Settled().used_count(), 1);
  rig.Pass(50ms);
  EXPECT_EQ(follower.scene.members(0).relationship().demeanour(), "trembling, defiant");
  EXPECT_EQ(reader.events.at(0).relationship().demeanour(), "trembling, defiant");

  rig.options.model.reset();
  rig.Reopen();
  EXPECT_EQ(rig.Relationship().demeanour(), "trembling, defiant");
  EXPECT_TRUE(rig.Relationship().from_model());
  rig.SetTime("d2 11:00");
  EXPECT_EQ(rig.Relationship().demeanour(), "tense, guarded");
  EXPECT_FALSE(rig.Relationship().from_model());
}

TEST_F(DemeanourByModel, TheRulesStandInForABadAnswerAndReplaceTheLastGoodOne) {
  model.Give(StandInModel::Says("smitten"));
  model.Give(StandInModel::Says("As a language model, I think that he is scared."));
  ASSERT_OK(rig.Interact("interaction_id: 'i:gift'"));
  EXPECT_EQ(Settled().used_count(), 1);
  ASSERT_OK(rig.Interact("interaction_id: 'i:threaten'"));
  EXPECT_EQ(Settled().rejected_count(), 1);
  EXPECT_EQ(rig.Relationship().demeanour(), "tense, guarded");
}

TEST_F(DemeanourByModel, IsNotAskedAboutAnNpcThatIsAsleep) {
  rig.SetTime("23:30");
  ASSERT_OK(rig.Interact("interaction_id: 'i:gift'"));
  EXPECT_EQ(rig.shard().GetStatus().model().waiting_count(), 0);
  EXPECT_EQ(rig.Relationship().demeanour(), "asleep");
}

TEST_F(DemeanourByModel, AnAnswerThatComesDuringTheNextTurnsCommitIsDropped) {
  ASSERT_OK(rig.Interact("interaction_id: 'i:gift'"));
  rig.shard().relationships().Report(Text{InnRig::Pair() + "interaction_id: 'i:threaten'"},
                                     [](const auto&) {});
  // The worker asks one at a time, so by its second request it has handed on the first answer.
  rig.shard().relationships().generator()->Request(rig.Everyone()[0], {}, {"cy", "i:cook"});
  model.Give(StandInModel::Says("smitten"));
  ASSERT_TRUE(model.IsAsked(2));
  rig.Settle();
  EXPECT_EQ(rig.shard().GetStatus().model().dropped_count(), 1);
  EXPECT_EQ(rig.Relationship().demeanour(), "tense, guarded");
}

TEST_F(DemeanourByModel, ARetryIsNotAskedAgainAndALateAnswerDoesNotUndoAnErasure) {
  for (int i = 0; i < 2; ++i) ASSERT_OK(rig.Interact("interaction_id: 'i:gift' request_id: 'r'"));
  ASSERT_TRUE(model.IsAsked(1));
  ASSERT_OK(rig.Erase("ann"));
  model.Give(StandInModel::Says("smitten"));
  EXPECT_EQ(Settled().dropped_count(), 1);
  EXPECT_EQ(model.requests().size(), 1);
  EXPECT_EQ(rig.Relationship().turn_count(), 0);
}

}  // namespace
}  // namespace belfry::test
