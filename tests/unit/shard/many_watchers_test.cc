// What only a crowd shows: rounds that take several turns of the loop, and changes to many at once.

#include <malloc.h>

#include <cmath>

#include "support/seeded_random.h"
#include "unit/shard/support/rig.h"

namespace belfry::test {
namespace {

// They come and go through the inn's door all afternoon, and rain sends them all there.
std::string CrowdedHamlet() {
  return Hamlet(R"(,
    {"kind": "crowd", "id": "h:folk", "count": 120, "routines": ["h:errands", "h:ann_day"],
     "homes": ["home", "gate", "inn"], "spread_minutes": 90},
    {"kind": "routine", "id": "h:errands", "entries": [
      {"at": "11:00", "plans": [{"mode": "visit", "place": {"marker": "pen", "radius_mm": 9000}}]},
      {"at": "11:50", "plans": [{"mode": "visit", "place": "inn", "when": {"flags": ["rain"]}},
                                {"mode": "visit", "place": {"marker": "square", "radius_mm": 20000}}]},
      {"at": "12:30", "plans": [{"mode": "sit", "place": "inn"}, {"mode": "home"}]},
      {"at": "13:10", "plans": [{"mode": "visit", "place": {"marker": "corner", "radius_mm": 5000}}]}]})");
}

class AreaWatcher {
 public:
  AreaWatcher(Rig& rig, SeededRandom& rng) {
    Choose(rng);
    v1::WatchRequest request;
    *request.mutable_area() = area_;
    viewer_ = &rig.Watch(request);
  }

  WatchClient& viewer() const { return *viewer_; }

  void Move(Rig& rig, SeededRandom& rng) {
    Choose(rng);
    v1::MoveWatchRequest request;
    request.set_watch_id(viewer_->messages.front().watch_id());
    request.set_sequence(++sequence_);
    *request.mutable_area() = area_;
    ASSERT_OK(rig.shard().MoveWatch(request));
  }

  void ExpectTrueView(const std::vector<v1::Npc>& everyone) const {
    std::map<std::string, v1::Activity> seen;
    for (const auto& [handle, npc] : viewer_->npcs) seen[npc.id()] = npc.activity();
    for (const v1::Npc& npc : everyone) {
      const v1::Activity& real = npc.activity();
      const auto told = seen.extract(npc.id());
      ASSERT_TRUE(told ? Covers(real.position(), 2000) : !Covers(real.position(), 0)) << npc.id();
      if (!told) continue;
      if (real.has_walk()) {
        *told.mapped().mutable_position() = real.position();
        told.mapped().set_facing_deg(real.facing_deg());
      }
      ASSERT_EQ(told.mapped().SerializeAsString(), real.SerializeAsString()) << npc.id();
    }
    ASSERT_TRUE(seen.empty()) << seen.begin()->first << " has been removed";
  }

