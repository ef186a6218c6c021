#pragma once

#include <absl/container/flat_hash_map.h>

#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "sim/directions.h"

namespace belfry::sim {

// Who an NPC is: one of a World's, which must outlive its time in the roster, or a newcomer.
struct Recruit {
  Recruit(const World& world, const content::Character& of_world)
      : character(&of_world), traits(&world.traits[of_world.traits]) {}
  explicit Recruit(std::shared_ptr<const Newcomer> spawned)
      : character(&spawned->character), traits(&spawned->traits), newcomer(std::move(spawned)) {}

  const std::string& id() const { return character->id; }

  const content::Character* character;
  const content::Traits* traits;
  std::shared_ptr<const Newcomer> newcomer;
};

// Everyone that a world has under these directions, in order of id.
std::vector<Recruit> CastOf(const World& world, const Directions& directions);

// The NPCs that exist. Each keeps its index until it is removed, over reloads too, and the index
// may then go to another. The first to be added are numbered in the order given.
class Roster {
 public:
  // Every index is below this, but not every index below it is in use.
  size_t index_limit() const { return members_.size(); }
  bool Has(NpcIndex npc) const { return members_[npc].character != nullptr; }

  const std::vector<NpcIndex>& by_id() const { return by_id_; }
  std::optional<NpcIndex> Find(std::string_view id) const;

  const content::Character& CharacterOf(NpcIndex npc) const { return *members_[npc].character; }
  const content::Traits& TraitsOf(NpcIndex npc) const { return *members_[npc].traits; }
  const std::string& IdOf(NpcIndex npc) const { return CharacterOf(npc).id; }

  void Prefetch(NpcIndex npc) const { __builtin_prefetch(&members_[npc]); }

  // The ids must be new. Returns the indices, in order of id.
  std::vector<NpcIndex> Add(std::span<const Recruit> recruits);
  void Remove(std::span<const NpcIndex> npcs);

  // Makes the NPC `recruit`, which has its id.
  void Recast(NpcIndex npc, const Recruit& recruit);

 private:
  struct Member {
    const content::Character* character = nullptr;
    const content::Traits* traits = nullptr;
  };

  std::vector<Member> members_;
  std::vector<NpcIndex> by_id_;
  std::vector<NpcIndex> free_;
  absl::flat_hash_map<NpcIndex, std::shared_ptr<const Newcomer>> newcomers_;
};

}  // namespace belfry::sim
