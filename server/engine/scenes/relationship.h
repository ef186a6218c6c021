#pragma once

#include <memory>
#include <string>

#include "belfry/v1/relationship.pb.h"
#include "sim/simulation.h"
#include "social/demeanour.h"
#include "store/players.h"

namespace belfry::engine {

using Record = store::RelationshipRecord;

// One interaction of a player with an NPC, as the game reports it.
struct Turn {
  std::string interaction_id;  // May be empty, as may the text.
  content::Feelings adds;
  std::string text;
};

// An immutable snapshot of what one NPC's relationships depend on. It stays valid while a record is
// read, and can be used on any thread.
class RelationshipContext {
 public:
  RelationshipContext(const sim::Simulation& simulation, sim::NpcIndex npc);

  const std::string& npc_id() const { return activity_.npc_id; }

  // Its relationship with a player, which has the starting values until their first turn.
  Record Toward(const std::string& player_id, store::Players& saved) const;

  Record After(Record record, const Turn& turn) const;

  // Encodes with the current demeanour. The model's words replace the rules' words until the rules
  // give different ones, or the turn has faded.
  v1::Relationship Encode(const Record& record) const;

 private:
  std::shared_ptr<const sim::World> world_;
  base::GameTime now_;
  social::NpcActivity activity_;
  content::Feelings starting_;
};

// Encodes with the demeanour stored at its last turn.
v1::Relationship EncodeAsSaved(const Record& record);

v1::Feelings FeelingsOf(const Record& record);

}  // namespace belfry::engine
