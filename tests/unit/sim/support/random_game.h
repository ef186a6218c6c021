#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "unit/sim/support/town.h"
#include "unit/sim/support/world_generator.h"

namespace belfry::sim {

enum class Action : uint8_t {
  kWait,
  kJump,
  kTalk,
  kEndTalk,
  kFlag,
  kAnimals,
  kOrder,
  kRaid,
  kCancel,
  kTake,
  kMove,
  kRelease,
  kSpawn,
  kRemove,
  kReload,
  kRestart,
};

inline constexpr int kKindsOfAction = 16;

std::string_view NameOf(Action action);

// A game that gives a random world every command at random. It lets its caller pass the time. Of
// every four seeds, one has roads that close and one has a level. Every other four are lively.
class RandomGame {
 public:
  explicit RandomGame(uint64_t seed);

  Town& town() { return town_; }
  const RandomLevel* level() const { return generator_.level(); }

  // When to act next, which may be now.
  GameTime NextTime();

  // These return what was done. The second ends one talk, order, raid or control, if any is left.
  Action Play();
  std::optional<Action> EndAnInterruption();

  // Lets time pass or gives a command, as a staged operation, with talks and control meanwhile.
  Action PlayStaged();

 private:
  // Each returns whether there was anyone to do it to.
  bool Do(Action action);
  bool Jump();
  bool SetFlag();
  bool Talk();
  bool EndTalk();
  bool GiveOrder();
  bool StartRaid();
  bool Cancel();
  bool Control(Action action);
  bool Spawn();
  bool Remove();
  bool Reload();

  template <typename Predicate>
  std::optional<NpcIndex> Someone(Predicate suits);
  std::vector<std::string> SomeIds();
  Point Somewhere();
  GameTime InAWhile();

  test::SeededRandom rng_;
  WorldGenerator generator_;
  Town town_;
};

}  // namespace belfry::sim
