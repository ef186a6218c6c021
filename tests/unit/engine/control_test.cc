#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <set>

#include "engine/leases/control_leases.h"
#include "sim/lookahead.h"
#include "unit/sim/support/talking_town.h"

namespace belfry::sim {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::IsEmpty;

TEST(Control, StopsAWalkAndHoldsTheNpcThroughTimeAndJumps) {
  Town town("11:00");
  town.Run("11:50");
  town.Take();
  town.TakeLog();
  town.Run("15:00");
  town.Set("03:00");
  EXPECT_EQ(town.npc().state, State::kAtPlace);
  EXPECT_EQ(town.Position(), TowardTheSquare(30));
  EXPECT_THAT(town.TakeLog(), IsEmpty());
  EXPECT_EQ(SetOffTime(town.simulation(), kBaker), std::nullopt);
}

TEST(Control, TurnsTheNpcTheWayThatItIsMovedAndAnnouncesOnlyChanges) {
  Town town("07:00");
  town.Take();
  town.Move({0, 500});
  EXPECT_EQ(town.Faces(), 90);
  EXPECT_THAT(town.TakeNoticed(Notice::kAppearance), ElementsAre(kBaker));
  town.Move({0, 500});
  EXPECT_THAT(town.TakeNoticed(Notice::kAppearance), IsEmpty());
  town.simulation().MoveControlled(kBaker, {0, 900}, 10);
  EXPECT_EQ(town.Faces(), 10);
}

TEST(Control, HandsBackAnNpcThatWalksFromWhereItIsAndIsNotLate) {
  for (const bool by_a_restart : {false, true}) {
    Town town("07:00");
    town.Take();
    town.Move(TowardTheSquare(30));
    town.Run("13:00");
    by_a_restart ? town.Restart() : town.LetGo();
    EXPECT_EQ(town.Doing(), "walking to square");
    EXPECT_EQ(town.Position(), TowardTheSquare(30));
    EXPECT_EQ(town.npc().arrival, At("13:10"));
  }
}

TEST(Control, ThatARestartEndsHandsStraightToAnOrder) {
  Town town("07:00", {.world_fields = R"("walk_mm_per_minute": 6000)",
                      .others = {Road("bakery", "square", R"("door": true)"),
                                 Road("bakery", "tavern"), Road("bakery", "home")}});
  town.Take();
  town.Give({.plans = {town.PlanTo(Mode::kVisit, "bakery")}});
  town.Run("13:00");
  town.Restart();
  EXPECT_EQ(town.Doing(), "at bakery");
}

TEST(Control, KeepsARaidFromCatchingTheNpcUntilItIsLetGoInTheArea) {
  Town town("07:00");
  town.Take();
  town.Start({.area = nav::Circle{kBakery, 5000}, .until = At("16:00")});
  town.Move(TowardTheSquare(30));
  town.LetGo();
  EXPECT_EQ(town.Doing(), "walking to bakery");
  town.Take();
  town.Move(kBakery);
  town.LetGo();
  EXPECT_EQ(town.Doing(), "hurrying to home");
}

TEST(Control, EndsTalksAndRefusesNewOnesUnlessItAllowsThem) {
  TalkingTown town("07:00");
  const std::string ann = town.Begin("ann");
  town.Take();
  EXPECT_EQ(town.Renew(ann), engine::TalkEnd::kTaken);
  EXPECT_EQ(town.Refused("ann").reason, engine::TalkRefusal::Reason::kControlled);
  town.LetGo();

  town.simulation().TakeControl(kBaker, /*allow_talks=*/true);
  const std::string bob = town.Begin("bob");
  town.Move(TowardTheSquare(30));
  town.LetGo();
  EXPECT_EQ(town.Renew(bob), std::nullopt);
  town.Release(bob);
  EXPECT_EQ(town.Doing(), "walking to bakery");
  EXPECT_EQ(town.Position(), TowardTheSquare(30));
}

enum Interruption : uint8_t { kByOrder, kByRaid, kByControl, kByTalk };

// Where the baker, who stands at `here`, comes to be under the interruptions that last.
Point WhereUnder(const std::set<Interruption>& lasting, const Point& here) {
  if (lasting.contains(kByControl) || lasting.contains(kByTalk)) return here;
  if (lasting.contains(kByRaid)) return kHome;
  return lasting.contains(kByOrder) ? kTavern : kBakery;
}

void EndInThisOrder(std::span<const Interruption> endings) {
  TalkingTown town("07:00");
  const Serial order = town.Give({.plans = {town.PlanTo(Mode::kVisit, "tavern")}});
  const Serial raid = town.Start({.area = nav::Everything(), .until = At("23:00")});
  town.Run("07:01");
  town.simulation().TakeControl(kBaker, /*allow_talks=*/true);
  const std::string ann = town.Begin("ann");
  std::set<Interruption> lasting(endings.begin(), endings.end());
  for (const Interruption ending : endings) {
    const Point before = town.Position();
    if (ending == kByOrder) town.Cancel(order);
    if (ending == kByRaid) town.Cancel(raid);
    if (ending == kByControl) town.LetGo();
    if (ending == kByTalk) town.Release(ann);
    lasting.erase(ending);
    if (ending == kByControl && lasting.contains(kByRaid)) lasting.erase(kByTalk);
    ASSERT_EQ(town.Position(), before);

    town.simulation().RunTo(town.now() + 20min);
    ASSERT_EQ(town.Position(), WhereUnder(lasting, before));
    ASSERT_EQ(town.npc().state, lasting.contains(kByTalk) ? State::kTalking : State::kAtPlace);
  }
  town.Run("12:00");
  ASSERT_EQ(town.Doing(), "at square");
}

TEST(Interruptions, EndInAnyOrderAndTheLastHandsBackToTheDay) {
  std::array endings = {kByOrder, kByRaid, kByControl, kByTalk};
  do {
    ASSERT_NO_FATAL_FAILURE(EndInThisOrder(endings)) << testing::PrintToString(endings);
  } while (std::ranges::next_permutation(endings).found);
}

class Lease : public testing::Test {
 protected:
  Lease() {
    town.listeners.transition = [this](const Transition& each) { leases.OnTransition(each); };
  }

