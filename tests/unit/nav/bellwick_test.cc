#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "nav/router.h"
#include "unit/content/small_town.h"

namespace belfry::content {
namespace {

using namespace std::chrono_literals;
using testing::IsEmpty;

// How far from its marker a spot of `place` can be.
double Spread(const Place& place) {
  return std::hypot(place.offset.x, place.offset.y) + place.radius;
}

// A walk from one entry to the next that starts later.
struct Walk {
  std::string npc;
  GameDuration previous_start;
  GameDuration start;
  GameDuration longest;  // Whichever of their plans are taken.
};

class Bellwick : public testing::Test {
 protected:
  bool MayFail(const Plan& plan) const {
    const std::optional<MarkerIndex> marker = plan.places.front().marker;
    return !plan.when.empty() || (marker && !town.markers[*marker].when.empty());
  }

  // Everywhere that `entry` may send an NPC. Only the first stop of a patrol has a time to keep.
  std::vector<Place> PlacesOf(const Entry& entry, bool first_stops) const {
    std::vector<Place> places;
    for (const Plan& plan : entry.plans) {
      if (plan.act->mode == Mode::kFollow) continue;  // It has no place of its own.
      const bool only_first = first_stops && plan.act->mode == Mode::kPatrol;
      places.insert(places.end(), plan.places.begin(),
                    only_first ? plan.places.begin() + 1 : plan.places.end());
    }
    if (MayFail(entry.plans[entry.plans.size() - 1])) places.emplace_back();
    return places;
  }

  double RouteLength(MarkerIndex from, MarkerIndex to) const {
    const auto way = router.Find({town.markers[from].at, from}, {to, town.markers[to].at});
    return static_cast<double>(way ? way->length : std::numeric_limits<int32_t>::max());
  }

  GameDuration LongestWalk(const Character& npc, const Entry& from, const Entry& to) const {
    const MarkerIndex home = npc.home.value_or(town.routines[npc.routine].home.value_or(0));
    double mm = 0;
    for (const Place& a : PlacesOf(from, /*first_stops=*/false)) {
      for (const Place& b : PlacesOf(to, /*first_stops=*/true)) {
        const double route = RouteLength(a.marker.value_or(home), b.marker.value_or(home));
        mm = std::max(mm, Spread(a) + route + Spread(b));
      }
    }
    const auto speed = static_cast<double>(npc.traits->walk_mm_per_minute.value_or(1));
    return base::FromHours(mm / speed / 60);
  }

  void AddWalks(const Character& npc, RoutineIndex routine, std::vector<Walk>& walks) const {
    const std::vector<Entry>& entries = town.routines[routine].entries;
    for (const Entry& from : entries) {
      const auto later = std::ranges::upper_bound(entries, from.start, {}, &Entry::start);
      const GameDuration next = (later == entries.end() ? entries.front() : *later).start;
      const GameDuration previous = from.start - (next > from.start ? 0 : 1) * base::kDay;
      for (const Entry& to : std::ranges::equal_range(entries, next, {}, &Entry::start)) {
        walks.push_back({npc.id, previous, next, LongestWalk(npc, from, to)});
      }
    }
  }

  const LoadResult result = LoadWorld(BELFRY_SOURCE_DIR "/worlds/bellwick");
  const World town = Loaded(result);
  mutable nav::Router router{result.world};
};

TEST_F(Bellwick, LoadsWithoutAWarning) { EXPECT_THAT(Warnings(result), IsEmpty()); }

TEST_F(Bellwick, HasItsVillagersAroundItsSquare) {
  EXPECT_EQ(town.id, "bellwick:town");
  EXPECT_EQ(town.npcs.size(), 34);
  EXPECT_EQ(MarkerOf(town, "square").at, Point());
}

TEST_F(Bellwick, HasAWayFromEveryMarkerToEveryOther) {
  for (const Marker& marker : town.markers) {
    EXPECT_EQ(marker.region, town.markers.front().region) << marker.id;
  }
}

TEST_F(Bellwick, StartsWithMartaServingInHerBakeryUntilEleven) {
  const Character& marta = *std::ranges::find(town.npcs, "bellwick:marta", &Character::id);
  const std::vector<Entry>& entries = town.routines[marta.routine].entries;
  const auto next = std::ranges::upper_bound(entries, GameDuration(6h), {}, &Entry::start);
  const Plan& plan = std::prev(next)->plans.front();
  EXPECT_EQ(plan.places.front().marker, town.FindMarker("bakery"));
  EXPECT_EQ(plan.act->talk, TalkPolicy::kServe);
  EXPECT_GE(next->start, 11h);
}

TEST_F(Bellwick, LeavesEveryoneTimeForEveryWalk) {
  std::vector<Walk> walks;
  for (const Character& npc : town.npcs) {
    AddWalks(npc, npc.routine, walks);
    for (const Variant& variant : npc.traits->variants) {
      AddWalks(npc, variant.routine, walks);
    }
  }
  for (const Walk& walk : walks) {
    EXPECT_GT(walk.start - walk.longest, walk.previous_start + 5min)
        << walk.npc << " at " << base::FormatTime(GameTime(walk.start));
  }
}

TEST_F(Bellwick, HasSomeoneArriveEveryFewMinutesOfTheDay) {
  std::vector<Walk> walks;
  for (const Character& npc : town.npcs) AddWalks(npc, npc.routine, walks);
  for (GameDuration now = 6h; now < 20h; now += 1min) {
    const auto soon = [&](const Walk& walk) {
      return walk.start >= now && walk.start < now + 10min;
    };
    EXPECT_TRUE(std::ranges::any_of(walks, soon)) << base::FormatTime(GameTime(now));
  }
}

}  // namespace
}  // namespace belfry::content
