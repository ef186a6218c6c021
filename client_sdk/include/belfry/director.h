#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "belfry/control.h"
#include "belfry/events.h"
#include "belfry/order.h"
#include "belfry/plan.h"
#include "belfry/relationship.h"
#include "belfry/result.h"
#include "belfry/route.h"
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
  std::string request_id;
};

struct ClockSet {
  Clock clock;
  bool jumped = false;
};

// A flag, and what sets it.
struct FlagStatus {
  std::string name;
  bool on = false;
  bool is_public = false;   // Views have it.
  bool scheduled = false;   // The clock sets it.
  bool overridden = false;  // The game has set it, and the clock does not until it is reset.

  bool operator==(const FlagStatus&) const = default;
};

// Talks match if they match all that is given, and at least one must be.
struct TalkFilter {
  std::string npc_id;
  std::string player_id;
};

// The calls of the game's own servers. Calls that are under way together may take effect in any
// order; wait for one before making another that depends on it. Thread-safe.
//
// A call with a request id is on the shard's disk by the time its result is ready. The SDK makes up
// an id, so its own retries never make a change twice. Give one to have that hold for yours too.
class BELFRY_API Director {
 public:
  Pending<ClockSet> SetClock(const ClockChange& change);

  // Reports the game's own day-night cycle, as often as every frame. `rate` is in game seconds a
  // real second, and 0 while the game stands still. A report that fails is not sent again.
  Pending<Clock> FollowClock(std::variant<GameTime, Hour> time, double rate);

  // The result is how many there were.
  Pending<int> BreakTalks(const TalkFilter& filter);

  // The flags change together. One that the clock sets keeps the game's value until it is reset,
  // and any other goes off when it is reset. The result is whether a value or an override changed.
  Pending<bool> ChangeFlags(const std::vector<Flag>& set, const std::vector<std::string>& reset,
                            const std::string& request_id = "");
  Pending<bool> SetFlags(const std::vector<Flag>& flags, const std::string& request_id = "") {
    return ChangeFlags(flags, {}, request_id);
  }
  Pending<bool> SetFlag(const std::string& name, bool on) { return SetFlags({{name, on}}); }
  Pending<bool> ResetFlag(const std::string& name) { return ChangeFlags({}, {name}); }

  // Every flag, in order of name: its value alone, or with what sets it.
  Pending<std::vector<Flag>> ListFlags();
  Pending<std::vector<FlagStatus>> DescribeFlags();

  // Says which animals a marker has, for `pet` plans, or goes back to the content's. The result is
  // what it has now.
  Pending<std::vector<std::string>> SetAnimals(const std::string& marker,
                                               const std::vector<std::string>& animals,
                                               const std::string& request_id = "");
  Pending<std::vector<std::string>> ResetAnimals(const std::string& marker,
                                                 const std::string& request_id = "");

  // The best route by the ways that are open. That there is none is no error: see Route::found.
  Pending<Route> FindRoute(const RouteRequest& request);

  // The result has the order's id, and its `problems`: an order that cannot be carried out is given
  // all the same. Without an NPC, the list is of everyone's.
  Pending<Order> GiveOrder(const Order& order, const std::string& request_id = "");
  Pending<Done> CancelOrder(const std::string& order_id, const std::string& request_id = "");
  Pending<std::vector<Order>> ListOrders(const std::string& npc_id = "");

  Pending<Raid> StartRaid(const Raid& raid, const std::string& request_id = "");
  Pending<Done> EndRaid(const std::string& raid_id, const std::string& request_id = "");
  Pending<std::vector<Raid>> ListRaids();

  // Takes an NPC for a chase, a cutscene or a companion.
  [[nodiscard]] std::unique_ptr<Control> TakeControl(const ControlRequest& request);
  Pending<std::vector<ControlLease>> ListControls(const std::string& npc_id = "");
  // Ends a listed lease, whoever holds it.
  Pending<ControlEnd> ReleaseControl(const std::string& token);

  // Up to 1,000 at a time, all or none. One that is removed stays away until it is spawned again.
  Pending<Done> SpawnNpcs(const std::vector<Newcomer>& npcs, const std::string& request_id = "");
  Pending<Done> RemoveNpcs(const std::vector<std::string>& npc_ids,
                           const std::string& request_id = "");

  // They come back by themselves, at a time or after so long. The result is when. Spawning one by
  // its id alone, or removing it again, replaces that.
  Pending<GameTime> RemoveNpcsTemporarily(const std::vector<std::string>& npc_ids,
                                          std::variant<GameTime, GameDuration> end,
                                          const std::string& request_id = "");

  // Reports a player's turn, which changes how the NPC feels about them, and its demeanour.
  Pending<Reaction> ReportInteraction(const Interaction& interaction,
                                      const std::string& request_id = "");

  // The events that pass `filter`, after a cursor or else from now.
  [[nodiscard]] std::unique_ptr<EventStream> WatchEvents(const EventFilter& filter = {},
                                                         std::optional<Cursor> after = {});

 private:
  friend class Client;

  explicit Director(std::shared_ptr<Connection> connection);

  std::shared_ptr<Connection> connection_;
  std::string source_;
  std::atomic<uint64_t> sequence_ = 0;
};

}  // namespace belfry
