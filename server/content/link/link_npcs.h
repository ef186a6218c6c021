#pragma once

#include <map>
#include <memory>
#include <span>
#include <string_view>

#include "content/link/draft.h"
#include "content/link/scope.h"
#include "content/model/world.h"

namespace belfry::content {

// Links NPCs and crowds one at a time, and lets those with equal traits share them.
class NpcLinker {
 public:
  // `world` has its routines, to which `routines` belong.
  NpcLinker(Scope& scope, const World& world, std::span<const RoutineReferences> routines)
      : scope_(scope), world_(world), routines_(routines) {}

  Character Link(const CrowdDraft& written);

  // Call it once `world` has its crowds.
  Character Link(const NpcDraft& npc);

 private:
  Character LinkCharacter(const NpcDraft& npc);
  std::shared_ptr<const Traits> LinkTraits(const NpcDraft& npc);
  void RequireHome(const NpcDraft& npc, RoutineIndex routine, std::string_view complaint);
  void AddToPopulation(const CrowdDraft& crowd);

  Scope& scope_;
  const World& world_;
  std::span<const RoutineReferences> routines_;
  std::map<Traits, std::shared_ptr<const Traits>> traits_;
  uint64_t in_crowds_ = 0;
};

}  // namespace belfry::content
