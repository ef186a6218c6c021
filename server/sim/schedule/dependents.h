#pragma once

#include <span>
#include <vector>

#include "sim/types.h"

namespace belfry::sim {

// A conservative filter for the NPCs whose timetables may change with some flags, or with what
// other NPCs do. It has false positives, but no false negatives.
class Dependents {
 public:
  Dependents() = default;  // Everyone.

  // Those who depend on other NPCs, and on these flags, which are sorted.
  Dependents(const World& world, std::span<const FlagIndex> flags);

  bool Includes(const Person& npc) const;

 private:
  bool Names(const content::Condition& when) const;
  bool IsAffected(const World& world, const Plan& plan) const;

  bool everyone_ = true;
  std::vector<FlagIndex> flags_;
  std::vector<bool> routines_;
};

}  // namespace belfry::sim
