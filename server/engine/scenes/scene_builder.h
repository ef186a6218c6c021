#pragma once

#include <span>
#include <vector>

#include "belfry/v1/scene.pb.h"
#include "codec/errors.h"
#include "codec/request_reader.h"
#include "engine/persistence/player_store.h"
#include "engine/scenes/relationship.h"
#include "social/presence.h"
#include "watch/watchers.h"

namespace belfry::engine {

// Builds scenes in two steps: a Draft is taken from the simulation at one moment, and then the
// disk's loop adds the relationships and the text.
// Not thread-safe: the shard's loop owns it.
class SceneBuilder {
 public:
  struct Draft {
    v1::Viewpoint viewpoint;
    v1::Scene scene;                            // Its members are nearest first.
    std::vector<RelationshipContext> contexts;  // One for each member.

    std::vector<sim::NpcIndex> present;  // Including omitted ones.
  };

  SceneBuilder(const sim::Simulation& simulation, watch::Watchers& watchers, PlayerStore& store)
      : simulation_(simulation), watchers_(watchers), store_(store) {}

  void Get(const v1::GetSceneRequest& request, codec::Reply<v1::GetSceneResponse> reply);

  // The other methods take only a viewpoint that has passed this.
  absl::Status Check(const v1::Viewpoint& viewpoint) const;

  social::Presence PresenceAt(const v1::Viewpoint& viewpoint) const;
  // `candidates` has at least those who are present.
  Draft DraftAt(const v1::Viewpoint& viewpoint, std::span<const sim::NpcIndex> candidates) const;
  void Complete(Draft draft, codec::Reply<v1::Scene> reply);

 private:
  void AddMembers(const social::Presence& presence, Draft& draft) const;

  const sim::Simulation& simulation_;
  watch::Watchers& watchers_;
  PlayerStore& store_;
};

}  // namespace belfry::engine
