#include <gmock/gmock.h>

#include "unit/sim/support/town.h"

namespace belfry::sim {
namespace {

using testing::ElementsAre;

// He patrols from eight, and is to be at home at `until`.
Bakery Watchman(std::string_view wait, std::string_view until = "22:00") {
  const std::string patrol = R"({"mode": "patrol", "places": ["bakery", "square", "tavern"],
                                 "wait_minutes": )" +
                             std::string(wait) + "}";
  return {.entries = {EntryOf("20:00", {patrol}), Entry(until, "sleep", "home")}};
}

TEST(Patrol, GoesRoundItsStopsAndWaitsAtEach) {
  Town town("19:00", Watchman("5"));
  town.Run("21:04");
  EXPECT_THAT(town.TakeLog(), ElementsAre("d1 19:45 walking to bakery", "d1 20:00 at bakery",
                                          "d1 20:05 walking to square", "d1 20:20 at square",
                                          "d1 20:25 walking to tavern", "d1 20:40 at tavern",
                                          "d1 20:45 walking to bakery", "d1 21:00 at bakery"));
  EXPECT_EQ(town.npc().act->mode, Mode::kPatrol);
}

TEST(Patrol, WithNoWaitIsStillAtEachStopForAnInstant) {
  Town town("20:00", Watchman("0"));
  town.Run("20:20");
  EXPECT_THAT(town.TakeLog(),
              ElementsAre("d1 20:00:00.001 walking to square", "d1 20:15:00.001 at square",
                          "d1 20:15:00.001 walking to tavern"));
}

TEST(Patrol, WaitsAtTheLastStopFromWhichItIsOnTimeForItsNextEntry) {
  Town town("20:21", Watchman("5", "20:54"));
  town.Run("22:00");
  EXPECT_THAT(town.TakeLog(), ElementsAre("d1 20:39 walking to home", "d1 20:54 at home"));

  Town longer("20:21", Watchman("5", "20:55"));
  longer.Run("22:00");
  EXPECT_THAT(longer.TakeLog(), ElementsAre("d1 20:25 walking to tavern", "d1 20:40 at tavern",
                                            "d1 20:40 walking to home", "d1 20:55 at home"));
}

TEST(Patrol, IsPutByAJumpAtTheStopInForce) {
  EXPECT_EQ(Town("21:19:59.999", Watchman("5")).Doing(), "at bakery");
  EXPECT_EQ(Town("21:20", Watchman("5")).Doing(), "at square");
}

TEST(Patrol, SkipsTheStopsThatATalkMadeItMissAndHurries) {
  Town town("20:01", Watchman("5"));
  town.Talk();
  town.Run("20:35");
  town.EndTalk();
  EXPECT_EQ(town.Doing(), "hurrying to tavern");
}

TEST(Patrol, LeavesOutAClosedStopAndFailsIfAllAreClosed) {
  constexpr char kClosed[] = R"("when": {"flags": ["rain"]})";
  Bakery watchman = Watchman("5");
  watchman.marker_fields["square"] = kClosed;
  EXPECT_EQ(Town("20:20", watchman).Doing(), "at tavern");
  EXPECT_EQ(Town("20:40", watchman).Doing(), "at bakery");
  watchman.marker_fields["bakery"] = kClosed;
  EXPECT_EQ(Town("20:40", watchman).Doing(), "at tavern");
  watchman.marker_fields["tavern"] = kClosed;
  EXPECT_EQ(Town("20:40", watchman).Doing(), "at home");
}

TEST(Patrol, SpendsARoundThatTakesNoTimeAtItsFirstStop) {
  Bakery watchman = Watchman("0");
  watchman.world_fields = R"("travel_hours": 0)";
  Town town("19:00", watchman);
  town.Run("23:00");
  EXPECT_THAT(town.TakeLog(), ElementsAre("d1 20:00 at bakery", "d1 22:00 at home"));
}

TEST(Patrol, UnderAnOrderGoesOnForEverAndOverARestart) {
  Town town("07:00", Watchman("5"));
  town.Give(
      {.plans =
           town.world().routines[0].entries[0].plans.ToVector()});  // From 07:15, an hour a round.
  town.Run("d3 23:30");
  town.Restart();
  town.TakeLog();
  town.Run("d3 23:45");
  EXPECT_THAT(town.TakeLog(), ElementsAre("d3 23:35 at square", "d3 23:40 walking to tavern"));
}

}  // namespace
}  // namespace belfry::sim
