#include <gmock/gmock.h>

#include <set>
#include <utility>

#include "unit/sim/support/random_town.h"

namespace belfry::sim {
namespace {

using namespace std::chrono_literals;
using enum State;

// Each suite starts with the baker in the state that it is named after, shortly before noon.
class FromAtPlace : public testing::Test {
 protected:
  void SetUp() override { ASSERT_EQ(state(), kAtPlace); }
  State state() const { return town.npc().state; }

  // Whether the last transition that was reported is this one, and the record shows it.
  bool Took(State from, State to) const {
    const std::vector<Transition>& log = town.transitions();
    return !log.empty() && log.back().from == from && log.back().to == to && state() == to;
  }

  Town town{"11:40"};
};

class FromWalking : public FromAtPlace {
  void SetUp() override {
    town.Run("11:46");
    ASSERT_EQ(state(), kWalking);
  }
};

class FromHurrying : public FromAtPlace {
  void SetUp() override {
    town.Talk();
    town.Run("11:51");
    town.EndTalk();
    ASSERT_EQ(state(), kHurrying);
  }
};

class FromTalking : public FromAtPlace {
  void SetUp() override {
    town.Talk();
    ASSERT_EQ(state(), kTalking);
  }
};

TEST_F(FromAtPlace, ToAtPlaceWhileItStays) {
  town.Run("11:44");
  EXPECT_EQ(state(), kAtPlace);
}

TEST_F(FromAtPlace, ToAtPlaceWhenTheClockJumps) {
  town.Set("20:00");
  EXPECT_TRUE(Took(kAtPlace, kAtPlace));
}

TEST_F(FromAtPlace, ToWalkingWhenItIsTimeToSetOff) {
  town.Run("11:45");
  EXPECT_TRUE(Took(kAtPlace, kWalking));
}

TEST_F(FromAtPlace, ToHurryingWhenItIsAlreadyBehind) {
  town.Set("18:55");
  town.Run("18:56");
  EXPECT_TRUE(Took(kAtPlace, kHurrying));
}

TEST_F(FromAtPlace, ToTalkingWhenAPlayerTalks) {
  town.Talk();
  EXPECT_TRUE(Took(kAtPlace, kTalking));
}

TEST_F(FromWalking, ToWalkingWhileItIsOnTheWay) {
  town.Run("11:59");
  EXPECT_EQ(state(), kWalking);
}

TEST_F(FromWalking, ToAtPlaceWhenItArrives) {
  town.Run("12:00");
  EXPECT_TRUE(Took(kWalking, kAtPlace));
}

TEST_F(FromWalking, ToAtPlaceWhenTheClockJumps) {
  town.Set("15:00");
  EXPECT_TRUE(Took(kWalking, kAtPlace));
}

TEST_F(FromWalking, ToTalkingWhenAPlayerTalks) {
  town.Talk();
  EXPECT_TRUE(Took(kWalking, kTalking));
}

TEST_F(FromHurrying, ToHurryingEvenOnceItHasCaughtUp) {
  town.Run("11:58");
  EXPECT_EQ(state(), kHurrying);
}

TEST_F(FromHurrying, ToAtPlaceWhenItArrivesEvenIfThatIsEarly) {
  town.Run("11:58:30");
  EXPECT_TRUE(Took(kHurrying, kAtPlace));
  EXPECT_EQ(town.Doing(), "at square");
}

TEST_F(FromHurrying, ToAtPlaceWhenTheClockJumps) {
  town.Set("15:00");
  EXPECT_TRUE(Took(kHurrying, kAtPlace));
}

TEST_F(FromHurrying, ToTalkingWhenAPlayerTalks) {
  town.Talk();
  EXPECT_TRUE(Took(kHurrying, kTalking));
}

TEST_F(FromTalking, ToTalkingWhateverTheClockDoes) {
  town.Run("12:30");
  EXPECT_EQ(state(), kTalking);
  town.Set("20:00");
  EXPECT_EQ(state(), kTalking);
}

TEST_F(FromTalking, ToAtPlaceWhenItNeedNotLeave) {
  town.EndTalk();
  EXPECT_TRUE(Took(kTalking, kAtPlace));
}

TEST_F(FromTalking, ToWalkingWhenItWillBeAtMostLateMinutesLate) {
  town.Run("11:50");
  town.EndTalk();
  EXPECT_TRUE(Took(kTalking, kWalking));
}

TEST_F(FromTalking, ToHurryingWhenItWouldBeAnyLater) {
  town.Run("11:50:00.001");
  town.EndTalk();
  EXPECT_TRUE(Took(kTalking, kHurrying));
}

using StatePair = std::pair<State, State>;

TEST(StateMachine, HasEveryTransitionButTheTwoChangesOfPace) {
  std::set<StatePair> rejected;
  for (const State from : {kAtPlace, kWalking, kHurrying, kTalking}) {
    for (const State to : {kAtPlace, kWalking, kHurrying, kTalking}) {
      if (!IsTransition(from, to)) rejected.emplace(from, to);
    }
  }
  EXPECT_EQ(rejected, (std::set<StatePair>{{kWalking, kHurrying}, {kHurrying, kWalking}}));
}

TEST(StateMachineDeathTest, EndsTheProcessOnAChangeOfPace) {
  Npc walker{.state = kWalking};
  EXPECT_DEATH(Enter(walker, kHurrying), "no transition");
  Npc hurrier{.state = kHurrying};
  EXPECT_DEATH(Enter(hurrier, kWalking), "no transition");
}

TEST(StateMachine, ReportsEveryTransitionInRandomRunsButNoneFromMovingToMoving) {
  std::set<StatePair> reported;
  for (uint64_t seed = 0; seed < 200; ++seed) {
    const CommandSequence sequence = RandomSequence(seed, 5s);
    Town town(sequence.world, sequence.start);
    for (const Command& command : sequence.commands) Apply(command, town);
    for (const Transition& transition : town.transitions()) {
      const auto moves = [](State state) { return state == kWalking || state == kHurrying; };
      ASSERT_FALSE(moves(transition.from) && moves(transition.to)) << "seed " << seed;
      reported.emplace(transition.from, transition.to);
    }
  }
  EXPECT_EQ(reported.size(), 12);
}

}  // namespace
}  // namespace belfry::sim
