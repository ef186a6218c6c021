#include <gmock/gmock.h>

#include <array>
#include <optional>

#include "unit/sim/town.h"

namespace belfry::sim {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;

TEST(Restart, KeepsTheArrivalOfAWalkThatIsOnTime) {
  Town town("11:00");
  town.Run("11:52");
  town.TakeDiary();
  town.Restart();
  EXPECT_EQ(town.Position(), TowardTheSquare(42));
  town.Run("13:00");
  EXPECT_THAT(town.TakeDiary(), ElementsAre("d1 12:00 at square"));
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

TEST(Restart, BringsAnUnsavedNpcForwardFromTheLastJump) {
  const World world = Bakery().Load();
  const std::array<std::optional<SavedPlace>, 1> unsaved;
  const Simulation loaded(world, At("11:58:00.001"), At("11:56"), unsaved);
  EXPECT_EQ(loaded.npc(kBaker).state, State::kHurrying);
  EXPECT_EQ(PositionAt(loaded.npc(kBaker), loaded.now()), TowardTheSquare(24));
}

TEST(Restart, DoesNotWaitTheMillisecondThatFollowsAJump) {
  const World world = Bakery().Load();
  const std::array<std::optional<SavedPlace>, 1> unsaved;
  const Simulation loaded(world, At("11:56"), At("11:56"), unsaved);
  EXPECT_EQ(loaded.npc(kBaker).state, State::kHurrying);
}

}  // namespace
}  // namespace belfry::sim
