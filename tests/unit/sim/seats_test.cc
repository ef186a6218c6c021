#include <gmock/gmock.h>

#include "unit/sim/support/town.h"

namespace belfry::sim {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::Pair;

constexpr char kOneSeat[] = R"("seats": [{"offset_mm": [1000, 0], "facing_deg": 180}])";
constexpr char kTwoSeats[] = R"("seats": [{"offset_mm": [1000, 0]}, {"offset_mm": [2000, 0]}])";

// At the bakery all day, but for a seat in the tavern, or else the square.
std::vector<std::string> Evening(std::string_view from, std::string_view until) {
  return {EntryOf(from, {PlanAt("sit", "tavern"), PlanAt("visit", "square")}),
          Entry(until, "work", "bakery")};
}

// The baker wants a seat from seven to nine, and the cook for these hours.
Bakery TwoWhoWantASeat(std::string_view from, std::string_view until) {
  return {.marker_fields = {{"tavern", kOneSeat}},
          .entries = Evening("19:00", "21:00"),
          .others = {Resident("t:cook", "t:own"), Routine("t:own", Evening(from, until))}};
}

std::vector<std::pair<std::string, SeatIndex>> Sitters(const Town& town) {
  std::vector<std::pair<std::string, SeatIndex>> sitters;
  const Roster& roster = town.simulation().roster();
  for (const NpcIndex index : roster.by_id()) {
    const std::optional<SeatIndex> seat = town.simulation().seats().NumberOf(index);
    if (seat) sitters.emplace_back(roster.IdOf(index), *seat);
  }
  return sitters;
}

TEST(Seat, IsHeldFromSettingOffForItUntilSettingOffFromIt) {
  Town town("18:00", TwoWhoWantASeat("03:00", "04:00"));
  town.Run("18:45");
  EXPECT_THAT(Sitters(town), ElementsAre(Pair("t:baker", 0)));
  town.Run("20:44:59.999");
  EXPECT_EQ(town.Position(), (Point{1000, 60'000}));
  EXPECT_EQ(town.Faces(), 180);
  town.Run("20:45");
  EXPECT_THAT(Sitters(town), IsEmpty());
}

TEST(Seat, IsThereForAnyoneAtAMarkerWithNone) {
  Bakery bakery = TwoWhoWantASeat("19:00", "21:00");
  bakery.marker_fields.clear();
  const Town town("20:00", bakery);
  EXPECT_EQ(town.Position(), kTavern);
  EXPECT_EQ(town.Position(kCook), kTavern);
}

TEST(Seat, GoesByIdWhileFourOfSixTakeTheNextPlanAndNoneFlaps) {
  Town town("18:00",
            {.marker_fields = {{"tavern", kTwoSeats}}, .entries = Evening("19:00", "21:00")});
  for (const char* id : {"t:eve", "t:dan", "t:cat", "t:bob", "t:abe"}) town.Spawn(id);
  const size_t before = town.transitions().size();
  town.Run("20:30");
  EXPECT_THAT(Sitters(town), ElementsAre(Pair("t:abe", 0), Pair("t:baker", 1)));
  for (const char* id : {"t:bob", "t:cat", "t:dan", "t:eve"}) {
    EXPECT_EQ(town.Doing(town.Find(id)), "at square") << id;
  }
  EXPECT_EQ(town.transitions().size() - before, 12);
}

TEST(Seat, GoesToWhoeverAsksFirstAndIsNotAskedForAgainInThatEntry) {
  Town town("17:00", TwoWhoWantASeat("18:00", "20:00"));
  town.Run("20:00");
  EXPECT_THAT(Sitters(town), IsEmpty());
  town.Toggle("rain");
  town.Talk();
  town.EndTalk();
  EXPECT_EQ(town.Doing(), "at square");
  town.Restart();
  EXPECT_EQ(town.Doing(), "at square");
}

TEST(Seat, ThatIsLeftIsFreeInTheSameMillisecond) {
  Town town("17:00", TwoWhoWantASeat("18:00", "19:00"));
  town.Run("18:45");
  EXPECT_THAT(Sitters(town), ElementsAre(Pair("t:baker", 0)));
}

TEST(Seat, ThatIsLeftAsAnOrderExpiresIsFreeInTheSameMillisecond) {
  Town town("17:00", TwoWhoWantASeat("03:00", "04:00"));
  town.Give(
      {.npc_ids = {"t:cook"}, .plans = {town.PlanTo(Mode::kSit, "tavern")}, .until = At("18:45")});
  town.Run("18:45");
  EXPECT_THAT(Sitters(town), ElementsAre(Pair("t:baker", 0)));
}

TEST(Seat, ThatIsLeftIsFreeInTheSameMillisecondForOneWhoServes) {
  Bakery bakery = TwoWhoWantASeat("18:00", "19:00");
  const std::string serving = PlanAt("work", "bakery", R"("talk": "serve")");
  bakery.entries = {EntryOf("06:00", {serving}),
                    EntryOf("19:00", {PlanAt("sit", "tavern"), serving})};
  Town town("17:00", bakery);
  town.Talk();
  town.Run("18:45");
  EXPECT_EQ(town.Doing(), "walking to tavern");
}

TEST(Seat, CanBeSwappedForAnother) {
  Town town("18:00", {.marker_fields = {{"tavern", kOneSeat}, {"square", kOneSeat}},
                      .entries = {Entry("06:00", "sit", "tavern"), Entry("19:00", "sit", "square")},
                      .others = {Resident("t:cook", "t:own"),
                                 Routine("t:own", {Entry("06:00", "sit", "square"),
                                                   Entry("19:00", "sit", "tavern")})}});
  town.Run("19:00");
  EXPECT_EQ(town.Doing(), "at square");
  EXPECT_EQ(town.Doing(kCook), "at tavern");
}

TEST(Seat, IsKeptIntoAnEntryThatSitsThereTooThoughAnEarlierOneIsFree) {
  Bakery bakery = TwoWhoWantASeat("18:00", "20:00");
  bakery.marker_fields["tavern"] = kTwoSeats;
  bakery.entries.push_back(Entry("20:30", "sit", "tavern"));
  Town town("17:00", bakery);
  town.Run("20:40");
  EXPECT_THAT(Sitters(town), ElementsAre(Pair("t:baker", 1)));
  EXPECT_EQ(town.Position(), (Point{2000, 60'000}));
}

TEST(Seat, IsAskedForOnlyOnceATalkerIsFreeToGo) {
  Town town("18:00", TwoWhoWantASeat("19:05", "21:00"));
  town.Talk();
  town.Run("18:50");
  town.EndTalk();
  EXPECT_THAT(Sitters(town), ElementsAre(Pair("t:cook", 0)));
  EXPECT_EQ(town.Doing(), "walking to square");
}

TEST(Seat, IsKeptByATalkerWhoShouldHaveLeft) {
  Town town("18:30", TwoWhoWantASeat("18:00", "19:00"));
  town.Talk(kCook);
  town.Run("19:00");
  EXPECT_EQ(town.Doing(), "at square");
}

TEST(Seat, IsDealtOnAJumpByEntryStartAndThenById) {
  EXPECT_THAT(Sitters(Town("20:00", TwoWhoWantASeat("18:59", "21:00"))),
              ElementsAre(Pair("t:cook", 0)));
  EXPECT_THAT(Sitters(Town("20:00", TwoWhoWantASeat("19:00", "21:00"))),
              ElementsAre(Pair("t:baker", 0)));
}

// The baker was talking when the seat was first given.
void LetTheCookSitFirst(Town& town) {
  town.Talk();
  town.Run("18:50");
  town.EndTalk();
  town.Run("20:00");
  ASSERT_THAT(Sitters(town), ElementsAre(Pair("t:cook", 0)));
}

TEST(Seat, IsFreedByAJumpUnlessItsHolderTalks) {
  Town town("18:00", TwoWhoWantASeat("19:00", "21:00"));
  LetTheCookSitFirst(town);
  town.Talk(kCook);
  town.Set("19:59");
  EXPECT_THAT(Sitters(town), ElementsAre(Pair("t:cook", 0)));
  town.EndTalk(kCook);
  town.Set("19:58");
  EXPECT_THAT(Sitters(town), ElementsAre(Pair("t:baker", 0)));
}

TEST(Seat, ThatAJumpDealsToItsHolderAgainIsNoNews) {
  Town town("20:00", TwoWhoWantASeat("19:00", "21:00"));
  town.Set("19:30");
  EXPECT_THAT(town.transitions(), IsEmpty());
}

TEST(Seat, IsKeptOverARestart) {
  Town town("18:00", TwoWhoWantASeat("19:00", "21:00"));
  LetTheCookSitFirst(town);
  town.Restart();
  EXPECT_THAT(Sitters(town), ElementsAre(Pair("t:cook", 0)));
  EXPECT_EQ(town.Doing(), "at square");
}

TEST(Seat, ThatATalkerLeavesOnARestartIsFreeForAnother) {
  Town town("18:30", TwoWhoWantASeat("18:00", "19:00"));
  town.Talk();
  town.Talk(kCook);
  town.Run("18:50");
  town.Restart();
  EXPECT_THAT(Sitters(town), ElementsAre(Pair("t:baker", 0)));
}

TEST(Seat, IsGivenUpOnBeingTakenOrRemoved) {
  for (const bool is_taken : {true, false}) {
    Town town("18:30", TwoWhoWantASeat("18:00", "21:00"));
    is_taken ? town.Take(kCook) : town.Remove(kCook);
    town.Run("19:00");
    EXPECT_THAT(Sitters(town), ElementsAre(Pair("t:baker", 0)));
  }
}

TEST(Seat, IsFollowedByItsPointOverAReloadAndNewOnesAreAskedFor) {
  Bakery bakery = TwoWhoWantASeat("19:00", "21:00");
  Town town("20:00", bakery);
  bakery.marker_fields["tavern"] =
      R"("seats": [{"offset_mm": [500, 0]}, {"offset_mm": [1000, 0], "facing_deg": 180}])";
  town.Reload(bakery.Documents());
  EXPECT_THAT(Sitters(town), ElementsAre(Pair("t:baker", 1), Pair("t:cook", 0)));
  EXPECT_THAT(town.TakeLog(), IsEmpty());
  EXPECT_THAT(town.TakeNoticed(Notice::kAppearance), ElementsAre(kBaker));
}

TEST(Seat, ThatAReloadTakesAwaySendsItsHolderToTheNextPlan) {
  Bakery bakery = TwoWhoWantASeat("19:00", "21:00");
  bakery.marker_fields["tavern"] = kTwoSeats;
  Town town("20:00", bakery);
  town.Reload(TwoWhoWantASeat("19:00", "21:00").Documents());
  EXPECT_THAT(Sitters(town), ElementsAre(Pair("t:baker", 0)));
  EXPECT_EQ(town.Doing(kCook), "walking to square");
}

}  // namespace
}  // namespace belfry::sim
