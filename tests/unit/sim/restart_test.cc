#include <gmock/gmock.h>

#include "sim/snapshot.h"
#include "unit/sim/support/town.h"

namespace belfry::sim {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;

TEST(Restart, KeepsTheArrivalOfAWalkThatIsOnTime) {
  Town town("11:00");
  town.Run("11:52");
  town.TakeLog();
  town.Restart();
  EXPECT_EQ(town.Position(), TowardTheSquare(42));
  town.Run("13:00");
  EXPECT_THAT(town.TakeLog(), ElementsAre("d1 12:00 at square"));
}

TEST(Restart, EndsATalkAndSendsTheNpcOnFromWhereItStood) {
  Town town("11:00");
  town.Run("11:50");
  town.Talk();
  town.Run("19:30");
  town.Restart();
  EXPECT_EQ(town.Doing(), "hurrying to tavern");
  EXPECT_EQ(town.Position(), TowardTheSquare(30));
}

TEST(Restart, BringsASavedPlaceForwardByTheRules) {
  Town town("11:00");
  town.Restart(24h + 50min);
  EXPECT_EQ(town.Doing(), "walking to square");
  EXPECT_EQ(town.Position(), TowardTheSquare(30));
}

Simulation LoadedUnsaved(std::string_view last_jump, std::string_view now) {
  const Snapshot snapshot{.last_jump = At(last_jump), .places = {std::nullopt}};
  return Restore(ScheduleContext(Load(Bakery().Documents())), {}, snapshot, At(now));
}

TEST(Restart, BringsAnUnsavedNpcForwardFromTheLastJump) {
  const Simulation loaded = LoadedUnsaved("11:56", "11:58:00.001");
  EXPECT_EQ(loaded.npc(kBaker).state, State::kHurrying);
  EXPECT_EQ(loaded.PositionOf(kBaker), TowardTheSquare(24));
}

TEST(Restart, DoesNotWaitTheMillisecondThatFollowsAJump) {
  const Simulation loaded = LoadedUnsaved("11:56", "11:56");
  EXPECT_EQ(loaded.npc(kBaker).state, State::kHurrying);
}

}  // namespace
}  // namespace belfry::sim
