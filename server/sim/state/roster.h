#pragma once

#include <absl/container/flat_hash_map.h>

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/state/directions.h"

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

  const Person& operator[](NpcIndex npc) const { return people_[npc]; }
  const content::Traits& TraitsOf(NpcIndex npc) const { return people_[npc].traits(); }
  std::string IdOf(NpcIndex npc) const { return people_[npc].id(); }

  RosterEntry EntryOf(NpcIndex npc) const;

  // Changes whenever an NPC is added, removed or replaced.
  uint64_t revision() const { return revision_; }

  // The ids must be new. Returns the indices, in order of id.
  std::vector<NpcIndex> Add(std::span<const RosterEntry> entries);
  void Remove(std::span<const NpcIndex> npcs);

  // Replaces the NPC's entry. The id must be the same.
  void Replace(NpcIndex npc, const RosterEntry& entry);

 private:
  std::vector<Person> people_;
  std::vector<NpcIndex> by_id_;
  std::vector<NpcIndex> free_;
  absl::flat_hash_map<NpcIndex, std::shared_ptr<const Newcomer>> newcomers_;
  uint64_t revision_ = 0;
};

}  // namespace belfry::sim
