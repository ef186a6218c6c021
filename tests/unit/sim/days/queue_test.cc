#include <gmock/gmock.h>

#include "unit/sim/days/couple.h"

namespace belfry::sim::days {
namespace {

using testing::ElementsAre;

constexpr int kNoSeat = -1;

// In the line at the bakery from `from` until `until`, or else in the square. Otherwise at `base`.
std::vector<std::string> Errand(std::string_view from, std::string_view until,
                                std::string_view base = "home") {
  return {EntryOf(from, {PlanAt("sit", "bakery"), PlanAt("visit", "square")}, Until(until)),
          Entry("20:00", "home", base)};
}

// The line has three seats, a metre and ten seconds apart.
Bakery Counter(const std::vector<std::string>& baker, const std::vector<std::string>& cook,
               const std::vector<std::string>& dog) {
  const std::string line = R"("queue": true, "seats": [{"offset_mm": [0, 0]},
                              {"offset_mm": [0, -1000]}, {"offset_mm": [0, -2000]}])";
  const Bakery bakery{
      .world_fields = kSixMetresAMinute, .marker_fields = {{"bakery", line}}, .entries = baker};
  return With(With(bakery, "t:cook", cook), "t:dog", dog);
}

Bakery ThreeInLine() {
  return Counter(Errand("09:00", "10:00"), Errand("09:10", "10:30"), Errand("09:20", "11:00"));
}

// Each NPC's place in the line, in order of id.
std::vector<int> Line(const Simulation& simulation) {
  std::vector<int> line;
  for (const NpcIndex npc : simulation.roster().by_id()) {
    const std::optional<SeatIndex> seat = simulation.seats().NumberOf(npc);
    line.push_back(seat ? static_cast<int>(*seat) : kNoSeat);
  }
  return line;
}

std::vector<int> LineAt(Town& town, std::string_view time) {
  town.Run(time);
  return Line(town.simulation());
}

TEST(Queue, IsJoinedAtTheBack) {
  Town town("08:00",
            Counter(Errand("09:20", "12:00"), Errand("09:00", "12:00"), Errand("09:10", "12:00")));
  EXPECT_THAT(LineAt(town, "09:30"), ElementsAre(2, 0, 1));
}

TEST(Queue, MovesUpWithoutHurryingWhenTheFrontLeaves) {
  Town town("09:30", ThreeInLine());
  EXPECT_THAT(LineAt(town, "10:00"), ElementsAre(kNoSeat, 0, 1));
  EXPECT_THAT(LineAt(town, "10:45"), ElementsAre(kNoSeat, kNoSeat, 0));
  EXPECT_THAT(town.TakeLog(kDog),
              ElementsAre("d1 10:00 walking to bakery", "d1 10:00:10 at bakery",
                          "d1 10:30 walking to bakery", "d1 10:30:10 at bakery"));
  EXPECT_EQ(town.Position(kDog), kBakery);
}

TEST(Queue, ClosesAGapInTheMiddle) {
  Town town("09:30", ThreeInLine());
  town.Remove(kCook);
  EXPECT_THAT(Line(town.simulation()), ElementsAre(0, 1));
  EXPECT_EQ(town.Doing(kDog), "walking to bakery");
}

TEST(Queue, MovesUpWhenAnOrderARaidOrTheGameTakesTheFront) {
  Town town("09:30", ThreeInLine());
  town.Take();
  EXPECT_THAT(Line(town.simulation()), ElementsAre(kNoSeat, 0, 1));
  town.Start({.area = nav::NamedNpcs{{"t:cook"}}, .until = kNever});
  EXPECT_THAT(Line(town.simulation()), ElementsAre(kNoSeat, kNoSeat, 0));
  town.LetGo();
  EXPECT_THAT(Line(town.simulation()), ElementsAre(1, kNoSeat, 0));
  town.Give({.npc_ids = {"t:dog"}, .plans = {town.PlanTo(Mode::kVisit, "square")}});
  EXPECT_THAT(Line(town.simulation()), ElementsAre(0, kNoSeat, kNoSeat));
}

TEST(Queue, TurnsOneThatIsStillOnItsWayTowardItsNewSeat) {
  Town town("08:00",
            Counter(Errand("09:00", "09:05"), Errand("09:10", "12:00"), Errand("15:00", "16:00")));
  EXPECT_THAT(LineAt(town, "09:04"), ElementsAre(0, 1, kNoSeat));
  town.TakeLog();
  EXPECT_THAT(LineAt(town, "09:30"), ElementsAre(kNoSeat, 0, kNoSeat));
  EXPECT_THAT(town.TakeLog(kCook), ElementsAre("d1 09:05 walking to bakery", "d1 09:10 at bakery"));
  EXPECT_EQ(town.Position(kCook), kBakery);
}

