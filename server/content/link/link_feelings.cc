#include "content/link/link_feelings.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "content/model/person.h"

namespace belfry::content {
namespace {

std::vector<std::string> SortedTexts(const std::vector<Name>& names) {
  std::vector<std::string> texts = TextsOf(names);
  std::ranges::sort(texts);
  return texts;
}

// Greater for a rule that is tried earlier: by priority, then by its number of conditions.
std::pair<int64_t, int64_t> Precedence(const DemeanourDraft* draft) {
  const DemeanourRule& rule = draft->rule;
  const bool conditions[] = {rule.trust.has_value(),    rule.fear.has_value(),
                             rule.intimacy.has_value(), !draft->last_interactions.empty(),
                             rule.modes != 0,           rule.states != 0,
                             rule.drivers != 0,         !draft->npcs.empty()};
  return {draft->priority, std::ranges::count(conditions, true)};
}

DemeanourRule LinkRule(const DemeanourDraft& draft, Scope& scope, const World& world) {
  for (const Name& interaction : draft.last_interactions) scope.interactions.Resolve(interaction);
  for (const Name& npc : draft.npcs) {
    const bool is_crowd = std::ranges::binary_search(world.crowds, npc.text, {}, &Character::id);
    if (is_crowd || FindPerson(world, npc.text)) continue;
    scope.npcs.WarnIfUndefined(npc, "it counts only if the game spawns it");
  }
  DemeanourRule rule = draft.rule;
  rule.last_interactions = SortedTexts(draft.last_interactions);
  rule.npcs = SortedTexts(draft.npcs);
  return rule;
}

}  // namespace

void LinkFeelings(const Draft& draft, Scope& scope, World& world) {
  for (const auto& [id, adds, data] : draft.interactions) {
    world.interactions.push_back({id.text, adds, data});
  }
  std::vector<const DemeanourDraft*> rules;
  rules.reserve(draft.demeanours.size());
  for (const DemeanourDraft& rule : draft.demeanours) rules.push_back(&rule);
  std::ranges::stable_sort(rules, std::greater<>(), Precedence);
  for (const DemeanourDraft* rule : rules) {
    world.demeanours.push_back(LinkRule(*rule, scope, world));
  }
}

}  // namespace belfry::content
