#pragma once

#include <absl/functional/function_ref.h>

#include <span>
#include <vector>

#include "base/rows.h"
#include "sim/types.h"

namespace belfry::sim {

// The ways in which a plan names another NPC.
enum class Naming : uint8_t { kPartner, kLeader };

// The inputs of one plan or condition that can change while a world runs.
struct InputVisitor {
  static void Ignore(uint32_t /*index*/) {}

  absl::FunctionRef<void(FlagIndex)> flag;
  absl::FunctionRef<void(MarkerIndex)> animals = Ignore;

  void Visit(const content::Condition& when) const;
  void Visit(const World& world, const Plan& plan) const;
};

// An inverted index of one world, from each input of timetables to the routines that read it, and
// from those to the NPCs and crowds that have them. Lists may have duplicates. Immutable.
class DependencyIndex {
 public:
  // A position in World::npcs, or else that many further on in World::crowds.
  using CharacterIndex = uint32_t;

  explicit DependencyIndex(const World& world);

  static const content::Character& CharacterAt(const World& world, CharacterIndex index) {
    return index < world.npcs.size() ? world.npcs[index] : world.crowds[index - world.npcs.size()];
  }

  bool OpensWays(FlagIndex flag) const { return opens_ways_[flag]; }
  std::span<const RoutineIndex> ReadersOfFlag(FlagIndex flag) const { return by_flag_[flag]; }
  std::span<const RoutineIndex> ReadersOfAnimals(MarkerIndex at) const { return by_animals_[at]; }

  // `seed` is that of the id of an NPC or a crowd. The list may also have routines that name
  // others.
  std::span<const RoutineIndex> RoutinesNaming(Naming how, uint32_t seed) const;
  bool HasNaming(Naming how) const { return !by_name(how).all().empty(); }

  // Those that may have the routine on some day, and those with a variant that names the flag.
  std::span<const CharacterIndex> UsersOf(RoutineIndex routine) const { return users_[routine]; }
  std::span<const CharacterIndex> VariedBy(FlagIndex flag) const { return varied_[flag]; }

 private:
  using Rows = base::Rows<uint32_t>;

  const Rows& by_name(Naming how) const {
    return how == Naming::kPartner ? by_partner_ : by_leader_;
  }

  std::vector<bool> opens_ways_;
  Rows by_flag_;
  Rows by_animals_;
  Rows by_partner_;  // These two are hash tables: a row for each remainder of a seed.
  Rows by_leader_;
  Rows users_;
  Rows varied_;
};

}  // namespace belfry::sim
