#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "small_town.h"

namespace belfry::content {
namespace {

using namespace std::chrono_literals;

// A walk between two markers, offsets and scatter aside.
struct Walk {
  GameDuration previous_start;
  GameDuration set_off;
};

class Bellwick : public testing::Test {
 protected:
  std::vector<Walk> WalksOf(NpcIndex npc) const {
    const auto place = [&](const Entry& entry) {
      return town.markers[entry.plan.marker.value_or(town.npcs[npc].home)].at;
    };
    const auto speed = static_cast<double>(town.TraitsOf(npc).walk_mm_per_minute.value_or(1));
    const std::vector<Entry>& entries = town.routines[town.npcs[npc].routine].entries;
    std::vector<Walk> walks;
    Entry previous = entries.back();
    previous.start -= kDay;
    for (const Entry& entry : entries) {
      const Point from = place(previous);
      const Point to = place(entry);
      const GameDuration time = FromHours(std::hypot(to.x - from.x, to.y - from.y) / speed / 60);
      if (from != to) walks.push_back({previous.start, entry.start - time});
      previous = entry;
    }
    return walks;
  }

  const World town = Loaded(LoadWorld(BELFRY_SOURCE_DIR "/worlds/bellwick"));
};

TEST_F(Bellwick, HasThirtyVillagersAroundItsSquare) {
  EXPECT_EQ(town.id, "bellwick:town");
  EXPECT_EQ(town.npcs.size(), 30);
  EXPECT_EQ(town.markers.at(town.FindMarker("square").value_or(-1)).at, Point());
}

TEST_F(Bellwick, StartsWithMartaServingInHerBakeryUntilEleven) {
  const Character& marta = town.npcs.at(town.FindNpc("bellwick:marta").value_or(-1));
  const std::vector<Entry>& entries = town.routines[marta.routine].entries;
  const auto next = std::ranges::upper_bound(entries, GameDuration(6h), {}, &Entry::start);
  EXPECT_EQ(std::prev(next)->plan.marker, town.FindMarker("bakery"));
  EXPECT_EQ(std::prev(next)->plan.talk, TalkPolicy::kServe);
  EXPECT_GE(next->start, 11h);
}

TEST_F(Bellwick, LeavesEveryoneTimeForEveryWalk) {
  for (NpcIndex npc = 0; npc < town.npcs.size(); ++npc) {
    for (const Walk& walk : WalksOf(npc)) {
      EXPECT_GT(walk.set_off, walk.previous_start + 5min) << town.npcs[npc].id;
    }
  }
}

TEST_F(Bellwick, HasSomeoneSetOffEveryFewMinutesOfTheDay) {
  std::vector<GameDuration> set_offs;
  for (NpcIndex npc = 0; npc < town.npcs.size(); ++npc) {
    for (const Walk& walk : WalksOf(npc)) set_offs.push_back(walk.set_off);
  }
  for (GameDuration now = 6h; now < 20h; now += 1min) {
    const auto soon = [&](GameDuration time) { return time >= now && time < now + 7min; };
    EXPECT_TRUE(std::ranges::any_of(set_offs, soon)) << FormatTime(GameTime(now));
  }
}

}  // namespace
}  // namespace belfry::content
