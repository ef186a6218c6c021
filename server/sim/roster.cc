#include "sim/roster.h"

#include <algorithm>

namespace belfry::sim {

std::vector<Recruit> CastOf(const World& world, const Directions& directions) {
  std::vector<Recruit> cast;
  cast.reserve(world.npcs.size() + directions.spawned.size());
  for (const content::Character& character : world.npcs) {
    if (!directions.removed.contains(character.id)) cast.emplace_back(world, character);
  }
  const auto of_the_content = std::ssize(cast);
  for (const auto& newcomer : directions.spawned) cast.emplace_back(newcomer);
  std::ranges::sort(cast.begin() + of_the_content, cast.end(), {}, &Recruit::id);
  std::ranges::inplace_merge(cast, cast.begin() + of_the_content, {}, &Recruit::id);
  return cast;
}

std::optional<NpcIndex> Roster::Find(std::string_view id) const {
  const auto found = std::ranges::lower_bound(
      by_id_, id, {}, [&](NpcIndex npc) -> std::string_view { return IdOf(npc); });
  if (found == by_id_.end() || IdOf(*found) != id) return std::nullopt;
  return *found;
}

std::vector<NpcIndex> Roster::Add(std::span<const Recruit> recruits) {
  std::vector<NpcIndex> added;
  added.reserve(recruits.size());
  for (const Recruit& recruit : recruits) {
    if (free_.empty()) {
      added.push_back(members_.size());
      members_.emplace_back();
    } else {
      added.push_back(free_.back());
      free_.pop_back();
    }
    Recast(added.back(), recruit);
  }
  const auto by_id = [&](NpcIndex a, NpcIndex b) { return IdOf(a) < IdOf(b); };
  if (!std::ranges::is_sorted(added, by_id)) std::ranges::sort(added, by_id);
  const auto first_new = by_id_.insert(by_id_.end(), added.begin(), added.end());
  std::ranges::inplace_merge(by_id_, first_new, by_id);
  return added;
}

void Roster::Remove(std::span<const NpcIndex> npcs) {
  for (const NpcIndex npc : npcs) {
    members_[npc] = {};
    newcomers_.erase(npc);
    free_.push_back(npc);
  }
  std::erase_if(by_id_, [&](NpcIndex npc) { return !Has(npc); });
}

void Roster::Recast(NpcIndex npc, const Recruit& recruit) {
  members_[npc] = {recruit.character, recruit.traits};
  if (recruit.newcomer != nullptr) {
    newcomers_[npc] = recruit.newcomer;
  } else {
    newcomers_.erase(npc);
  }
}

}  // namespace belfry::sim
