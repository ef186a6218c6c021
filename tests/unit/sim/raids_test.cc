#include <gmock/gmock.h>

#include "unit/sim/support/talking_town.h"

namespace belfry::sim {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

Bakery Defender() { return {.routine_fields = R"("defends": true)"}; }

Raid RallyingAt(std::string_view marker, const Town& town, Area area = nav::Everything()) {
  return {.area = std::move(area),
          .defence = {town.PlanTo(Mode::kDefend, marker)},
          .until = At("16:00")};
}

TEST(Raid, SendsAnNpcHomeInAHurryAndBackAtLeisureWhenItExpires) {
  Town town("07:00");
  town.Start(RallyingAt("square", town));
  town.Run("17:00");
  EXPECT_THAT(town.TakeLog(),
              ElementsAre("d1 07:00 at bakery", "d1 07:00 hurrying to home", "d1 07:07:30 at home",
                          "d1 16:00 at home", "d1 16:00 walking to bakery", "d1 16:15 at bakery"));
}

TEST(Raid, SendsADefenderToTheRallyEvenIfThatIsClosed) {
  Bakery defender = Defender();
  defender.marker_fields["tavern"] = R"("when": {"flags": ["rain"]})";
  Town town("07:00", defender);
  town.Start(RallyingAt("tavern", town));
  EXPECT_EQ(town.Doing(), "hurrying to tavern");
  EXPECT_EQ(town.npc().act->mode, Mode::kDefend);
}

TEST(Raid, SendsADefenderHomeIfThereIsNoRallyOrNoWayToIt) {
  Bakery defender = Defender();
  defender.others = {Marker("island", {}, R"("space": "sea")")};
  Town town("07:00", defender);
  town.Start({.area = nav::Everything(), .until = At("16:00")});
  EXPECT_EQ(town.Doing(), "hurrying to home");
  town.Start(RallyingAt("island", town));
  EXPECT_EQ(town.Doing(), "hurrying to home");
}

TEST(Raid, CatchesThoseInItsAreaEdgeIncludedAndNobodyElse) {
  const auto catches = [](const Area& area) {
    Town town("07:00");
    town.Start(RallyingAt("square", town, area));
    return town.npc().driver == Driver::kRaid;
  };
  EXPECT_TRUE(catches(nav::Circle{{3000, 4000}, 5000}));
  EXPECT_FALSE(catches(nav::Circle{{3000, 4000}, 4999}));
  EXPECT_FALSE(catches(nav::Circle{{0, 0, 0, 1}, 5000}));
  EXPECT_TRUE(catches(Box{0, 0, -5, 10, 0}));
  EXPECT_FALSE(catches(Box{0, 1, -5, 10, 0}));
  EXPECT_TRUE(catches(nav::NamedNpcs{{"t:baker"}}));
  EXPECT_FALSE(catches(nav::NamedNpcs{{"t:cook"}}));
}

TEST(Raid, CatchesAWalkerAtItsEdgeAndHoldsItWhereverItFlees) {
  for (const Area& area :
       {Area(nav::Circle{TowardTheSquare(60), 15'000}), Area(Box{0, 45'000, -1, 50'000, 1})}) {
    Town town("11:00");
    town.Start(RallyingAt("square", town, area));
    town.Run("11:52:29.999");
    EXPECT_EQ(town.Doing(), "walking to square");
    town.Run("11:52:30");
    EXPECT_EQ(town.Doing(), "hurrying to home");
    EXPECT_EQ(town.Position(), TowardTheSquare(45));
    town.Run("15:00");
    town.Restart();
    EXPECT_EQ(town.Doing(), "at home");
  }
}

TEST(Raid, CatchesAnNpcThatAJumpPutsInItsAreaAndKeepsItOverAnother) {
  Town town("07:00");
  town.Start(RallyingAt("square", town, nav::Circle{kSquare, 1000}));
  town.Set("13:00");
  town.Run("13:00:00.001");
  EXPECT_EQ(town.Doing(), "hurrying to home");
  town.Set("08:00");
  EXPECT_EQ(town.Doing(), "at home");
}

TEST(Raid, ThatIsNewestDrivesAndHandsBackToAnOlderOne) {
  Town town("07:00", Defender());
  town.Start(RallyingAt("square", town));
  const Serial newer = town.Start(RallyingAt("tavern", town));
  town.Run("08:00");
  EXPECT_EQ(town.Doing(), "at tavern");
  town.Cancel(newer);
  EXPECT_EQ(town.Doing(), "hurrying to square");
}

TEST(Raid, ThatIsOlderHoldsAnNpcThatFleesThroughItFromANewerOne) {
  Town town("07:00", Defender());
  town.Start(RallyingAt("tavern", town, nav::Circle{TowardTheSquare(45), 1000}));
  const Serial newer = town.Start(RallyingAt("square", town));
  town.Run("08:00");
  EXPECT_EQ(town.Doing(), "at square");
  town.Cancel(newer);
  EXPECT_EQ(town.Doing(), "hurrying to tavern");
}

TEST(Raid, EndsTalksAndRefusesNewOnesUntilItsEnd) {
  TalkingTown town("07:00");
  const std::string ann = town.Begin("ann");
  town.Start(RallyingAt("square", town));
  EXPECT_EQ(town.Renew(ann), engine::TalkEnd::kRaid);
  town.Run("08:00");
  const engine::TalkRefusal refusal = town.Refused("ann");
  EXPECT_EQ(refusal.reason, engine::TalkRefusal::Reason::kInRaid);
  EXPECT_EQ(std::get<GameTime>(refusal.retry_at), At("16:00"));
}

TEST(Raid, IsNotDisturbedByAnOrderAndHandsOverToIt) {
  Town town("07:00");
  const Serial raid = town.Start(RallyingAt("square", town));
  town.TakeLog();
  town.Give({.plans = {town.PlanTo(Mode::kVisit, "tavern")}, .priority = 100});
  EXPECT_THAT(town.TakeLog(), IsEmpty());
  town.Run("08:00");
  town.Cancel(raid);
  EXPECT_EQ(town.Doing(), "walking to tavern");
}

}  // namespace
}  // namespace belfry::sim