TEST(Queue, PutsOneAheadOfThoseStillOnTheirWayForALaterEntry) {
  Town town("08:00", Counter(Errand("09:05", "12:00", "square"), Errand("09:00", "12:00"),
                             Errand("15:00", "16:00")));
  EXPECT_THAT(LineAt(town, "08:51"), ElementsAre(0, kNoSeat, kNoSeat));
  EXPECT_THAT(LineAt(town, "08:53"), ElementsAre(1, 0, kNoSeat));
  town.Run("09:10");
  EXPECT_EQ(town.Position(kBaker), (Point{0, -1000}));
  EXPECT_EQ(town.Position(kCook), kBakery);
}

TEST(Queue, WaitsBehindOneWhoIsTalking) {
  Town town("09:30", ThreeInLine());
  town.Talk(kCook);
  EXPECT_THAT(LineAt(town, "10:10"), ElementsAre(kNoSeat, 1, 2));
  town.EndTalk(kCook);
  EXPECT_THAT(Line(town.simulation()), ElementsAre(kNoSeat, 0, 1));
  EXPECT_EQ(town.Doing(kCook), "walking to bakery");
  EXPECT_EQ(town.Doing(kDog), "walking to bakery");
}

TEST(Queue, WaitsBehindOneWhoseFollowerIsTalking) {
  constexpr NpcIndex kPup = 3;
  Town town("09:30", With(ThreeInLine(), "t:pup", Following("t:cook")));
  town.Talk(kPup);
  EXPECT_THAT(LineAt(town, "10:10"), ElementsAre(kNoSeat, 1, 2, kNoSeat));
  town.EndTalk(kPup);
  EXPECT_THAT(Line(town.simulation()), ElementsAre(kNoSeat, 0, 1, kNoSeat));
}

TEST(Queue, WaitsForAFrontThatATalkKeepsPastItsTime) {
  Town town("09:30", ThreeInLine());
  town.Talk();
  EXPECT_THAT(LineAt(town, "10:10"), ElementsAre(0, 1, 2));
  town.EndTalk();
  EXPECT_THAT(Line(town.simulation()), ElementsAre(kNoSeat, 0, 1));
}

TEST(Queue, IsFullIfItsLastSeatIsTakenThoughOneAheadIsFree) {
  Town town("09:30", With(ThreeInLine(), "t:elf", Errand("10:15", "12:00")));
  town.Talk(kDog);
  EXPECT_THAT(LineAt(town, "10:25"), ElementsAre(kNoSeat, 0, 2, kNoSeat));
}

TEST(Queue, DoesNotHurryOneThatATalkStopsAsItMovesUp) {
  Town town("09:30", ThreeInLine());
  town.Run("10:00:05");
  town.Talk(kCook);
  town.Run("10:01");
  town.EndTalk(kCook);
  EXPECT_EQ(town.Doing(kCook), "walking to bakery");
}

TEST(Queue, IsFilledByAJumpInOrderOfEntryStart) {
  const Bakery bakery =
      Counter(Errand("09:20", "12:00"), Errand("09:00", "12:00"), Errand("09:10", "12:00"));
  EXPECT_THAT(Line(Town("10:00", bakery).simulation()), ElementsAre(2, 0, 1));
}

TEST(Queue, AfterAJumpClosesUpBehindThoseWhoseUntilHasPassed) {
  Town town("10:45", ThreeInLine());
  EXPECT_THAT(LineAt(town, "10:46"), ElementsAre(kNoSeat, kNoSeat, 0));
  EXPECT_EQ(town.Position(kDog), kBakery);
}

TEST(Queue, GivesNobodyTheSeatOfOneWhoTalksThroughAJump) {
  Town town("09:30", ThreeInLine());
  town.Talk(kCook);
  town.Set("d2 09:30");
  EXPECT_THAT(Line(town.simulation()),
              testing::UnorderedElementsAre(testing::Ne(1), 1, testing::Ne(1)));
  EXPECT_EQ(town.simulation().seats().NumberOf(kCook), 1);
}

TEST(Queue, KeepsItsOrderAndItsPaceOverARestartAsItMovesUp) {
  Town town("09:30", ThreeInLine());
  town.Run("10:00:05");
  town.Restart();
  EXPECT_THAT(Line(town.simulation()), ElementsAre(kNoSeat, 0, 1));
  EXPECT_EQ(town.Doing(kDog), "walking to bakery");
  EXPECT_EQ(town.Position(kDog), (Point{0, -1500}));
}

TEST(Queue, MovesUpOnARestartThatEndsTheTalkThatHeldIt) {
  Town town("09:30", ThreeInLine());
  town.Talk(kCook);
  town.Run("10:10");
  town.Restart();
  EXPECT_THAT(LineAt(town, "10:11"), ElementsAre(kNoSeat, 0, 1));
}

TEST(Queue, MovesUpInTheReplayAfterACrash) {
  Town town("09:30", ThreeInLine());
  const Simulation replayed = Replayed(town, "10:30:05");
  EXPECT_EQ(LineAt(town, "10:30:05"), Line(replayed));
  EXPECT_EQ(Positions(town.simulation()), Positions(replayed));
}

}  // namespace
}  // namespace belfry::sim::days
