#include "sim/schedule/dependents.h"

#include <algorithm>

namespace belfry::sim {

Dependents::Dependents(const World& world, std::span<const FlagIndex> flags)
    : flags_(flags.begin(), flags.end()) {
  everyone_ = std::ranges::any_of(world.closables,
                                  [&](const content::Closable& way) { return Names(way.when); });
  if (everyone_) return;
  const auto is_affected = [&](const content::Entry& entry) {
    return Names(entry.when) || std::ranges::any_of(entry.plans, [&](const Plan& plan) {
             return IsAffected(world, plan);
           });
  };
  routines_.reserve(world.routines.size());
  for (const content::Routine& routine : world.routines) {
    routines_.push_back(std::ranges::any_of(routine.entries, is_affected));
  }
}

bool Dependents::Includes(const Person& npc) const {
  return everyone_ || routines_[npc.routine()] ||
         std::ranges::any_of(npc.traits().variants, [&](const content::Variant& variant) {
           return routines_[variant.routine] || Names(variant.when);
         });
}

bool Dependents::Names(const content::Condition& when) const {
  const auto is_one = [&](FlagIndex flag) { return std::ranges::binary_search(flags_, flag); };
  return std::ranges::any_of(when.flags, is_one) || std::ranges::any_of(when.not_flags, is_one);
}

bool Dependents::IsAffected(const World& world, const Plan& plan) const {
  const Mode mode = plan.act->mode;
  if (mode == Mode::kFollow || (mode == Mode::kChat && !plan.act->with.empty())) return true;
  return Names(plan.when) || std::ranges::any_of(plan.places, [&](const content::Place& place) {
           return place.marker && Names(world.markers[*place.marker].when);
         });
}

}  // namespace belfry::sim
