#pragma once

#include <absl/container/btree_set.h>
#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <deque>
#include <limits>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "belfry/v1/watch.pb.h"
#include "sim/area.h"
#include "sim/grid.h"
#include "sim/simulation.h"

namespace belfry::watch {

// What every watcher should hear of.
struct News {
  v1::Clock clock;
  uint64_t revision = 0;  // Grows when the clock does something that a client could not foresee.
  uint64_t map_revision = 0;
};

// The space of an area whose own is not in the world, or not yet.
inline constexpr sim::SpaceIndex kNowhere = std::numeric_limits<sim::SpaceIndex>::max();

// Which NPCs a watcher wants.
struct Interest {
  sim::Area area;
  std::string space;  // Of a circle or a box.
};

// Tells a watcher that the NPC at an index is not what it was told of.
struct Edition {
  uint16_t life = 0;     // Grows when the NPC is removed.
  uint16_t profile = 0;  // Grows when more than its activity changes.
};

// What all watchers know of the NPCs.
struct Census {
  sim::Grid reach;
  absl::flat_hash_map<sim::NpcIndex, Edition> editions;  // Of those that are not in their first.

  Edition EditionOf(sim::NpcIndex npc) const {
    const auto found = editions.find(npc);
    return found == editions.end() ? Edition() : found->second;
  }
};

struct WatchOptions {
  Interest interest;
  std::optional<sim::RealDuration> positions_every;
  std::vector<sim::NpcIndex> held;  // In view before a reconnection.
};

// What one client has been told, and what it is still owed. It queues NPCs, each at most once, and
// never messages: however long the client does not read, the memory is bounded, and the next
// message holds the latest state.
class Watcher {
 public:
  Watcher(std::string id, const sim::Simulation& simulation, const Census& census,
          WatchOptions options);

  const std::string& id() const { return id_; }

  // The ground outside which no NPC is in view. Unset if position does not matter.
  const std::optional<sim::Box>& bounds() const { return bounds_; }

  // Does nothing if a later move has come already.
  void Move(uint64_t sequence, Interest interest);

  // The world may have gained the area's space.
  void NoteReload();

  // These two return whether that may bring NextDue forward.
  bool NoteChange(sim::NpcIndex npc);
  bool NoteChangeIfInView(sim::NpcIndex npc);

  void NoteSpawn(sim::NpcIndex npc);

  // NoteChange for those of `changed`, by index, that concern it. It must have bounds.
  void NoteChanges(const std::vector<bool>& changed);

  // What was foreseen of walks no longer holds.
  void NoteJump() { crossings_.clear(); }

  // Until one of these times, Compose has nothing to say unless the news changes.
  struct Due {
    sim::GameTime game = sim::kLongAgo;
    sim::RealTime real = sim::RealTime::max();
  };
  Due NextDue() const;

  // Fills an empty `message` and returns true, unless there is nothing to say.
  bool Compose(const News& news, sim::RealTime now, v1::WatchResponse& message);

  // Whether the last message was too full for all that was owed.
  bool overflowed() const { return overflowed_; }

 private:
  // Why an NPC is queued. Being queued at all has it checked against the area.
  struct Owed {
    bool change = false;
    bool position = false;
    bool held = false;
  };

  void SetInterest(Interest interest);
  std::vector<sim::NpcIndex> InView() const;
  std::vector<sim::NpcIndex> Candidates() const;
  void ReviewArea();
  bool Examine(sim::NpcIndex npc, bool in_view);
  void QueueCrossings();
  void QueuePositions(sim::RealTime now);
  Owed& Queue(sim::NpcIndex npc);
  size_t Settle(sim::NpcIndex npc, Owed owed, v1::WatchResponse& message);
  size_t Update(sim::NpcIndex npc, Owed owed, Edition& told, v1::WatchResponse& message);
  bool AddClock(const News& news, sim::RealTime now, v1::WatchResponse& message);

  std::string id_;
  const sim::Simulation& simulation_;
  const Census& census_;
  Interest interest_;
  std::optional<sim::Box> bounds_;
  uint64_t area_sequence_ = 0;

  absl::flat_hash_map<sim::NpcIndex, Edition> in_view_;
  absl::flat_hash_set<sim::NpcIndex> named_;  // Those that an area of names may hold.
  // When walkers may cross the edge. One whose walk has changed since is looked at in vain.
  absl::btree_set<std::pair<sim::GameTime, sim::NpcIndex>> crossings_;
  std::deque<sim::NpcIndex> queue_;
  absl::flat_hash_map<sim::NpcIndex, Owed> owed_;
  std::vector<sim::NpcIndex> successors_;  // Of those that leave in the message being composed.
  std::optional<size_t> until_synced_;     // How many of the queue.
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
  std::optional<uint64_t> map_told_;
};

}  // namespace belfry::watch
