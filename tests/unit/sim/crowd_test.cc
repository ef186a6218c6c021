#include <absl/strings/str_cat.h>
#include <gmock/gmock.h>

#include "sim/reload/reload.h"
#include "unit/sim/support/town.h"

namespace belfry::sim {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::IsEmpty;

Bakery WithFolk(int count, int spread_minutes = 30) {
  return {.others = {
              absl::StrCat(R"({"kind": "crowd", "id": "t:folk", "routines": ["t:day"], "count": )",
                           count, R"(, "spread_minutes": )", spread_minutes, "}")}};
}

TEST(Crowd, HasEachMemberKeepItsRoutineByItsOwnDelay) {
  Town town("10:00", WithFolk(20));
  town.Run("13:00");
  for (int number = 1; number <= 20; ++number) {
    const NpcIndex member = town.Find(absl::StrCat("t:folk_", number));
    const GameDuration delay = town.simulation().roster()[member].delay();
    std::vector<GameTime> times;
    for (const Transition& transition : town.transitions()) {
      if (transition.npc == member) times.push_back(transition.time);
    }
    EXPECT_GT(delay, 0ms);
    EXPECT_THAT(times, ElementsAre(At("11:45") + delay, At("12:00") + delay)) << number;
  }
}

TEST(Crowd, JudgesADelayedEntryByTheDayThatItBelongsTo) {
  Bakery bakery = WithFolk(20, 720);
  bakery.entries = {Entry("06:00", "work", "bakery"), EntryOf("23:59", {PlanAt("visit", "square")},
                                                              R"("when": {"weekdays": ["mon"]})")};
  Town town("d1 00:00", bakery);
  const NpcIndex member = town.Find("t:folk_7");
  const GameDuration delay = town.simulation().roster()[member].delay();
  ASSERT_GT(delay, 1min);
  town.Set(At("d1 23:59") + delay);
  EXPECT_EQ(town.Doing(member), "at square");
  town.Set(At("d2 23:59") + delay);
  EXPECT_EQ(town.Doing(member), "at bakery");
}

TEST(Crowd, GrowsAndShrinksAtItsEndOnAReloadAndMovesNobodyElse) {
  Town town("11:00", WithFolk(9));
  town.Run("12:05");
  const ReloadReport grown = town.Reload(WithFolk(11).Documents());
  EXPECT_THAT(grown.added, ElementsAre("t:folk_10", "t:folk_11"));
  EXPECT_THAT(grown.moved, IsEmpty());
  const ReloadReport shrunk = town.Reload(WithFolk(8).Documents());
  EXPECT_THAT(shrunk.removed, ElementsAre("t:folk_10", "t:folk_11", "t:folk_9"));
  EXPECT_THAT(shrunk.moved, IsEmpty());
}

TEST(Crowd, LetsOneMemberBeRemovedAndBroughtBack) {
  Town town("07:00", WithFolk(12));
  town.Remove(town.Find("t:folk_10"));
  town.Restart();
  EXPECT_FALSE(town.simulation().roster().Find("t:folk_10"));
  EXPECT_EQ(town.simulation().roster().by_id().size(), 12);
  EXPECT_EQ(town.Doing(town.Spawn("t:folk_10")), "at bakery");
  EXPECT_TRUE(std::ranges::is_sorted(town.simulation().roster().by_id(), {}, [&](NpcIndex index) {
    return town.simulation().roster().IdOf(index);
  }));
}

TEST(Crowd, SharesARoutineYetAClosedMarkerIsOpenOnlyToThoseWhoLiveThere) {
  Town town("07:00",
            {.marker_fields = {{"tavern", R"("when": {"flags": ["rain"]})"}},
             .entries = {EntryOf("06:00", {PlanAt("sleep", "tavern"), PlanAt("work", "bakery")})},
             .others = {R"({"kind": "crowd", "id": "t:folk", "routines": ["t:day"], "count": 2,
                            "homes": ["tavern", "square"]})"}});
  EXPECT_EQ(town.Doing(town.Find("t:folk_1")), "at tavern");
  EXPECT_EQ(town.Doing(town.Find("t:folk_2")), "at bakery");
}

}  // namespace
}  // namespace belfry::sim
