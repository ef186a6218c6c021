#include "sim/reload/reload_plan.h"

#include <algorithm>
#include <utility>

namespace belfry::sim {

ContentEdit::ContentEdit(std::shared_ptr<const World> running, std::shared_ptr<const World> edited)
    : before(std::move(running)),
      after(std::move(edited)),
      diff(*before, *after),
      index(std::make_shared<ContentIndex>(*after)) {
  if (diff.has_same_map()) return;
  router = std::make_shared<nav::Router>(after);
  markers.emplace(*before, *after);
}

ReloadPlan::ReloadPlan(std::shared_ptr<const ContentEdit> edit, const Roster& roster,
                       Directions lasting)
    : content(std::move(edit)), directions(std::move(lasting)) {
  std::ranges::sort(directions.spawned, {}, &Newcomer::id);
  const content::WorldDiff& diff = content->diff;
  inputs.routines = diff.edited_routines();
  people.reserve(WithRoomToGrow(roster.index_limit()));
  people.resize(roster.index_limit());
  for (const NpcIndex npc : roster.by_id()) {
    const Person& person = roster[npc];
    if (!roster.IsNewcomer(npc)) {
      const auto& [character, is_edited] = diff.CounterpartOf(person.character());
      if (character != nullptr && !is_edited) {
        people[npc] = person.As(*character);
        continue;
      }
    }
    const std::optional<RosterEntry> entry = CounterpartOf(roster, npc);
    if (!entry) {
      removed.push_back(npc);
      inputs.npc_ids.push_back(person.id());
      continue;
    }
    people[npc] = entry->person;
    if (entry->newcomer) newcomers[npc] = entry->newcomer;
    const bool is_unchanged = entry->newcomer && roster.IsNewcomer(npc) &&
                              diff.AreAlike(person.character(), *entry->newcomer);
    if (!is_unchanged) inputs.npcs.push_back(npc);
  }
  FindAdded(roster);
}

std::optional<RosterEntry> ReloadPlan::CounterpartOf(const Roster& roster, NpcIndex npc) const {
  const std::string id = roster.IdOf(npc);
  if (const std::optional<Person> person = FindPerson(*content->after, id)) {
    return RosterEntry(*person);
  }
  const auto spawned = std::ranges::lower_bound(directions.spawned, id, {}, &Newcomer::id);
  if (spawned == directions.spawned.end() || (*spawned)->id != id) return std::nullopt;
  return RosterEntry(*spawned);
}

void ReloadPlan::FindAdded(const Roster& roster) {
  const auto add_if_new = [&](RosterEntry entry) {
    std::string id = entry.person.id();
    if (directions.removed.contains(id) || roster.Find(id)) return;
    inputs.npc_ids.push_back(std::move(id));
    added.push_back(std::move(entry));
  };
  for (const content::Character* character : content->diff.edited_characters()) {
    if (!character->crowd) add_if_new(RosterEntry(Person(*character)));
    for (uint32_t number = 1; character->crowd && number <= character->crowd->count; ++number) {
      add_if_new(RosterEntry(Person(*character, number)));
    }
  }
  for (const auto& newcomer : directions.spawned) add_if_new(RosterEntry(newcomer));
  std::ranges::sort(added, std::less(), &RosterEntry::person);
}

}  // namespace belfry::sim
