#include "sim/state/returns.h"

namespace belfry::sim {

Returns::Returns(const World& world, const Directions& directions) {
  for (const auto& [npc_id, time] : directions.returns) {
    const std::optional<Person> person = FindPerson(world, npc_id);
    Add({npc_id, time, person ? std::optional(RosterEntry(*person)) : std::nullopt});
  }
  for (const auto& newcomer : directions.spawned) {
    const auto found = by_id_.find(newcomer->id);
    if (found != by_id_.end()) found->second.entry = RosterEntry(newcomer);
  }
}

const Returns::Return* Returns::Find(const std::string& npc_id) const {
  const auto found = by_id_.find(npc_id);
  return found == by_id_.end() ? nullptr : &found->second;
}

void Returns::Add(Return added) {
  Erase(added.npc_id);
  by_time_.emplace(added.time, added.npc_id);
  std::string npc_id = added.npc_id;
  by_id_.emplace(std::move(npc_id), std::move(added));
}

void Returns::Erase(const std::string& npc_id) {
  ++revision_;
  if (const auto erased = by_id_.extract(npc_id)) by_time_.erase({erased.mapped().time, npc_id});
}

std::vector<Returns::Return> Returns::TakeDue(GameTime now) {
  std::vector<Return> due;
  while (first() <= now) {
    due.push_back(std::move(by_id_.extract(by_time_.begin()->second).mapped()));
    by_time_.erase(by_time_.begin());
  }
  return due;
}

}  // namespace belfry::sim
