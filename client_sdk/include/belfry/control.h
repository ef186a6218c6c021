#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "belfry/result.h"
#include "belfry/types.h"

namespace belfry {

class Connection;

struct ControlRequest {
  std::string npc_id;

  // How long the NPC stands, in real time, if the game dies. From 100 ms to an hour.
  std::chrono::milliseconds lease = std::chrono::seconds(10);

  // Lets players begin talks with it, as with a companion. Those going on are ended either way.
  bool allow_talks = false;
};

// A lease as the shard saw it at one moment.
struct ControlLease {
  std::string token;  // Whoever has it can release the NPC.
  std::string npc_id;
  Point position;
  std::chrono::milliseconds lease_left{};
  bool allow_talks = false;
};

enum class ControlEnd {
  kUnknown,
  kReleased,  // By Release or the destructor, or by someone else with the token.
  kExpired,   // The shard was out of reach for a whole lease.
  kNpcRemoved,
  kShardRestarted,
};

BELFRY_API std::string_view NameOf(ControlEnd end);

// Keeps an NPC wherever the game says. It renews its lease in the background, and lets the NPC walk
// back to its day when it is destroyed. Nothing here blocks, the destructor included.
class BELFRY_API Control {
 public:
  ~Control();

  // Ready once the game has the NPC, or the shard has refused.
  Pending<ControlLease> started() const;

  // Ready within about a second of the lease's end. An error if it never started, or if the shard
  // could not be told of Release, in which case the lease runs out.
  Pending<ControlEnd> ended() const;

  // Whether it has started and is not known to have ended.
  bool active() const { return started().ready() && !ended().ready(); }

  // Says where the NPC is, as often as every frame, and even before started() is ready. Without a
  // facing it looks the way it moved. Moves that wait to be sent are merged: the latest wins, and
  // all get its result. After the end that is an error with the reason "CONTROL_ENDED".
  Pending<Done> Move(const Point& position, std::optional<int32_t> facing_deg = std::nullopt);

  // Leaves the NPC where the last Move put it.
  void Release();

 private:
  friend class Director;
  class Reins;

  Control(std::shared_ptr<Connection> connection, const ControlRequest& request);

  std::shared_ptr<Connection> connection_;
  std::shared_ptr<Reins> reins_;
};

}  // namespace belfry
