#include <cmath>
#include <random>
#include <span>

#include "unit/shard/support/rig.h"

namespace belfry::test {
namespace {

using testing::ElementsAre;

const Text kEverything{"area { everything {} }"};

std::string Circle(int x_mm, int y_mm, int radius_mm) {
  return absl::StrCat("area { circle { center { x_mm: ", x_mm, " y_mm: ", y_mm,
                      " } radius_mm: ", radius_mm, " } }");
}

void MoveArea(Rig& rig, const WatchClient& viewer, int sequence, const std::string& area) {
  const Text request{absl::StrCat("watch_id: '", viewer.messages.front().watch_id(),
                                  "' sequence: ", sequence, " ", area)};
  EXPECT_TRUE(rig.shard().MoveWatch(request).ok());
  rig.Pass(50ms);
}

TEST(Watch, BeginsWithTheClockAndASnapshotOfItsAreaAndSpace) {
  Rig rig;
  const WatchClient& viewer = rig.Watch(Text{Circle(90'000, 0, 1000)});
  ASSERT_EQ(viewer.messages.size(), 1);
  EXPECT_TRUE(viewer.messages[0].synced());
  EXPECT_EQ(viewer.messages[0].clock().rate(), 60);
  EXPECT_THAT(viewer.Ids(), ElementsAre("v:miller"));
  EXPECT_THAT(rig.Watch(Text{"area { box { min { space: 'hill' } "
                             "max { x_mm: 90000 space: 'hill' } } }"})
                  .Ids(),
              ElementsAre("v:hermit"));
  const WatchClient& cellar =
      rig.Watch(Text{"area { circle { center { space: 'cellar' } radius_mm: 999999 } }"});
  EXPECT_TRUE(cellar.messages.at(0).synced());
  EXPECT_TRUE(cellar.npcs.empty());
}

TEST(Watch, AWalkCostsTwoDeltasAndIdlenessOnlyHeartbeats) {
  Rig rig;
  const WatchClient& viewer = rig.Watch(kEverything);
  rig.Pass(74s);
  std::vector<v1::NpcState> changes;
  int heartbeats = 0;
  for (const v1::WatchResponse& message : std::span(viewer.messages).subspan(1)) {
    for (const auto& changed : message.changed()) changes.push_back(changed.activity().state());
    heartbeats += message.has_clock() ? 1 : 0;
    EXPECT_TRUE(message.has_clock() || message.changed_size() > 0);
  }
  EXPECT_THAT(changes, ElementsAre(v1::NPC_STATE_WALKING, v1::NPC_STATE_AT_PLACE));
  EXPECT_EQ(heartbeats, 4);
}

TEST(Watch, AWalkerEntersAtTheEdgeAndLeavesTwoMetresBeyondIt) {
  Rig rig;
  const WatchClient& viewer = rig.Watch(Text{Circle(135'000, 0, 15'000)});
  const auto in_view_at = [&](const char* time) {
    rig.SetTime(time);
    return !viewer.npcs.empty();
  };
  EXPECT_FALSE(in_view_at("11:49:59"));
  EXPECT_TRUE(in_view_at("11:50"));
  EXPECT_TRUE(in_view_at("11:55:20"));
  EXPECT_FALSE(in_view_at("11:55:21"));
}

TEST(Watch, AReconnectingClientKeepsThoseItHeldInTheMargin) {
  Rig rig;
  const std::string area = Circle(0, 0, 89'000) + " held_npc_ids: ['v:gone', 'v:hermit'";
  EXPECT_THAT(rig.Watch(Text{area + "]"}).Ids(), ElementsAre("v:grocer"));
  EXPECT_THAT(rig.Watch(Text{area + ", 'v:miller']"}).Ids(), ElementsAre("v:grocer", "v:miller"));
}

TEST(Watch, MovesAndIgnoresAMoveThatWasOvertaken) {
  Rig rig;
  const WatchClient& viewer = rig.Watch(Text{Circle(90'000, 0, 1000)});
  MoveArea(rig, viewer, 2, Circle(0, 50'000, 1000));
  EXPECT_THAT(viewer.Ids(), ElementsAre("v:grocer"));
  EXPECT_TRUE(viewer.messages.back().synced());
  EXPECT_EQ(viewer.messages.back().area_sequence(), 2);
  MoveArea(rig, viewer, 1, kEverything.text);
  EXPECT_THAT(viewer.Ids(), ElementsAre("v:grocer"));
}

TEST(Watch, AJumpIsMarkedAndSendsOnlyThoseItMoved) {
  Rig rig;
  const WatchClient& viewer = rig.Watch(kEverything);
  rig.SetTime("15:00");
  ASSERT_EQ(viewer.messages.size(), 2);
  EXPECT_TRUE(viewer.messages[1].jumped());
  ASSERT_EQ(viewer.messages[1].changed_size(), 1);
  EXPECT_EQ(viewer.messages[1].changed(0).activity().place(), "well");
}

TEST(Watch, SendsWalkersPositionsAtTheRateAskedFor) {
  Rig rig;
  rig.Pass(46s);
  const WatchClient& viewer = rig.Watch(Text{"area { everything {} } positions_hz: 4"});
  rig.Pass(10s);
  EXPECT_NEAR(viewer.messages.size(), 41, 1);
  for (const v1::WatchResponse& message : std::span(viewer.messages).subspan(1)) {
    ASSERT_EQ(message.moved_size(), 1);
    EXPECT_EQ(message.moved(0).position().x_mm(),
              90'000 + (message.clock().time_ms() - Ms("11:45")) / 10);
  }
}

TEST(Watch, ALargeSnapshotComesInChunksAndIsSyncedOnlyByTheLast) {
  for (const std::string& crowd : {Millers(2500), Millers(400, 16'000)}) {
    Rig rig(Village("", crowd));
    const WatchClient& viewer = rig.Watch(kEverything);
    EXPECT_GE(viewer.messages.size(), 3);
    EXPECT_EQ(viewer.npcs.size(), rig.Everyone().size());
    for (const v1::WatchResponse& message : viewer.messages) {
      EXPECT_LT(message.ByteSizeLong(), 1 << 20);
      EXPECT_EQ(message.synced(), &message == &viewer.messages.back());
    }
  }
}

TEST(Watch, AReaderThatStallsForDaysIsOwedOneMessageWithTheLatestState) {
  Rig rig;
  WatchClient& viewer = rig.Watch(kEverything);
  viewer.reading = false;
  ASSERT_TRUE(rig.SetClock(Text{"rate: 86400"}).ok());
  rig.Pass(20s);
  rig.SetTime("d50 23:00");
  ASSERT_EQ(viewer.messages.size(), 2);

  viewer.reading = true;
  rig.Pass(1s);
  ASSERT_EQ(viewer.messages.size(), 3);
  EXPECT_TRUE(viewer.messages[2].jumped());
  EXPECT_EQ(viewer.messages[2].changed_size(), 2);
  EXPECT_EQ(viewer.npcs.rbegin()->second.activity().mode(), v1::MODE_SLEEP);
}

TEST(Watch, EndsWithAReasonWhenTheShardStops) {
  Rig rig;
  const WatchClient& viewer = rig.Watch(kEverything);
  rig.Stop();
  EXPECT_EQ(ReasonOf(viewer.end), "NOT_SERVING");
}

// NPCs that criss-cross 400 m every few minutes.
std::string BusyTown(std::mt19937& random) {
  std::string documents;
  for (int i = 0; i < 20; ++i) {
    absl::StrAppend(&documents, R"(, {"kind": "marker", "id": "m)", i, R"(", "at_mm": [)",
                    static_cast<int>(random() % 400'000) - 200'000, ",",
                    static_cast<int>(random() % 400'000) - 200'000, "]}");
  }
  for (int i = 0; i < 40; ++i) {
    absl::StrAppend(&documents, R"(, {"kind": "npc", "id": "b:n)", i, R"(", "routine": "b:r)", i,
                    R"("}, {"kind": "routine", "home": "m0", "id": "b:r)", i, R"(", "entries": [)");
    for (auto minute = random() % 30; minute < 1440; minute += 1 + random() % 60) {
      absl::StrAppend(&documents, R"({"minute": )", minute,
                      R"(, "plans": [{"mode": "work", "place": "m)", random() % 20, R"("}]},)");
    }
    documents += "]}";
  }
  return Village("", documents);
}

struct Observer {
  WatchClient* viewer;
  int x, y, radius;
};

void ExpectTrueView(const Observer& observer, const std::vector<v1::Npc>& everyone) {
  std::map<std::string, v1::Activity> seen;
  for (const auto& [handle, npc] : observer.viewer->npcs) seen[npc.id()] = npc.activity();
  for (const v1::Npc& npc : everyone) {
    const v1::Point& at = npc.activity().position();
    const double distance =
        at.space().empty() ? std::hypot(at.x_mm() - observer.x, at.y_mm() - observer.y) : 1e9;
    if (!seen.contains(npc.id())) {
      EXPECT_GT(distance, observer.radius) << npc.id();
      continue;
    }
    EXPECT_LE(distance, observer.radius + 2000) << npc.id();
    v1::Activity& activity = seen[npc.id()];
    if (activity.has_walk()) *activity.mutable_position() = at;
    EXPECT_EQ(activity.DebugString(), npc.activity().DebugString()) << npc.id();
  }
}

TEST(Watch, EveryViewStaysTrueAndWatchersChangeNothing) {
  for (uint32_t seed = 1; seed <= 4; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
    const auto somewhere = [&](WatchClient* viewer) {
      return Observer{viewer, below(400'000) - 200'000, below(400'000) - 200'000,
                      1 + below(150'000)};
    };
    const std::string town = BusyTown(random);
    Rig watched(town);
    Rig alone(town);
    std::vector<Observer> observers;
    for (int i = 0; i < 8; ++i) {
      Observer& o = observers.emplace_back(somewhere(nullptr));
      o.viewer = &watched.Watch(Text{Circle(o.x, o.y, o.radius)});
      alone.Pass(50ms);
    }

    for (int step = 1; step <= 150 && !testing::Test::HasFailure(); ++step) {
      Observer& mover = observers[below(8)];
      mover = somewhere(mover.viewer);
      mover.viewer->reading = below(3) > 0;
      MoveArea(watched, *mover.viewer, step, Circle(mover.x, mover.y, mover.radius));
      alone.Pass(50ms);

      const std::string npc = absl::StrCat("b:n", below(40));
      const Text skip{absl::StrCat("advance_ms: ", below(10) == 0 ? -below(9'000'000) : 0)};
      const std::chrono::milliseconds time(100 + below(3000));
      for (Rig* rig : {&watched, &alone}) {
        ASSERT_TRUE(rig->Talk(npc).ok());
        ASSERT_TRUE(rig->SetClock(skip).ok());
        rig->Pass(time);
      }
      const std::vector<v1::Npc> everyone = watched.Everyone();
      for (const Observer& observer : observers) {
        if (observer.viewer->reading) ExpectTrueView(observer, everyone);
      }
    }
    EXPECT_EQ(watched.shard().queries().ListNpcs({})->DebugString(),
              alone.shard().queries().ListNpcs({})->DebugString());
  }
}

}  // namespace
}  // namespace belfry::test