 private:
  // Many have an edge right along a street.
  void Choose(SeededRandom& rng) {
    const bool indoors = rng.OneIn(6);
    v1::Point at;
    at.set_x_mm(indoors ? 0 : rng.Uniform<int32_t>(-1, 12) * 10'000);
    at.set_y_mm(indoors ? 0 : rng.Uniform<int32_t>(-3, 9) * 10'000);
    at.set_space(indoors ? "inn" : "");
    const int32_t size = rng.Pick({1, 8000, 10'000, 18'000, 30'000, 70'000});
    if (rng.OneIn(2)) {
      *area_.mutable_circle()->mutable_center() = at;
      area_.mutable_circle()->set_radius_mm(size);
      return;
    }
    *area_.mutable_box()->mutable_min() = at;
    at.set_x_mm(at.x_mm() + size);
    at.set_y_mm(at.y_mm() + size);
    *area_.mutable_box()->mutable_max() = at;
  }

  bool Covers(const v1::Point& at, int32_t margin) const {
    if (area_.has_circle()) {
      const v1::Point& center = area_.circle().center();
      return at.space() == center.space() &&
             std::hypot(at.x_mm() - center.x_mm(), at.y_mm() - center.y_mm()) <=
                 area_.circle().radius_mm() + margin;
    }
    const v1::Point& min = area_.box().min();
    const v1::Point& max = area_.box().max();
    return at.space() == min.space() && at.x_mm() >= min.x_mm() - margin &&
           at.x_mm() <= max.x_mm() + margin && at.y_mm() >= min.y_mm() - margin &&
           at.y_mm() <= max.y_mm() + margin;
  }

  v1::Area area_;
  WatchClient* viewer_;
  uint64_t sequence_ = 0;
};

void MakeRandomChange(Rig& rig, SeededRandom& rng) {
  const std::string id = absl::StrCat("h:folk_", rng.Uniform(1, 120));
  switch (rng.Uniform(0, 60)) {
    case 0:
      ASSERT_OK(rig.SetFlag("rain", rng.OneIn(2)));
      break;
    case 1:
      ASSERT_OK(rig.SetClock(
          Text{absl::StrCat("step: STEP_JUMP time_ms: ", rng.Uniform(Ms("11:00"), Ms("13:30")))}));
      break;
    case 2:
    case 3:
      if (!rig.Remove(id).ok()) break;
      ASSERT_OK(rig.Spawn(absl::StrCat("id: 'h:new", rng.Seed(), "' routine: 'h:ann_day'")));
      break;
    case 4:
    case 5:
    case 6:
      rig.Talk(id).IgnoreError();
      break;
    default:
      break;
  }
}

TEST(ManyWatchers, EachSeesExactlyItsAreaAfterEveryFlush) {
  for (uint64_t seed = 0; seed < 3; ++seed) {
    SeededRandom rng(seed);
    Rig rig(CrowdedHamlet());
    ASSERT_OK(rig.SetClock(Text{"rate: 400"}));
    std::vector<AreaWatcher> area_watchers;
    while (area_watchers.size() < 50) area_watchers.emplace_back(rig, rng);
    for (int step = 0; step < 400; ++step) {
      SCOPED_TRACE(absl::StrCat("seed ", seed, ", step ", step));
      AreaWatcher& some = area_watchers[rng.Uniform(0, 49)];
      some.viewer().reading = !rng.OneIn(4);
      rig.Settle();
      if (rng.OneIn(2)) some.Move(rig, rng);
      MakeRandomChange(rig, rng);
      rig.Pass(engine::kFlushPeriod);
      const std::vector<v1::Npc> everyone = rig.Everyone();
      for (const AreaWatcher& area_watcher : area_watchers) {
        if (!area_watcher.viewer().reading) continue;
        ASSERT_NO_FATAL_FAILURE(area_watcher.ExpectTrueView(everyone));
      }
    }
  }
}

TEST(ManyWatchers, ARoundLetsCallsInBetweenAndSendsEachOneMessage) {
  Rig rig(Hamlet());
  std::vector<const WatchClient*> viewers;
  while (viewers.size() < 200)
    viewers.push_back(&rig.Watch(Text{"area { npcs { ids: 'h:guard' } }"}));
  const auto told = [&] {
    return std::ranges::count_if(viewers, [](const WatchClient* viewer) {
      return viewer->npcs.begin()->second.activity().state() == v1::NPC_STATE_TALKING;
    });
  };
  const size_t before = viewers.back()->messages.size();
  ASSERT_OK(rig.Talk("h:guard"));
  rig.shard().Tick();
  EXPECT_GT(told(), 0);
  EXPECT_LT(told(), 100) << "the rest waits its turn on the loop";
  rig.Settle();
  EXPECT_EQ(told(), 200);
  EXPECT_EQ(viewers.back()->messages.size(), before + 1);
}

TEST(ManyWatchers, AWalkerWhoWillPassByDoesNotPutOffNewsOfTheClock) {
  Rig rig(Hamlet(Drinkers(30)));  // So many that one change is not distributed as a bulk change.
  rig.RunTo("11:34");
  WatchClient& viewer =
      rig.Watch(Text{"area { circle { center { x_mm: 60000 } radius_mm: 1000 } }"});
  viewer.reading = false;
  ASSERT_OK(rig.SetClock(Text{"paused: false rate: 60"}));
  rig.Pass(engine::kFlushPeriod);
  ASSERT_TRUE(viewer.write_in_flight);
  ASSERT_OK(rig.SetClock(Text{"rate: 61"}));
  rig.Pass(1500ms);
  ASSERT_EQ(Doing(rig.Npc("h:ann")), "walking to square");
  viewer.reading = true;
  rig.Settle();
  rig.Pass(engine::kFlushPeriod);
  EXPECT_EQ(viewer.messages.back().clock().rate(), 61);
}

TEST(ManyWatchers, ThoseWhoNeverReadTakeNoMoreMemoryAsTheDaysPass) {
  Rig rig(CrowdedHamlet());
  rig.options.event_history = 10;
  rig.Reopen();
  SeededRandom rng(1);
  for (int i = 0; i < 100; ++i) AreaWatcher(rig, rng).viewer().reading = false;
  const auto memory_after = [&](int first, int last) {
    for (int day = first; day <= last; ++day) {
      for (const char* time : {"10:50", "11:20", "11:50", "12:20", "12:50", "13:20", "14:40"}) {
        rig.RunTo(absl::StrCat("d", day, " ", time));
      }
    }
    return static_cast<int64_t>(mallinfo2().uordblks);
  };
  const int64_t early = memory_after(2, 4);
  EXPECT_LT(memory_after(5, 24) - early, 100'000);
}

}  // namespace
}  // namespace belfry::test
