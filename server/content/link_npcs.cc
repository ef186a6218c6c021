#include "content/link_npcs.h"

#include <absl/strings/str_format.h>

#include <map>

#include "content/spelling.h"

namespace belfry::content {
namespace {

Traits LinkTraits(const NpcDraft& npc, const Traits& inherited, Scope& scope) {
  Traits traits = npc.traits.Over(inherited);
  traits.max_talkers = npc.max_talkers;
  traits.data = npc.data;
  for (const VariantDraft& variant : npc.variants) {
    traits.variants.push_back({.when = scope.vocabulary.Resolve(variant.when),
                               .routine = scope.routines.Resolve(variant.routine).value_or(0)});
  }
  return traits;
}

void RequireHome(const NpcDraft& npc, const RoutineDraft& routine, Report& report) {
  if (!npc.home_left_out || !routine.home_left_out) return;
  report.Add(npc.where, absl::StrFormat(R"(this npc needs "home", as routine %s has none)",
                                        Quoted(routine.id.text)));
}

}  // namespace

void LinkNpcs(const Draft& draft, Scope& scope, World& world) {
  std::map<Traits, TraitsIndex> shared;
  world.npcs.reserve(draft.npcs.size());
  for (const NpcDraft& npc : draft.npcs) {
    const std::optional<RoutineIndex> routine = scope.routines.Resolve(npc.routine);
    if (routine) RequireHome(npc, draft.routines[*routine], scope.report);
    const auto [traits, added] =
        shared.try_emplace(LinkTraits(npc, world.default_traits, scope), shared.size());
    if (added) world.traits.push_back(traits->first);
    world.npcs.push_back({.id = npc.id.text,
                          .name = npc.name,
                          .routine = routine.value_or(0),
                          .home = scope.markers.Resolve(npc.home),
                          .traits = traits->second});
  }
}

}  // namespace belfry::content
