#pragma once

#include <absl/container/btree_map.h>
#include <absl/container/flat_hash_map.h>

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <variant>
#include <vector>

#include "engine/leases/lease_table.h"
#include "sim/simulation.h"

namespace belfry::engine {

enum class TalkEnd : uint8_t {
  kReleased,
  kExpired,
  kTooLong,
  kClosingTime,
  kBroken,
  kReplaced,
  kRaid,
  kTaken,
  kRemoved
};

// One player's lease on one NPC.
struct Talk {
  std::string token;
  std::string request_id;
  std::string player;
  sim::NpcIndex npc = 0;  // Once the talk has ended, the NPC may be gone.
  base::Point player_at;

  std::string npc_id;

  base::RealTime began;
  base::RealTime expires;               // Unless it is renewed.
  std::optional<base::RealTime> limit;  // Renewal does not extend it. Unset while serving.
  std::optional<TalkEnd> end;

  auto request() const { return std::tuple(player, npc_id, request_id); }
};

// Why the talks end when the simulation takes an NPC out of `talking`.
TalkEnd EndOfTalks(const sim::Transition& transition);

struct TalkRefusal {
  enum class Reason : uint8_t { kDoesNotTalk, kBusy, kKeptTooLong, kInRaid, kControlled, kAway };

  Reason reason;
  std::variant<std::monostate, base::RealTime, base::GameTime> retry_at;  // Empty if unknown.
};

// The talk locks of one shard. Leases run on real time, since the game clock may pause or jump.
// A talk that has ended is remembered for a while, so that its holder can learn why. Pointers to
// talks hold until the next Begin or Expire.
// Not thread-safe: the shard's loop owns it.
class TalkLocks {
 public:
  // `listener`, if given, is called when a talk has begun and when it has ended.
  TalkLocks(sim::Simulation& simulation, base::RealDuration lease,
            std::function<void(const Talk&)> listener = {})
      : simulation_(simulation), lease_(lease), listener_(std::move(listener)) {}

  // Takes the lock that the first five fields of `wanted` describe; its token must be new.
  // Idempotent: a retried request gets the same talk, ended or not. A player has at most one talk
  // with an NPC: a request with a new id replaces the old talk and inherits its time limit.
  std::variant<const Talk*, TalkRefusal> Begin(Talk wanted, base::RealTime now);

  // Whether `wanted` is a retry, for which Begin would return an existing talk.
  bool IsRetry(Talk wanted, base::RealTime now);

  // These return the talk, which may have ended before, or null if the token is unknown.
  const Talk* Renew(const std::string& token, base::RealTime now);
  const Talk* End(const std::string& token, TalkEnd why, base::RealTime now);

  // Ends the talks whose time is up. Call it often: it also counts how long talks have kept each
  // NPC from walking.
  void Expire(base::RealTime now);

  // Must be called for every transition.
  void OnTransition(const sim::Transition& transition);

  // Whether it needs to hear of the NPC's transitions, besides those into `talking`.
  bool Tracks(sim::NpcIndex npc) const { return holds_.contains(npc); }

  // The talks that OnTransition is about to end. The listener is not told of those.
  std::vector<const Talk*> EndedBy(const sim::Transition& transition) const;

  // The live talks, by NPC and then by age.
  std::vector<const Talk*> Live() const;
  size_t live_count() const { return talks_.live_count(); }

  // How many NPCs other than `npc` the player is talking to.
  size_t CountElsewhere(const std::string& player, sim::NpcIndex npc);

  // Null if the token is unknown.
  const Talk* Find(const std::string& token) { return talks_.Find(token); }

  // A player's talks, with those that have ended and are still remembered, in no order.
  std::vector<const Talk*> Of(const std::string& player) const;

  // Breaks the player's talks, and keeps nothing of any but its token, its NPC and why it ended.
  void Forget(const std::string& player, base::RealTime now);

 private:
  // The talks of an NPC that is talking, or has talked since it last stood at a place. One that
  // a talk with a companion holds has none, but is kept from walking all the same.
  struct Hold {
    std::vector<std::string> tokens;  // Oldest first.
    base::RealDuration kept{};        // How long talks have kept it from walking.
    std::optional<base::RealTime> kept_since;
  };

  std::optional<TalkRefusal> Refusal(sim::NpcIndex npc) const;
  Talk* LiveTalk(sim::NpcIndex npc, std::string_view player);
  Talk* FindAndExpire(const std::string& token, base::RealTime now);
  void Reconcile(sim::NpcIndex npc, base::RealTime now);
  void Close(Talk& talk, TalkEnd why);
  void MarkEnded(Talk& talk, TalkEnd why);

  sim::Simulation& simulation_;
  base::RealDuration lease_;
  std::function<void(const Talk&)> listener_;
  LeaseTable<Talk> talks_;
  absl::btree_map<sim::NpcIndex, Hold> holds_;
  absl::flat_hash_map<std::string, size_t> live_counts_;  // By player.
};

}  // namespace belfry::engine
