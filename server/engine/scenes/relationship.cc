#include "engine/scenes/relationship.h"

#include <algorithm>
#include <chrono>

namespace belfry::engine {

RelationshipContext::RelationshipContext(const sim::Simulation& simulation, sim::NpcIndex npc)
    : world_(simulation.context().shared_world()),
      now_(simulation.now()),
      activity_(social::ActivityOf(simulation.roster()[npc], simulation.npc(npc))),
      starting_(simulation.roster().TraitsOf(npc).relationship) {}

Record RelationshipContext::Toward(const std::string& player_id, store::Players& saved) const {
  return saved.Find(player_id, npc_id())
      .value_or(Record{player_id, npc_id(), starting_.trust, starting_.fear, starting_.intimacy});
}

Record RelationshipContext::After(Record record, const Turn& turn) const {
  const auto add = [](int32_t& scale, int32_t amount) {
    return scale = std::clamp(scale + amount, 0, content::kTopOfScale);
  };
  const content::Feelings feelings{add(record.trust, turn.adds.trust),
                                   add(record.fear, turn.adds.fear),
                                   add(record.intimacy, turn.adds.intimacy)};
  ++record.turns;
  record.turn_ms = base::ToMillis(now_);
  record.interaction_id = turn.interaction_id;
  record.text = turn.text;
  record.demeanour = social::PersonalDemeanour(*world_, activity_, feelings, turn.interaction_id);
  record.model_demeanour.clear();
  return record;
}

v1::Relationship RelationshipContext::Encode(const Record& record) const {
  // The clock may have gone back since.
  const bool has_faded =
      std::chrono::abs(now_ - base::FromMillis(record.turn_ms)) > world_->tuning.mood;
  const std::string& words =
      social::PersonalDemeanour(*world_, activity_, {record.trust, record.fear, record.intimacy},
                                has_faded ? "" : record.interaction_id);
  v1::Relationship out = EncodeAsSaved(record);
  if (has_faded || words != record.demeanour) {
    out.set_demeanour(words);
    out.set_from_model(false);
  }
  return out;
}

v1::Relationship EncodeAsSaved(const Record& record) {
  v1::Relationship out;
  out.set_npc_id(record.npc_id);
  out.set_player_id(record.player_id);
  *out.mutable_feelings() = FeelingsOf(record);
  out.set_from_model(!record.model_demeanour.empty());
  out.set_demeanour(out.from_model() ? record.model_demeanour : record.demeanour);
  out.set_turn_count(record.turns);
  if (record.turns == 0) return out;
  v1::Relationship::Turn& turn = *out.mutable_last_turn();
  turn.set_time_ms(record.turn_ms);
  turn.set_interaction_id(record.interaction_id);
  turn.set_text(record.text);
  return out;
}

v1::Feelings FeelingsOf(const Record& record) {
  v1::Feelings out;
  out.set_trust(record.trust);
  out.set_fear(record.fear);
  out.set_intimacy(record.intimacy);
  return out;
}

}  // namespace belfry::engine
