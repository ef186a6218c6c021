#pragma once

#include <optional>
#include <vector>

#include "content/model/world.h"

namespace belfry::content {

// How a world differs from the one that it replaces, apart from where things are written. Making
// one takes as long as reading through both. Both must outlive it, and any thread may read it.
class WorldDiff {
 public:
  // What has become of an NPC or a crowd.
  struct Counterpart {
    const Character* character = nullptr;  // Null if the new world has none of that kind and id.
    bool is_edited = false;
  };

  WorldDiff(const World& before, const World& after);

  // Whether every marker has the same index, and every route and spot is the same.
  bool has_same_map() const { return has_same_map_; }

  // Whether that holds, and so does all else that is not of one routine or NPC: the calendar, the
  // flags, the tuning and the demeanours. If not, any NPC may be concerned.
  bool is_local() const { return is_local_; }

  // These take a routine or a character of the earlier world.
  std::optional<RoutineIndex> CounterpartOf(RoutineIndex routine) const {
    return routines_[routine];
  }
  const Counterpart& CounterpartOf(const Character& character) const;

  bool renumbers_routines() const { return renumbers_routines_; }

  // The earlier world's routines that are edited or gone.
  const std::vector<RoutineIndex>& edited_routines() const { return edited_routines_; }

  // The new world's NPCs and crowds that are new or edited.
  const std::vector<const Character*>& edited_characters() const { return edited_characters_; }

  // The acts of the earlier world that the new one does not share.
  const std::vector<Shared<Act>>& dropped_acts() const { return dropped_acts_; }

  // Whether two characters, one for each world, are the same NPC with the same settings.
  bool AreAlike(const Character& before, const Character& after) const;

 private:
  void CompareRoutines(const World& after);
  std::vector<Counterpart> CompareCharacters(const std::vector<Character>& before,
                                             const std::vector<Character>& after);
  void FindDroppedActs(const World& after);

  const World& before_;
  bool has_same_map_;
  bool is_local_;
  bool renumbers_routines_ = false;
  std::vector<std::optional<RoutineIndex>> routines_;
  std::vector<RoutineIndex> edited_routines_;
  std::vector<Counterpart> npcs_;
  std::vector<Counterpart> crowds_;
  std::vector<const Character*> edited_characters_;
  std::vector<Shared<Act>> dropped_acts_;
};

}  // namespace belfry::content
