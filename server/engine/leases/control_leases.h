#pragma once

#include <absl/container/btree_map.h>

#include <optional>
#include <string>
#include <utility>

#include "engine/leases/lease_table.h"
#include "sim/simulation.h"

namespace belfry::engine {

enum class ControlEnd : uint8_t { kReleased, kExpired, kRemoved };

// The game's lease on one NPC.
struct Control {
  std::string token;
  std::string request_id;
  sim::NpcIndex npc = 0;  // Once the lease has ended, the NPC may be gone.
  base::RealDuration lease{};
  bool allow_talks = false;

  std::string npc_id;
  base::RealTime expires;
  uint64_t sequence = 0;  // Of the last report that was applied.
  std::optional<ControlEnd> end;

  auto request() const { return std::pair(npc_id, request_id); }
};

// The game's control leases: at most one for each NPC. They run on real time, as talks do. One that
// has ended is kept for a while, so that its holder can learn why. Pointers are valid until the
// next Take or Expire.
// Not thread-safe: the shard's loop owns it.
class ControlLeases {
 public:
  struct Report {
    uint64_t sequence = 0;
    std::optional<base::Point> position;
    std::optional<sim::Facing> facing;
  };

  explicit ControlLeases(sim::Simulation& simulation) : simulation_(simulation) {}

  // Takes the lease that the first five fields of `wanted` describe; its token must be new.
  // Idempotent: a retried request gets the same lease, ended or not. If another lease holds the
  // NPC, returns that lease and false.
  std::pair<const Control*, bool> Take(Control wanted, base::RealTime now);

  // These return the lease, which may have ended before, or null if the token is unknown.
  const Control* Renew(const std::string& token, const Report& report, base::RealTime now);
  const Control* Release(const std::string& token, const std::optional<base::Point>& position,
                         base::RealTime now);

  // Ends the leases whose time is up.
  void Expire(base::RealTime now);

  // Must be called for every transition.
  void OnTransition(const sim::Transition& transition);

  // The tokens of the live leases, by NPC id.
  const absl::btree_map<std::string, std::string>& live() const { return live_; }
  const Control& Get(const std::string& token) const { return leases_.at(token); }

 private:
  Control* FindAndExpire(const std::string& token, base::RealTime now);
  void Close(Control& control, ControlEnd why);

  sim::Simulation& simulation_;
  LeaseTable<Control> leases_;
  absl::btree_map<std::string, std::string> live_;
};

}  // namespace belfry::engine
