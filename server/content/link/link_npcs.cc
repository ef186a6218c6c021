#include "content/link/link_npcs.h"

#include <absl/strings/str_format.h>

#include <map>
#include <set>

#include "base/spelling.h"
#include "content/link/chance_keys.h"
#include "content/model/limits.h"
#include "content/model/person.h"

namespace belfry::content {
namespace {

class NpcLinker {
 public:
  NpcLinker(const Draft& draft, Scope& scope, const World& world)
      : draft_(draft), scope_(scope), inherited_(world.default_traits), seed_(world.seed) {}

  Character Link(const NpcDraft& npc) {
    const std::optional<RoutineIndex> routine = scope_.routines.Resolve(npc.routine);
    if (routine) RequireHome(npc, *routine, R"(this npc needs "home")");
    Character character{.id = npc.id.text,
                        .name = npc.name,
                        .routine = routine.value_or(0),
                        .home = scope_.markers.Resolve(npc.home),
                        .traits = LinkTraits(npc),
                        .source = scope_.report.SourceOf(npc.id.where)};
    for (const VariantDraft& variant : npc.variants) {
      character.variant_sources.push_back(scope_.report.SourceOf(variant.where));
    }
    return character;
  }

  Character Link(const CrowdDraft& written) {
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
    Character character = Link(written.members);
    character.spread = written.spread;
    character.crowd = std::make_shared<const Crowd>(std::move(crowd));
    return character;
  }

 private:
  std::shared_ptr<const Traits> LinkTraits(const NpcDraft& npc) {
    Traits traits = npc.traits.Over(inherited_);
    traits.max_talkers = npc.max_talkers;
    traits.relationship = npc.relationship;
    traits.data = npc.data;
    ChanceKeys keys(seed_);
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

  void RequireHome(const NpcDraft& npc, RoutineIndex index, std::string_view complaint) {
    const RoutineDraft& routine = draft_.routines[index];
    if (!npc.home_left_out || !routine.home_left_out) return;
    scope_.report.Add(npc.where, absl::StrFormat("%s, as routine %s has none", complaint,
                                                 base::Quoted(routine.id.text)));
  }

  void AddToPopulation(const CrowdDraft& crowd) {
    const bool had_room = in_crowds_ <= kMaxPopulation;
    in_crowds_ += crowd.count;
    if (!had_room || in_crowds_ <= kMaxPopulation) return;
    scope_.report.Add(crowd.count_where,
                      absl::StrFormat("this brings the world's crowds to %d NPCs, and the limit "
                                      "is %d",
                                      in_crowds_, kMaxPopulation));
  }

  const Draft& draft_;
  Scope& scope_;
  const Traits& inherited_;
  uint64_t seed_;
  std::map<Traits, std::shared_ptr<const Traits>> traits_;
  uint64_t in_crowds_ = 0;
};

}  // namespace

void LinkNpcs(const Draft& draft, Scope& scope, World& world) {
  NpcLinker linker(draft, scope, world);
  for (const CrowdDraft& crowd : draft.crowds) world.crowds.push_back(linker.Link(crowd));
  // The world has only its crowds so far, so FindPerson finds only their members.
  for (const NpcDraft& npc : draft.npcs) {
    const std::optional<MemberId> member = ParseMemberId(npc.id.text);
    if (!member || !FindPerson(world, npc.id.text)) continue;
    scope.report.Add(npc.id.where,
                     absl::StrFormat("npc %s is already a member of crowd %s",
                                     base::Quoted(npc.id.text), base::Quoted(member->crowd)));
  }
  world.npcs.reserve(draft.npcs.size());
  for (const NpcDraft& npc : draft.npcs) world.npcs.push_back(linker.Link(npc));
}

}  // namespace belfry::content
