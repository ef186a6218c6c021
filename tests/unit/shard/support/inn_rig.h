#pragma once

#include <string>
#include <vector>

#include "support/inn.h"
#include "unit/shard/support/rig.h"

namespace belfry::test {

using Ids = std::vector<std::string>;

inline Ids IdsIn(const v1::Scene& scene) {
  Ids ids;
  for (const v1::Scene::Member& member : scene.members()) ids.push_back(member.npc().id());
  return ids;
}

// "40 0 5".
inline std::string Scales(const v1::Relationship& relationship) {
  const v1::Feelings& feelings = relationship.feelings();
  return absl::StrCat(feelings.trust(), " ", feelings.fear(), " ", feelings.intimacy());
}

// A paused shard of the inn. Requests, or their main parts, are in text format.
class InnRig : public Rig {
 public:
  explicit InnRig(const std::string& content = Inn()) : Rig(content) { SetTime("11:00"); }

  absl::StatusOr<v1::GetSceneResponse> GetScene(const std::string& viewpoint) {
    return Await(shard().scenes(), &engine::SceneBuilder::Get, "viewpoint {" + viewpoint + "}");
  }

  v1::Scene SceneAt(const std::string& position, const std::string& more = "player_id: 'ann'") {
    return GetScene("position {" + position + "} " + more).value().scene();
  }

  absl::StatusOr<v1::ReportInteractionResponse> Interact(const std::string& turn,
                                                         const std::string& player = "ann",
                                                         const std::string& npc = "i:host") {
    return Await(shard().relationships(), &api::RelationshipHandler::Report,
                 Pair(player, npc) + turn);
  }

  v1::Relationship Relationship(const std::string& player = "ann",
                                const std::string& npc = "i:host") {
    return Await(shard().relationships(), &api::RelationshipHandler::Get, Pair(player, npc))
        .value()
        .relationship();
  }

  absl::StatusOr<v1::ErasePlayerResponse> Erase(const std::string& player,
                                                const std::string& more = "") {
    return Await(shard().players(), &api::PlayerHandler::Erase,
                 "player_id: '" + player + "' " + more);
  }

  static std::string Pair(const std::string& player = "ann", const std::string& npc = "i:host") {
    return "player_id: '" + player + "' npc_id: '" + npc + "' ";
  }
};

}  // namespace belfry::test