  // The token of the lease that holds, and whether it is the taker's.
  std::pair<std::string, bool> Take(const std::string& token, const std::string& request_id = "") {
    const auto [control, granted] = leases.Take({token, request_id, kBaker, 10s}, now);
    return {control->token, granted};
  }
  std::optional<engine::ControlEnd> Report(const std::string& token, uint64_t sequence,
                                           int32_t metres) {
    return leases.Renew(token, {sequence, TowardTheSquare(metres)}, now)->end;
  }

  Town town{"07:00"};
  engine::ControlLeases leases{town.simulation()};
  base::RealTime now{1h};
};

TEST_F(Lease, IsRenewedByEachReportAndHandsBackWhenItRunsOut) {
  Take("a");
  now += 9s;
  Report("a", 1, 30);
  leases.Expire(now += 10s - 1ns);
  EXPECT_EQ(town.npc().driver, Driver::kGame);
  leases.Expire(now += 1ns);
  EXPECT_EQ(town.Doing(), "walking to bakery");
  EXPECT_EQ(Report("a", 2, 60), engine::ControlEnd::kExpired);
  EXPECT_EQ(town.Position(), TowardTheSquare(30));
}

TEST_F(Lease, IgnoresThePositionOfAStaleReport) {
  Take("a");
  Report("a", 2, 30);
  Report("a", 1, 60);
  Report("a", 2, 60);
  EXPECT_EQ(town.Position(), TowardTheSquare(30));
}

TEST_F(Lease, IsRefusedToASecondTakerUntilItRunsOut) {
  Take("a");
  EXPECT_THAT(Take("b"), testing::Pair("a", false));
  now += 10s;
  EXPECT_THAT(Take("c"), testing::Pair("c", true));
  EXPECT_EQ(leases.Release("a", kSquare, now)->end, engine::ControlEnd::kExpired);
  EXPECT_EQ(leases.Release("nonsense", kSquare, now), nullptr);
  EXPECT_EQ(town.npc().driver, Driver::kGame);
  EXPECT_EQ(town.Position(), kBakery);
}

TEST_F(Lease, IsGivenAgainForARepeatedRequestEvenOnceItHasEnded) {
  Take("a", "chase");
  EXPECT_THAT(Take("b", "chase"), testing::Pair("a", true));
  EXPECT_EQ(leases.Release("a", TowardTheSquare(30), now)->end, engine::ControlEnd::kReleased);
  EXPECT_THAT(Take("c", "chase"), testing::Pair("a", true));
  EXPECT_EQ(town.Doing(), "walking to bakery");
  EXPECT_EQ(town.Position(), TowardTheSquare(30));
}

TEST_F(Lease, EndsWithItsNpcAndHasNoHoldOnWhoeverTakesItsIndex) {
  Take("a");
  town.Remove(kBaker);
  ASSERT_EQ(town.Spawn("t:cook"), kBaker);
  EXPECT_EQ(Report("a", 1, 30), engine::ControlEnd::kRemoved);
  EXPECT_EQ(town.Position(), kBakery);
  EXPECT_THAT(leases.live(), IsEmpty());
}

TEST_F(Lease, IsForgottenOnceVeryManyOthersHaveEnded) {
  for (int i = 0; i <= 10'000; ++i) leases.Release(Take(std::to_string(i)).first, {}, now);
  leases.Expire(now);
  EXPECT_EQ(leases.Renew("0", {}, now), nullptr);
  EXPECT_NE(leases.Renew("1", {}, now), nullptr);
}

}  // namespace
}  // namespace belfry::sim
