#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "unit/sim/blueprint.h"
#include "unit/sim/town.h"

namespace belfry::sim {

enum class Deed : uint8_t {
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

inline constexpr int kKindsOfDeed = 16;

std::string_view NameOf(Deed deed);

// A game that gives a random world every command at random. It lets its caller pass the time.
class RandomGame {
 public:
  explicit RandomGame(uint64_t seed);

  Town& town() { return town_; }

  // When to act next, which may be now.
  GameTime NextTime();

  // These return what was done. The second ends one talk, order, raid or control, if any is left.
  Deed Play();
  std::optional<Deed> EndAnInterruption();

 private:
  // Each returns whether there was anyone to do it to.
  bool Do(Deed deed);
  bool Jump();
  bool Talk();
  bool EndTalk();
  bool GiveOrder();
  bool StartRaid();
  bool Cancel();
  bool Control(Deed deed);
  bool Spawn();
  bool Reload();

  template <typename Predicate>
  std::optional<NpcIndex> Someone(Predicate suits);
  std::vector<std::string> SomeIds();
  Point Somewhere();
  GameTime InAWhile();

  Dice dice_;
  Blueprint blueprint_;
  Town town_;
};

}  // namespace belfry::sim
