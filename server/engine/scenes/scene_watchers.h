#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/options.h"
#include "engine/scenes/nearby_npcs.h"
#include "engine/scenes/scene_builder.h"
#include "nav/grid.h"

namespace belfry::engine {

using SceneStream = watch::StreamWriter<v1::WatchSceneResponse>;

// The WatchScene subscriptions. A scene is drafted again only when something in it may have
// changed, read from the disk only if the draft differs, and sent only if the result differs. In
// between, a flush only checks the walkers that are near. Changes to NPCs are throttled to one
// draft every 250 ms, which coalesces a crowd's arrivals and departures. Not thread-safe: the
// shard's loop owns it.
class SceneWatchers {
 public:
  SceneWatchers(const sim::Simulation& simulation, watch::Watchers& watchers, SceneBuilder& builder,
                const RealClocks& clocks);

  // If it succeeds, `stream` must last until it is removed or closed.
  absl::Status Add(const v1::WatchSceneRequest& request, SceneStream& stream);
  absl::StatusOr<v1::MoveSceneWatchResponse> Move(const v1::MoveSceneWatchRequest& request);
  void OnWritten(const SceneStream& stream);
  void Remove(const SceneStream& stream);
  void CloseAll(const absl::Status& status);
  size_t size() const { return slot_of_stream_.size(); }

  // Invalidation. Call the first when a player's relationships have changed, and the second when
  // anything may have, as after a new flag, order or content.
  void OnRelationships(const std::string& player_id);
  void OnBulkChange() { all_outdated_ = true; }

  // As in watch::Watchers.
  void BeginRound() { left_in_round_ = slots_.size(); }
  bool FlushSome();

 private:
  using Slot = nav::Grid::Id;

  struct Subscription {
    SceneStream& stream;
    std::string id;
    v1::Viewpoint viewpoint;
    NearbyNpcs nearby;
    uint64_t sequence = 0;

    // As of the last draft.
    absl::flat_hash_set<sim::NpcIndex> present;
    std::optional<size_t> draft_hash;  // Unset forces a read of the relationships.
    bool stale = false;                // An NPC in the scene has changed, or one has entered.
    base::RealTime throttled_until;

    // What the client has been sent.
    bool has_sent_id = false;
    std::optional<size_t> sent_hash;
    uint64_t sent_sequence = 0;
    base::RealTime heartbeat_due;
    base::GameTime changes_at = base::kNever;  // By the passing of time alone.
    bool busy = false;                         // A read or a write is in flight.
  };

  void OnChange(sim::NpcIndex npc, const nav::Box& box);
  bool NeedsRebuild(Subscription& subscription) const;
  void Rebuild(Slot slot);
  void OnScene(Subscription& subscription, uint64_t sequence, size_t draft_hash,
               absl::StatusOr<v1::Scene> scene);
  void SendIfNeeded(Subscription& subscription, uint64_t sequence, std::optional<v1::Scene> scene);

  const sim::Simulation& simulation_;
  watch::Watchers& watchers_;
  SceneBuilder& builder_;
  const RealClocks& clocks_;

  std::vector<std::shared_ptr<Subscription>> slots_;  // A read in flight holds a weak_ptr.
  std::vector<Slot> free_slots_;
  absl::flat_hash_map<const SceneStream*, Slot> slot_of_stream_;
  absl::flat_hash_map<std::string, Slot> slot_of_id_;
  absl::flat_hash_map<std::string, std::vector<Slot>> slots_of_player_;
  nav::Grid bounds_;  // Spatial index of the subscriptions, as of their last drafts.
  bool all_outdated_ = false;
  Slot next_in_round_ = 0;
  size_t left_in_round_ = 0;
};

}  // namespace belfry::engine
