#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>

#include "belfry/result.h"
#include "belfry/types.h"

namespace belfry {

class Connection;

// An hour of the day, from 0 to 24. It means the next time that the hour comes round, except that
// one up to an hour behind the clock is a move back.
struct Hour {
  double value = 0;
};

enum class Step {
  kByLength,  // A jump if it goes back, or forward by more than the world's `skip_hours`.
  kJump,      // A jump, however short.
  kRun,       // The time passes, with all its walks. Forward only, by at most a game day.
};

// Changes whichever of the time, the rate and the pause are given.
struct ClockChange {
  std::variant<std::monostate, GameTime, Hour, GameDuration> time;  // A duration counts from now.
  Step step = Step::kByLength;
  std::optional<double> rate;
  std::optional<bool> paused;

  // The SDK's own retries never make a change twice. Give an id to have that hold for yours too.
  std::string request_id;
};

struct ClockSet {
  Clock clock;
  bool jumped = false;
};

// Talks match if they match all that is given, and at least one must be.
struct TalkFilter {
  std::string npc_id;
  std::string player_id;
};

// The calls of the game's own servers. Calls that are under way together may take effect in any
// order; wait for one before making another that depends on it. Thread-safe.
class Director {
 public:
  // The change is on the shard's disk by the time the result is.
  Pending<ClockSet> SetClock(const ClockChange& change);

  // Reports the game's own day-night cycle, as often as every frame. `rate` is in game seconds a
  // real second, and 0 while the game stands still. A report that fails is not sent again.
  Pending<Clock> FollowClock(std::variant<GameTime, Hour> time, double rate);

  // The result is how many there were.
  Pending<int> BreakTalks(const TalkFilter& filter);

 private:
  friend class Client;

  explicit Director(std::shared_ptr<Connection> connection);

  std::shared_ptr<Connection> connection_;
  std::string source_;
  std::atomic<uint64_t> sequence_ = 0;
};

}  // namespace belfry
