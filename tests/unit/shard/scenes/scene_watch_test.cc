#include <array>

#include "support/seeded_random.h"
#include "unit/shard/support/inn_rig.h"

namespace belfry::test {
namespace {

SceneClient& FollowAt(Rig& rig, const std::string& position, const std::string& player = "ann") {
  return rig.Follow(Text{"viewpoint { player_id: '" + player + "' position {" + position + "} }"});
}

absl::Status MoveSceneWatch(Rig& rig, const SceneClient& follower, int sequence,
                            const std::string& position) {
  const v1::MoveSceneWatchRequest request =
      Text{absl::StrCat("watch_id: '", follower.messages.at(0).watch_id(), "' sequence: ", sequence,
                        " position {", position, "}")};
  return rig.shard().MoveSceneWatch(request).status();
}

TEST(SceneWatch, TellsOfAWalkerWhoPassesThroughAndOfNothingElse) {
  InnRig rig;
  rig.RunTo("11:39");
  ASSERT_OK(rig.SetClock(Text{"paused: false"}));
  const SceneClient& follower = FollowAt(rig, "");
  rig.Pass(14s);
  ASSERT_EQ(follower.messages.size(), 3);
  EXPECT_EQ(IdsIn(follower.messages[1].scene()), (Ids{"i:host", "i:runner"}));
  EXPECT_EQ(follower.messages[1].scene().time_ms(), Ms("11:49:12"));
  EXPECT_EQ(IdsIn(follower.messages[2].scene()), Ids{"i:host"});
  EXPECT_EQ(follower.messages[2].scene().time_ms(), Ms("11:50:51"));
}

TEST(SceneWatch, TellsAPlayerOfTheirOwnTurnsAlone) {
  InnRig rig;
  const SceneClient& ann = FollowAt(rig, "");
  const SceneClient& bo = FollowAt(rig, "", "bo");
  ASSERT_OK(rig.Interact("interaction_id: 'i:threaten'"));
  ASSERT_OK(rig.Interact("interaction_id: 'i:threaten'", "bo", "i:cook"));
  rig.Pass(1s);
  EXPECT_EQ(ann.scene.members(0).relationship().demeanour(), "tense, guarded");
  EXPECT_EQ(bo.messages.size(), 1);
  ASSERT_OK(rig.Erase("ann"));
  rig.Pass(50ms);
  EXPECT_EQ(Scales(ann.scene.members(0).relationship()), "40 0 5");
}

TEST(SceneWatch, AnswersEachMoveWithASceneOnlyIfItDiffers) {
  InnRig rig;
  const SceneClient& follower = FollowAt(rig, "");
  ASSERT_OK(MoveSceneWatch(rig, follower, 2, "x_mm: 100"));
  rig.Pass(50ms);
  EXPECT_EQ(follower.messages.back().ShortDebugString(), "sequence: 2");
  ASSERT_OK(MoveSceneWatch(rig, follower, 4, "x_mm: 6000"));
  ASSERT_OK(MoveSceneWatch(rig, follower, 3, "z_mm: 4000"));
  rig.Pass(50ms);
  EXPECT_EQ(follower.messages.back().sequence(), 4);
  EXPECT_EQ(IdsIn(follower.scene), Ids{"i:cook"});
  EXPECT_EQ(ReasonOf(MoveSceneWatch(rig, follower, 5, "x_mm: 600000000")), "INVALID_FIELD");
  rig.shard().EndWatch(follower);
  EXPECT_EQ(ReasonOf(MoveSceneWatch(rig, follower, 6, "")), "UNKNOWN_WATCH");
}

TEST(SceneWatch, HasAHeartbeatAndGivesASlowReaderTheLatest) {
  InnRig rig;
  SceneClient& follower = FollowAt(rig, "");
  follower.reading = false;
  rig.Pass(16s);
  ASSERT_EQ(follower.messages.size(), 2);
  EXPECT_FALSE(follower.messages[1].has_scene());
  for (int i = 0; i < 5; ++i) {
    ASSERT_OK(rig.Interact("amounts { fear: 1 }"));
    rig.Pass(1s);
  }
  follower.reading = true;
  rig.Pass(1s);
  EXPECT_EQ(follower.messages.size(), 3);
  EXPECT_EQ(Scales(follower.scene.members(0).relationship()), "40 5 5");
  rig.Stop();
  EXPECT_EQ(ReasonOf(follower.end), "NOT_SERVING");
}

TEST(SceneWatch, MayEndWhileItsSceneIsBeingRead) {
  InnRig rig;
  SceneClient follower;
  ASSERT_OK(rig.shard().Watch(Text{"viewpoint { player_id: 'ann' position {} }"}, follower));
  rig.shard().Tick();
  rig.shard().EndWatch(follower);
  rig.Settle();
  EXPECT_TRUE(follower.messages.empty());
  EXPECT_EQ(rig.shard().GetStatus().scene_watcher_count(), 0);
}

// The parts of a scene that a watcher is guaranteed updates of.
std::string Gist(v1::Scene scene) {
  for (v1::Scene::Member& member : *scene.mutable_members()) {
    if (member.has_set_off_ms() && member.set_off_ms() <= scene.time_ms())
      member.set_set_off_ms(-1);
    member.mutable_npc()->mutable_activity()->clear_position();
    member.mutable_npc()->mutable_activity()->clear_facing_deg();
  }
  scene.clear_time_ms();
  scene.clear_text();
  return scene.DebugString();
}

// A busy inn, and a game that makes random changes to it.
class BusyInn {
 public:
  explicit BusyInn(uint64_t seed) : rng_(seed) {
    for (std::string& position : positions_) {
      position = AnyPoint();
      scene_clients_.push_back(&FollowAt(rig_, position));
    }
  }

