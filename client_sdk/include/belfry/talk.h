#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "belfry/result.h"
#include "belfry/types.h"

namespace belfry {

class Connection;

struct TalkRequest {
  std::string npc_id;
  std::string player_id;
  Point player_position;
};

struct TalkStart {
  Point npc_position;               // Where it stopped.
  std::optional<GameTime> set_off;  // When it should be on its way. Unset if it never is.
  std::optional<std::chrono::milliseconds> limit;  // Real time. Unset if the NPC is serving.
};

enum class TalkEnd {
  kUnknown,
  kReleased,     // By End, or the destructor.
  kExpired,      // The shard was out of reach for a whole lease.
  kTooLong,      // The NPC's `max_talk_seconds` are up.
  kClosingTime,  // The NPC stopped serving.
  kBroken,       // By the game or an admin.
  kReplaced,     // The same player began another talk with the NPC.
  kShardRestarted,
  kRaid,        // A raid caught the NPC.
  kNpcTaken,    // The game took control of it.
  kNpcRemoved,  // By the game or by a reload.
};

BELFRY_API std::string_view NameOf(TalkEnd end);

// Keeps an NPC standing for a player. It renews its lease in the background, and ends the talk when
// it is destroyed. Nothing here blocks, the destructor included.
class BELFRY_API Talk {
 public:
  ~Talk();

  // Ready once the NPC has stopped, or the shard has refused.
  Pending<TalkStart> started() const;

  // Ready within about a second of the talk's end. An error if the talk never started, or if the
  // shard could not be told of End, in which case the lease runs out.
  Pending<TalkEnd> ended() const;

  // Whether it has started and is not known to have ended.
  bool active() const { return started().ready() && !ended().ready(); }

  void End();

 private:
  friend class Client;
  class Lock;

  Talk(std::shared_ptr<Connection> connection, const TalkRequest& request);

  std::shared_ptr<Connection> connection_;
  std::shared_ptr<Lock> lock_;
};

}  // namespace belfry
