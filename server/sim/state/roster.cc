#include "sim/state/roster.h"

#include <algorithm>
#include <iterator>
#include <limits>
#include <ranges>
#include <utility>

#include "base/sorted_set.h"

namespace belfry::sim {
namespace {

constexpr RoutineIndex kAnyRoutine = std::numeric_limits<RoutineIndex>::max();

// With more NPCs than this, one pass over all is quicker than a search for each.
constexpr size_t kMostSearchedFor = 1000;

RoutineIndex RoutineKeyOf(const Newcomer& newcomer) {
  return newcomer.traits->variants.empty() ? newcomer.routine : kAnyRoutine;
}

}  // namespace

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
  const auto likely = by_seed_.find(content::SeedOf(id));
  if (likely != by_seed_.end() && people_[likely->second].CompareId(id) == 0) return likely->second;
  const size_t rank = RankOf(id);
  if (rank == by_id_.size() || people_[by_id_[rank]].CompareId(id) != 0) return std::nullopt;
  return by_id_[rank];
}

size_t Roster::RankOf(std::string_view id) const {
  const auto is_before = [&](NpcIndex npc) { return people_[npc].CompareId(id) < 0; };
  return std::ranges::partition_point(by_id_, is_before) - by_id_.begin();
}

RosterEntry Roster::EntryOf(NpcIndex npc) const {
  const auto spawned = newcomers_.find(npc);
  return spawned == newcomers_.end() ? RosterEntry(people_[npc]) : RosterEntry(spawned->second);
}

std::vector<NpcIndex> Roster::InOrderOfId(const NpcSet& npcs) const {
  std::vector<NpcIndex> sorted;
  sorted.reserve(npcs.size());
  if (npcs.size() > kMostSearchedFor + by_id_.size() / 256) {
    std::ranges::copy_if(by_id_, std::back_inserter(sorted),
                         [&](NpcIndex npc) { return npcs.contains(npc); });
  } else {
    sorted = npcs.list();
    std::ranges::sort(sorted, InOrderOfId());
  }
  return sorted;
}

// From the back, with a binary search for each, since a linear merge would compare every NPC's id.
void Roster::Merge(std::span<const NpcIndex> added, std::vector<NpcIndex>& npcs) const {
  npcs.resize(npcs.size() + added.size());
  auto merged = npcs.end();
  auto rest_end = merged - std::ssize(added);
  for (const NpcIndex npc : std::views::reverse(added)) {
    const auto after = std::lower_bound(npcs.begin(), rest_end, npc, InOrderOfId());
    merged = std::move_backward(after, std::exchange(rest_end, after), merged);
    *--merged = npc;
  }
}

std::span<const NpcIndex> Roster::Around(const content::Character& character) const {
  const size_t first = RankOf(character.crowd ? character.id + "_0" : character.id);
  const size_t end = character.crowd ? RankOf(character.id + "_:")  // It comes after the digits.
                                     : std::min(first + 1, by_id_.size());
  return std::span(by_id_).subspan(first, end - first);
}

std::vector<NpcIndex> Roster::NewcomersThatMayHave(std::span<const RoutineIndex> routines) const {
  std::vector<NpcIndex> npcs;
  const auto add = [&](RoutineIndex routine) {
    std::ranges::copy(base::PairedWith(newcomers_by_routine_, routine), std::back_inserter(npcs));
  };
  std::ranges::for_each(routines, add);
  add(kAnyRoutine);
  return npcs;
}

std::vector<NpcIndex> Roster::Add(std::span<const RosterEntry> entries) {
  ++revision_;
  std::vector<NpcIndex> added;
  added.reserve(entries.size());
  if (people_.empty()) people_.reserve(WithRoomToGrow(entries.size()));
  for (const RosterEntry& entry : entries) {
    if (free_.empty()) {
      added.push_back(people_.size());
      people_.emplace_back();
    } else {
      added.push_back(free_.back());
      free_.pop_back();
    }
    people_[added.back()] = entry.person;
    if (entry.person.number() == 0) by_seed_[entry.person.seed()] = added.back();
    if (entry.newcomer != nullptr) AddNewcomer(added.back(), entry.newcomer);
  }
  if (!std::ranges::is_sorted(added, InOrderOfId())) std::ranges::sort(added, InOrderOfId());
  Merge(added, by_id_);
  return added;
}

void Roster::Remove(std::span<const NpcIndex> npcs) {
  if (npcs.empty()) return;
  ++revision_;
  // One is the usual case. Erasing each of several would move the rest each time.
  if (npcs.size() == 1) by_id_.erase(std::ranges::lower_bound(by_id_, npcs[0], InOrderOfId()));
  for (const NpcIndex npc : npcs) {
    by_seed_.erase(people_[npc].seed());
    people_[npc] = {};
    if (const auto newcomer = newcomers_.extract(npc)) {
      newcomers_by_routine_.erase({RoutineKeyOf(*newcomer.mapped()), npc});
    }
    free_.push_back(npc);
  }
  if (npcs.size() > 1) std::erase_if(by_id_, [&](NpcIndex npc) { return !Has(npc); });
}

void Roster::ReplaceAll(std::vector<Person>& people, Newcomers newcomers) {
  ++revision_;
  people_.swap(people);
  newcomers_.clear();
  newcomers_by_routine_.clear();
  for (auto& [npc, newcomer] : newcomers) AddNewcomer(npc, std::move(newcomer));
}

void Roster::AddNewcomer(NpcIndex npc, std::shared_ptr<const Newcomer> newcomer) {
  newcomers_by_routine_.emplace(RoutineKeyOf(*newcomer), npc);
  newcomers_[npc] = std::move(newcomer);
}

}  // namespace belfry::sim
