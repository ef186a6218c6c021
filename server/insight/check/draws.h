#pragma once

#include <memory>
#include <vector>

#include "content/model/person.h"
#include "content/model/world.h"

// What the check does about chance, `any_of` and `vary_minutes`.
namespace belfry::insight {

// Which NPCs have days that depend on their own draws.
class PersonalDraws {
 public:
  explicit PersonalDraws(const content::World& world);

  bool Affect(const content::Person& npc) const;

 private:
  std::vector<bool> routines_;
};

// A world whose cases can be enumerated, however unlikely they are: no start varies, and each
// chance above 0 is a flag. Those flags come after the world's own, and each is named by a phrase
// such as "the chance at a.json:9 holds". While they are off, the chances of variants, entries and
// plans fail, and those of markers and ways hold. It is `world` itself if nothing differs.
std::shared_ptr<const content::World> WithChancesAsFlags(
    const std::shared_ptr<const content::World>& world);

}  // namespace belfry::insight
