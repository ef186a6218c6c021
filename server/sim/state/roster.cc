#include "sim/state/roster.h"

#include <algorithm>
#include <utility>

namespace belfry::sim {

std::vector<RosterEntry> RosterEntriesOf(const World& world, const Directions& directions) {
  std::vector<RosterEntry> entries;
  entries.reserve(PopulationOf(world) + directions.spawned.size());
  for (const Person& person : PeopleOf(world)) {
    if (directions.removed.empty() || !directions.removed.contains(person.id())) {
      entries.emplace_back(person);
    }
  }
  const auto content_count = std::ssize(entries);
  for (const auto& newcomer : directions.spawned) {
    if (!directions.removed.contains(newcomer->id)) entries.emplace_back(newcomer);
  }
  std::ranges::sort(entries.begin() + content_count, entries.end(), std::less(),
                    &RosterEntry::person);
  std::ranges::inplace_merge(entries, entries.begin() + content_count, std::less(),
                             &RosterEntry::person);
  return entries;
}

std::optional<NpcIndex> Roster::Find(std::string_view id) const {
  const size_t rank = RankOf(id);
  if (rank == by_id_.size() || IdOf(by_id_[rank]) != id) return std::nullopt;
  return by_id_[rank];
}

size_t Roster::RankOf(std::string_view id) const {
  const auto is_before = [&](NpcIndex npc) { return IdOf(npc) < id; };
  return std::ranges::partition_point(by_id_, is_before) - by_id_.begin();
}

RosterEntry Roster::EntryOf(NpcIndex npc) const {
  const auto spawned = newcomers_.find(npc);
  return spawned == newcomers_.end() ? RosterEntry(people_[npc]) : RosterEntry(spawned->second);
}

std::vector<NpcIndex> Roster::Add(std::span<const RosterEntry> entries) {
  std::vector<NpcIndex> added;
  added.reserve(entries.size());
  if (people_.empty()) people_.reserve(entries.size());
  for (const RosterEntry& entry : entries) {
    if (free_.empty()) {
      added.push_back(people_.size());
      people_.emplace_back();
    } else {
      added.push_back(free_.back());
      free_.pop_back();
    }
    Replace(added.back(), entry);
  }
  const auto by_id = InOrderOfId();
  if (!std::ranges::is_sorted(added, by_id)) std::ranges::sort(added, by_id);
  // A binary search for each, since a linear merge would compare every NPC's id.
  std::vector<NpcIndex> merged;
  merged.reserve(by_id_.size() + added.size());
  auto rest = by_id_.begin();
  for (const NpcIndex npc : added) {
    const auto after = std::lower_bound(rest, by_id_.end(), npc, by_id);
    merged.insert(merged.end(), std::exchange(rest, after), after);
    merged.push_back(npc);
  }
  merged.insert(merged.end(), rest, by_id_.end());
  by_id_ = std::move(merged);
  return added;
}

void Roster::Remove(std::span<const NpcIndex> npcs) {
  ++revision_;
  for (const NpcIndex npc : npcs) {
    people_[npc] = {};
    newcomers_.erase(npc);
    free_.push_back(npc);
  }
  std::erase_if(by_id_, [&](NpcIndex npc) { return !Has(npc); });
}

void Roster::Replace(NpcIndex npc, const RosterEntry& entry) {
  ++revision_;
  people_[npc] = entry.person;
  if (entry.newcomer != nullptr) {
    newcomers_[npc] = entry.newcomer;
  } else {
    newcomers_.erase(npc);
  }
}

}  // namespace belfry::sim