  void Step() {
    const std::string npc = rng_.Pick({"i:host", "i:cook", "i:groom", "i:mob_1", "i:mob_2"});
    const auto who = rng_.Uniform<size_t>(0, std::ssize(positions_) - 1);
    // Any of these may be refused.
    switch (rng_.Uniform(0, 14)) {
      case 0:
        MoveSceneWatch(rig_, *scene_clients_[who], ++sequence_, positions_[who] = AnyPoint())
            .IgnoreError();
        break;
      case 1:
        rig_.Interact("interaction_id: 'i:gift'", "ann", npc).IgnoreError();
        break;
      case 2:
        rig_.SetFlag("rain", rng_.OneIn(2)).IgnoreError();
        break;
      case 3:
        rig_.Talk(npc).IgnoreError();
        break;
      case 4:
        (rng_.OneIn(2) ? rig_.Remove(npc) : rig_.Spawn("id: '" + npc + "'")).IgnoreError();
        break;
      case 5:
        rig_.SetTime(absl::StrCat("d", rng_.Uniform(1, 2), " ", rng_.Uniform(11, 23), ":30"));
        break;
      case 6:
        if (const auto taken = rig_.Take(npc); taken.ok()) token_ = taken->token();
        break;
      case 7:
        rig_.Report(token_, absl::StrCat("sequence: ", ++sequence_, " position {", AnyPoint(), "}"))
            .IgnoreError();
        break;
      case 8:
        rig_.Reload(Content(rng_.Pick({5000, 15000, 40000}))).IgnoreError();
        break;
      default:
        break;
    }
    ASSERT_OK(rig_.SetClock(Text{"paused: false"}));
    rig_.Pass(rng_.Uniform(1, 60) * 50ms);
    ASSERT_OK(rig_.SetClock(Text{"paused: true"}));
    rig_.Pass(300ms);
  }

  void Check() {
    for (size_t i = 0; i < positions_.size(); ++i) {
      ASSERT_EQ(Gist(scene_clients_[i]->scene), Gist(rig_.SceneAt(positions_[i]))) << positions_[i];
      seen += scene_clients_[i]->scene.members_size();
    }
  }

  int seen = 0;

 private:
  static std::string Content(int earshot) {
    return Inn(R"(,
      {"kind": "demeanour", "id": "i:glad", "words": "glad", "last_interactions": ["i:gift"]},
      {"kind": "crowd", "id": "i:mob", "count": 60, "routines": ["i:roaming"], "spread_minutes": 90},
      {"kind": "routine", "id": "i:roaming", "home": "yard", "entries": [{"minute": 0, "plans": [
        {"mode": "patrol", "wait_minutes": 2, "places": [
          {"marker": "west", "radius_mm": 9000}, {"marker": "east", "radius_mm": 9000}, "loft", "yard"]}]}]})",
               absl::StrCat(R"(, "mood_hours": 0.1, "earshot_mm": )", earshot));
  }

  std::string AnyPoint() {
    return absl::StrCat("x_mm: ", rng_.Uniform(-12'000, 15'000),
                        " y_mm: ", rng_.Uniform(-9000, 6000), " z_mm: ", rng_.Pick({0, 0, 3000}));
  }

  SeededRandom rng_;
  InnRig rig_{Content(15000)};
  std::array<std::string, 6> positions_;
  std::vector<const SceneClient*> scene_clients_;
  std::string token_;
  int sequence_ = 0;
};

TEST(SceneWatch, AlwaysAgreesWithASceneThatIsAskedFor) {
  for (uint64_t seed = 1; seed <= 3; ++seed) {
    BusyInn busy_inn(seed);
    for (int step = 0; step < 120; ++step) {
      busy_inn.Step();
      ASSERT_NO_FATAL_FAILURE(busy_inn.Check()) << "seed " << seed << ", step " << step;
    }
    EXPECT_GT(busy_inn.seen, 1000);
  }
}

}  // namespace
}  // namespace belfry::test
