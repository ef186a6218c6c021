#include "content/link/link_npcs.h"

#include <absl/strings/str_format.h>

#include <set>
#include <utility>
#include <vector>

#include "base/spelling.h"
#include "content/link/chance_keys.h"
#include "content/model/limits.h"
#include "content/model/person.h"

namespace belfry::content {

Character NpcLinker::Link(const CrowdDraft& written) {
  Crowd crowd{.count = written.count};
  std::set<RoutineIndex> seen;
  for (const Name& name : written.routines) {
    const std::optional<RoutineIndex> routine = scope_.routines.Resolve(name);
    if (routine && seen.insert(*routine).second) {
      RequireHome(written.members, *routine, R"(this crowd needs "homes")");
    }
    crowd.routines.push_back(routine.value_or(0));
  }
  // Having no routine is an error, but FindPerson may still be called for its members.
  if (crowd.routines.empty()) crowd.routines.push_back(0);
  for (const Name& name : written.homes) {
    crowd.homes.push_back(scope_.markers.Resolve(name).value_or(0));
  }
  AddToPopulation(written);
  Character character = LinkCharacter(written.members);
  character.spread = written.spread;
  character.crowd = std::make_shared<const Crowd>(std::move(crowd));
  return character;
}

Character NpcLinker::Link(const NpcDraft& npc) {
  if (const std::optional<Person> member = FindMember(world_, npc.id.text)) {
    scope_.report.Add(npc.id.where, absl::StrFormat("npc %s is already a member of crowd %s",
                                                    base::Quoted(npc.id.text),
                                                    base::Quoted(member->character().id)));
  }
  return LinkCharacter(npc);
}

Character NpcLinker::LinkCharacter(const NpcDraft& npc) {
  const std::optional<RoutineIndex> routine = scope_.routines.Resolve(npc.routine);
  if (routine) RequireHome(npc, *routine, R"(this npc needs "home")");
  Character character{.id = npc.id.text,
                      .name = npc.name,
                      .routine = routine.value_or(0),
                      .home = scope_.markers.Resolve(npc.home),
                      .traits = LinkTraits(npc),
                      .source = scope_.report.SourceOf(npc.id.where)};
  std::vector<Source> sources;
  sources.reserve(npc.variants.size());
  for (const VariantDraft& variant : npc.variants) {
    sources.push_back(scope_.report.SourceOf(variant.where));
  }
  character.variant_sources = sources;
  return character;
}

std::shared_ptr<const Traits> NpcLinker::LinkTraits(const NpcDraft& npc) {
  Traits traits = npc.traits.Over(world_.default_traits);
  traits.max_talkers = npc.max_talkers;
  traits.relationship = npc.relationship;
  traits.data = npc.data;
  ChanceKeys keys(world_.seed);
  for (const VariantDraft& variant : npc.variants) {
    traits.variants.push_back({.when = LinkCondition(variant.when, scope_),
                               .routine = scope_.routines.Resolve(variant.routine).value_or(0)});
    if (variant.routine)
      keys.AssignToVariant(traits.variants.back().when.chance, variant.routine->text);
  }
  std::shared_ptr<const Traits>& shared = traits_[traits];
  if (!shared) shared = std::make_shared<const Traits>(std::move(traits));
  return shared;
}

void NpcLinker::RequireHome(const NpcDraft& npc, RoutineIndex routine, std::string_view complaint) {
  if (!npc.home_left_out || !routines_[routine].home_left_out) return;
  scope_.report.Add(npc.where, absl::StrFormat("%s, as routine %s has none", complaint,
                                               base::Quoted(world_.routines[routine].id)));
}

void NpcLinker::AddToPopulation(const CrowdDraft& crowd) {
  const bool had_room = in_crowds_ <= kMaxPopulation;
  in_crowds_ += crowd.count;
  if (!had_room || in_crowds_ <= kMaxPopulation) return;
  scope_.report.Add(
      crowd.count_where,
      absl::StrFormat("this brings the world's crowds to %d NPCs, and the limit is %d", in_crowds_,
                      kMaxPopulation));
}

}  // namespace belfry::content
