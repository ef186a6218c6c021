#include "sim/schedule/dependency_index.h"

#include <algorithm>

namespace belfry::sim {
namespace {

using IndexRows = base::Rows<uint32_t>;

// `visit_routine(routine, add)` calls `add(row)` for each row that is to list the routine.
IndexRows IndexRoutines(const World& world, size_t rows, const auto& visit_routine) {
  return {rows, [&](const auto& add) {
            for (RoutineIndex index = 0; index < world.routines.size(); ++index) {
              visit_routine(world.routines[index], [&](uint32_t row) { add(row, index); });
            }
          }};
}

// The same for NPCs and crowds.
IndexRows IndexCharacters(const World& world, size_t rows, const auto& visit_character) {
  return {rows, [&](const auto& add) {
            for (uint32_t index = 0; index < world.npcs.size() + world.crowds.size(); ++index) {
              visit_character(DependencyIndex::CharacterAt(world, index),
                              [&](uint32_t row) { add(row, index); });
            }
          }};
}

IndexRows IndexFlags(const World& world) {
  return IndexRoutines(world, world.flags.size(), [&](const auto& routine, const auto& add) {
    const InputVisitor inputs{add};
    for (const content::Entry& entry : routine.entries) inputs.Visit(entry.when);
    ForEachPlanOf(routine, [&](const Plan& plan) { inputs.Visit(world, plan); });
  });
}

IndexRows IndexAnimals(const World& world) {
  return IndexRoutines(world, world.markers.size(), [&](const auto& routine, const auto& add) {
    ForEachPlanOf(routine, [&](const Plan& plan) {
      InputVisitor{InputVisitor::Ignore, add}.Visit(world, plan);
    });
  });
}

void ForEachName(const Act& act, Naming how, const auto& visit) {
  if (how == Naming::kPartner) std::ranges::for_each(act.with, visit);
  if (how == Naming::kLeader && !act.leader.empty()) visit(*act.leader);
}

// A row of its own for every name would need a table of the names as well. With this many rows, few
// share one.
IndexRows IndexNames(const World& world, Naming how) {
  size_t names = 0;
  for (const content::Routine& routine : world.routines) {
    ForEachPlanOf(routine, [&](const Plan& plan) {
      ForEachName(*plan.act, how, [&](std::string_view /*id*/) { ++names; });
    });
  }
  const size_t rows = names == 0 ? 1 : 4 * std::min(names, PopulationOf(world)) + 8191;
  return IndexRoutines(world, rows, [&](const auto& routine, const auto& add) {
    ForEachPlanOf(routine, [&](const Plan& plan) {
      ForEachName(*plan.act, how, [&](std::string_view id) { add(content::SeedOf(id) % rows); });
    });
  });
}

IndexRows IndexUsers(const World& world) {
  return IndexCharacters(world, world.routines.size(), [](const auto& npc, const auto& add) {
    npc.crowd ? void(std::ranges::for_each(npc.crowd->routines, add)) : add(npc.routine);
    for (const content::Variant& variant : npc.traits->variants) add(variant.routine);
  });
}

IndexRows IndexVariants(const World& world) {
  return IndexCharacters(world, world.flags.size(), [](const auto& npc, const auto& add) {
    for (const content::Variant& each : npc.traits->variants) InputVisitor{add}.Visit(each.when);
  });
}

}  // namespace

void InputVisitor::Visit(const content::Condition& when) const {
  std::ranges::for_each(when.flags, flag);
  std::ranges::for_each(when.not_flags, flag);
}

// A plan with no marker follows, or is at the NPC's own home, which is always open to it.
void InputVisitor::Visit(const World& world, const Plan& plan) const {
  Visit(plan.when);
  for (const content::Place& place : plan.places) {
    if (!place.marker) continue;
    Visit(world.markers[*place.marker].when);
    if (plan.act->mode == Mode::kPet) animals(*place.marker);
  }
}

DependencyIndex::DependencyIndex(const World& world)
    : opens_ways_(world.flags.size()),
      by_flag_(IndexFlags(world)),
      by_animals_(IndexAnimals(world)),
      by_partner_(IndexNames(world, Naming::kPartner)),
      by_leader_(IndexNames(world, Naming::kLeader)),
      users_(IndexUsers(world)),
      varied_(IndexVariants(world)) {
  for (const content::Closable& way : world.closables) {
    InputVisitor{[&](FlagIndex flag) { opens_ways_[flag] = true; }}.Visit(way.when);
  }
}

std::span<const RoutineIndex> DependencyIndex::RoutinesNaming(Naming how, uint32_t seed) const {
  return by_name(how)[seed % by_name(how).owner_count()];
}

}  // namespace belfry::sim
