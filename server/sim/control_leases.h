#pragma once

#include <absl/container/btree_map.h>

#include <optional>
#include <string>
#include <utility>

#include "sim/lease_book.h"
#include "sim/simulation.h"

namespace belfry::sim {

enum class ControlEnd : uint8_t { kReleased, kExpired, kRemoved };

// The game's lease on one NPC.
struct Control {
  std::string token;
  std::string request_id;
  NpcIndex npc = 0;  // Once the lease has ended, the NPC may be gone.
  RealDuration lease{};
  bool allow_talks = false;

  std::string npc_id;
  RealTime expires;
  uint64_t sequence = 0;  // Of the last report that counted.
  std::optional<ControlEnd> end;

  auto request() const { return std::pair(npc_id, request_id); }
};

// Who controls which NPC. Leases run on real time, as talks do. One that has ended is remembered
// for a while, so that its holder can learn why. Pointers hold until the next Take or Expire.
// Not thread-safe: the shard's loop owns it.
class ControlLeases {
 public:
  struct Report {
    uint64_t sequence = 0;
    std::optional<Point> position;
    std::optional<Facing> facing;
  };

  explicit ControlLeases(Simulation& simulation) : simulation_(simulation) {}

  // Takes the lease that the first five fields of `wanted` describe; its token must be new. A
  // repeated request gets its first lease again, ended or not. If another has the NPC, this returns
  // that one's lease and false.
  std::pair<const Control*, bool> Take(Control wanted, RealTime now);

  // These return the lease, which may have ended before, or null if the token is unknown.
  const Control* Renew(const std::string& token, const Report& report, RealTime now);
  const Control* Release(const std::string& token, const std::optional<Point>& position,
                         RealTime now);

  // Ends the leases whose time is up.
  void Expire(RealTime now);

  // Must be told of every transition.
  void OnTransition(const Transition& transition);

  // The tokens of the leases that last, by NPC id.
  const absl::btree_map<std::string, std::string>& live() const { return live_; }
  const Control& Get(const std::string& token) const { return leases_.at(token); }

 private:
  Control* Reviewed(const std::string& token, RealTime now);
  void Close(Control& control, ControlEnd why);

  Simulation& simulation_;
  LeaseBook<Control> leases_;
  absl::btree_map<std::string, std::string> live_;
};

}  // namespace belfry::sim
