#include "wire.h"

namespace belfry {

Feelings FromWire(const v1::Feelings& feelings) {
  return {feelings.trust(), feelings.fear(), feelings.intimacy()};
}

Relationship FromWire(const v1::Relationship& relationship) {
  Relationship out{.npc_id = relationship.npc_id(),
                   .player_id = relationship.player_id(),
                   .feelings = FromWire(relationship.feelings()),
                   .demeanour = relationship.demeanour(),
                   .from_model = relationship.from_model(),
                   .turn_count = relationship.turn_count()};
  if (relationship.has_last_turn()) {
    const v1::Relationship::Turn& turn = relationship.last_turn();
    out.last_turn = {TimeFromWire(turn.time_ms()), turn.interaction_id(), turn.text()};
  }
  return out;
}

Reaction FromWire(const v1::ReportInteractionResponse& response) {
  return {FromWire(response.relationship()), FromWire(response.before()),
          response.interaction_data_json()};
}

Scene::Member FromWire(const v1::Scene::Member& member) {
  Scene::Member out{FromWire(member.npc()), FromWire(member.relationship())};
  if (member.has_set_off_ms()) out.set_off = TimeFromWire(member.set_off_ms());
  return out;
}

Scene FromWire(const v1::Scene& scene) {
  return {.time = TimeFromWire(scene.time_ms()),
          .date = FromWire(scene.date()),
          .room_id = scene.room_id(),
          .room_name = scene.room_name(),
          .members = ListFromWire(scene.members()),
          .omitted_count = scene.omitted_count(),
          .text = scene.text()};
}

v1::Feelings ToWire(const Feelings& feelings) {
  v1::Feelings out;
  out.set_trust(feelings.trust);
  out.set_fear(feelings.fear);
  out.set_intimacy(feelings.intimacy);
  return out;
}

v1::Viewpoint ToWire(const Viewpoint& viewpoint) {
  v1::Viewpoint out;
  out.set_player_id(viewpoint.player_id);
  *out.mutable_position() = ToWire(viewpoint.position);
  out.set_player_name(viewpoint.player_name);
  out.set_max_npcs(viewpoint.max_npcs);
  return out;
}

}  // namespace belfry
