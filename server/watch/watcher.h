#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "belfry/v1/watch.pb.h"
#include "sim/grid.h"
#include "sim/simulation.h"
#include "watch/area.h"

namespace belfry::watch {

// The clock as watchers should hear of it.
struct ClockNews {
  v1::Clock clock;
  uint64_t revision = 0;  // Grows when the clock does something that a client could not foresee.
};

struct WatchOptions {
  Area area;
  std::optional<sim::RealDuration> positions_every;
  std::vector<sim::NpcIndex> held;  // In view before a reconnection.
};

// What one client has been told, and what it is still owed. It queues NPCs, each at most once, and
// never messages: however long the client does not read, the memory is bounded, and the next
// message holds the latest state.
class Watcher {
 public:
  // `npcs` holds the Reach of every NPC.
  Watcher(std::string id, const sim::Simulation& simulation, const sim::Grid& npcs,
          WatchOptions options);

  const std::string& id() const { return id_; }
  const Area& area() const { return area_; }

  // Does nothing if a later move has come already.
  void Move(uint64_t sequence, Area area);

  void NoteChange(sim::NpcIndex npc);

  // Fills an empty `message` and returns true, unless there is nothing to say.
  bool Compose(const ClockNews& news, sim::RealTime now, v1::WatchResponse& message);

  // Whether the last message was too full for all that was owed.
  bool overflowed() const { return overflowed_; }

 private:
  // Why an NPC is queued. Being queued at all has it checked against the area.
  struct Owed {
    bool change = false;
    bool position = false;
    bool held = false;
  };

  void QueueArea();
  void QueueWalkers(sim::RealTime now);
  Owed& Queue(sim::NpcIndex npc);
  size_t Settle(sim::NpcIndex npc, Owed owed, v1::WatchResponse& message);
  bool AddClock(const ClockNews& news, sim::RealTime now, v1::WatchResponse& message);

  std::string id_;
  const sim::Simulation& simulation_;
  const sim::Grid& npcs_;
  Area area_;
  uint64_t area_sequence_ = 0;

  absl::flat_hash_set<sim::NpcIndex> in_view_;
  absl::flat_hash_set<sim::NpcIndex> walkers_;  // Those that may cross the edge, or owe positions.
  std::deque<sim::NpcIndex> queue_;
  absl::flat_hash_map<sim::NpcIndex, Owed> owed_;
  std::optional<size_t> until_synced_;  // How many of the queue.
  bool overflowed_ = false;

  std::optional<sim::RealDuration> positions_every_;
  sim::RealTime positions_due_;
  sim::GameTime positions_at_;

  struct ClockTold {
    uint64_t revision;
    uint64_t generation;
    sim::RealTime at;
  };
  std::optional<ClockTold> clock_told_;
};

}  // namespace belfry::watch
