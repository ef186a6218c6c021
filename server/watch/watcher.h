#pragma once

#include <absl/container/btree_set.h>
#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <deque>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "belfry/v1/watch.pb.h"
#include "nav/area.h"
#include "nav/grid.h"
#include "sim/simulation.h"
#include "sim/state/npc_set.h"
#include "watch/compactor.h"
#include "watch/public_flags.h"

namespace belfry::watch {

// The world-wide state that is sent to every watcher.
struct WorldUpdate {
  v1::Clock clock;
  uint64_t revision = 0;  // Grows when the clock changes in a way that clients cannot extrapolate.
  uint64_t map_revision = 0;
  uint64_t map_version = 0;  // See WatchResponse for these two.
  uint64_t ways_version = 0;
  PublicFlags::Version public_flags;
};

// Whether a watch or a scene can have the NPC.
inline bool IsInWorld(const sim::Npc& npc) { return npc.exists() && !npc.away(); }

// Version counters, by which a watcher detects that its client's copy of an NPC is outdated.
struct NpcVersion {
  uint16_t generation = 0;  // Grows when the NPC is removed, since its index may be reused.
  uint16_t profile = 0;     // Grows when more than its activity changes.
};

// The spatial index and the versions of all NPCs, shared by every watcher.
struct NpcRegistry {
  nav::Grid bounds;
  absl::flat_hash_map<sim::NpcIndex, NpcVersion> versions;  // Sparse: absent means zero.

  NpcVersion VersionOf(sim::NpcIndex npc) const {
    const auto found = versions.find(npc);
    return found == versions.end() ? NpcVersion() : found->second;
  }
};

struct WatchOptions {
  nav::Interest interest;
  std::optional<base::RealDuration> positions_every;
  std::vector<sim::NpcIndex> held;  // In view before a reconnection.
  bool compact = false;
};

// Interest management and delta replication for one client: which NPCs are in its area of interest,
// and which of them are dirty. It queues NPCs, each at most once, and never messages. So updates
// coalesce: however slow the client, memory is bounded and the next message holds the latest state.
class Watcher {
 public:
  Watcher(std::string id, const sim::Simulation& simulation, const NpcRegistry& registry,
          WatchOptions options);

  const std::string& id() const { return id_; }

  // The bounding box of the area, with its margin. Unset if position does not matter.
  const std::optional<nav::Box>& bounds() const { return bounds_; }

  // Does nothing if a later move has come already. The new area is scanned for the next message, so
  // that moves coalesce when the shard or the client is slow.
  void Move(uint64_t sequence, nav::Interest interest);

  // The world may have gained the area's space.
  void NoteReload();

  // These two return whether that may bring NextDue forward.
  bool NoteChange(sim::NpcIndex npc);
  bool NoteChangeIfInView(sim::NpcIndex npc);

  void NoteSpawn(sim::NpcIndex npc);

  // NoteChange for those of `changed` that concern it.
  void NoteChanges(const sim::NpcSet& changed);

  // A jump invalidates the predicted edge crossings.
  void NoteJump() { crossings_.clear(); }

  // Until one of these times, Compose has nothing to send unless the WorldUpdate changes.
  struct Due {
    base::GameTime game = base::kLongAgo;
    base::RealTime real = base::RealTime::max();
  };
  Due NextDue() const;

  // Fills an empty `message` and returns true, unless there is nothing to say.
  bool Compose(const WorldUpdate& update, base::RealTime now, v1::WatchResponse& message);

  // Whether the last message was full, and left a backlog.
  bool overflowed() const { return overflowed_; }

  bool must_scan() const { return must_scan_; }

 private:
  // An NPC's dirty flags. Any queued NPC is also checked against the area.
  struct Pending {
    bool change = false;
    bool position = false;
    bool held = false;
  };

  void SetInterest(nav::Interest interest);
  std::vector<sim::NpcIndex> InView() const;
  std::vector<sim::NpcIndex> Candidates() const;
  void ScanArea();
  bool CheckInterest(sim::NpcIndex npc, bool in_view);
  void QueueCrossings();
  void QueuePositions(base::RealTime now);
  Pending& Queue(sim::NpcIndex npc);
  size_t AppendDelta(sim::NpcIndex npc, Pending pending, v1::WatchResponse& message);
  size_t AppendChange(sim::NpcIndex npc, Pending pending, NpcVersion& sent_version,
                      v1::WatchResponse& message);
  void ClipForCompactStream(sim::NpcIndex npc, v1::Activity& activity);
  bool NeedsMoreOfWalk(sim::NpcIndex npc) const;
  void AddVersions(const WorldUpdate& update, v1::WatchResponse& message);
  void AddPublicFlags(const PublicFlags::Version& flags, v1::WatchResponse& message);
  bool AddClock(const WorldUpdate& update, base::RealTime now, v1::WatchResponse& message);

  std::string id_;
  const sim::Simulation& simulation_;
  const NpcRegistry& registry_;
  nav::Interest interest_;
  std::optional<nav::Box> bounds_;
  uint64_t area_sequence_ = 0;
  bool must_scan_ = true;

  absl::flat_hash_map<sim::NpcIndex, NpcVersion> in_view_;
  absl::flat_hash_set<sim::NpcIndex> named_;  // The NPCs of a NamedNpcs area.
  // Predicted times at which walkers cross the area's edge. A stale entry only costs a check.
  absl::btree_set<std::pair<base::GameTime, sim::NpcIndex>> crossings_;
  std::deque<sim::NpcIndex> queue_;
  absl::flat_hash_map<sim::NpcIndex, Pending> pending_;
  std::vector<sim::NpcIndex> reused_handles_;  // New NPCs whose handle leaves in this message.
  std::optional<size_t> until_synced_;         // Queued NPCs left to send before `synced`.
  bool overflowed_ = false;
  std::unique_ptr<Compactor> compactor_;  // Null for a plain stream.
  absl::flat_hash_map<sim::NpcIndex, base::GameTime> walks_cut_at_;

  std::optional<base::RealDuration> positions_every_;
  base::RealTime positions_due_;
  base::GameTime positions_at_;

  struct SentClock {
    uint64_t revision;
    uint64_t generation;
    base::RealTime at;
  };
  std::optional<SentClock> sent_clock_;
  std::optional<uint64_t> sent_map_revision_;
  std::optional<uint64_t> sent_ways_version_;
  std::optional<uint64_t> sent_flags_revision_;
};

}  // namespace belfry::watch
