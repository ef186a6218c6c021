#pragma once

#include <absl/container/btree_set.h>
#include <absl/container/flat_hash_map.h>

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "sim/state/directions.h"
#include "sim/state/npc_set.h"

namespace belfry::sim {

// An NPC's identity: a spawned NPC, or one of a World, which must outlive its time in the roster.
struct RosterEntry {
  explicit RosterEntry(const Person& of_world) : person(of_world) {}
  explicit RosterEntry(std::shared_ptr<const Newcomer> spawned)
      : person(*spawned), newcomer(std::move(spawned)) {}

  Person person;
  std::shared_ptr<const Newcomer> newcomer;
};

// Everyone that a world has under these directions, in order of id.
std::vector<RosterEntry> RosterEntriesOf(const World& world, const Directions& directions);

// The capacity for a list with an item for each NPC, so that spawning does not have to move it.
// What is unused takes no memory.
constexpr size_t WithRoomToGrow(size_t npcs) { return 2 * npcs; }

// The NPCs that exist, by index and by id. An index is stable until its NPC is removed, across
// reloads too, and is then reused from a free list. The first to be added are numbered in the order
// given.
class Roster {
 public:
  // Every index is below this, but not every index below it is in use.
  size_t index_limit() const { return people_.size(); }
  bool Has(NpcIndex npc) const { return people_[npc].exists(); }

  const std::vector<NpcIndex>& by_id() const { return by_id_; }
  std::optional<NpcIndex> Find(std::string_view id) const;

  // Where in by_id() the NPC with this id is, or would be.
  size_t RankOf(std::string_view id) const;

  // Compares indices in order of id.
  auto InOrderOfId() const {
    return [this](NpcIndex a, NpcIndex b) { return people_[a] < people_[b]; };
  }

  std::vector<NpcIndex> InOrderOfId(const NpcSet& npcs) const;

  // Adds some NPCs to others. All are in order of id.
  void Merge(std::span<const NpcIndex> added, std::vector<NpcIndex>& npcs) const;

  // A part of by_id() that has the NPC or the members of the crowd, and may have others.
  std::span<const NpcIndex> Around(const content::Character& character) const;

  // The spawned NPCs that have one of these routines, or any variant.
  std::vector<NpcIndex> NewcomersThatMayHave(std::span<const RoutineIndex> routines) const;

  bool IsNewcomer(NpcIndex npc) const { return newcomers_.contains(npc); }

  const Person& operator[](NpcIndex npc) const { return people_[npc]; }
  const content::Traits& TraitsOf(NpcIndex npc) const { return people_[npc].traits(); }
  std::string IdOf(NpcIndex npc) const { return people_[npc].id(); }

  RosterEntry EntryOf(NpcIndex npc) const;

  // Changes whenever an NPC is added, removed or replaced.
  uint64_t revision() const { return revision_; }

  // The ids must be new. Returns the indices, in order of id.
  std::vector<NpcIndex> Add(std::span<const RosterEntry> entries);
  void Remove(std::span<const NpcIndex> npcs);

  // For a reload: gives each NPC its new entry, with the same id. `people` gets the old ones.
  using Newcomers = absl::flat_hash_map<NpcIndex, std::shared_ptr<const Newcomer>>;
  void ReplaceAll(std::vector<Person>& people, Newcomers newcomers);

 private:
  void AddNewcomer(NpcIndex npc, std::shared_ptr<const Newcomer> newcomer);

  std::vector<Person> people_;
  std::vector<NpcIndex> by_id_;
  // A shortcut to those who are in no crowd. Of two with one seed, it has at most one.
  absl::flat_hash_map<uint32_t, NpcIndex> by_seed_;
  std::vector<NpcIndex> free_;
  Newcomers newcomers_;
  absl::btree_set<std::pair<RoutineIndex, NpcIndex>> newcomers_by_routine_;
  uint64_t revision_ = 0;
};

}  // namespace belfry::sim
