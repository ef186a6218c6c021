#include "content/model/world_diff.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <tuple>

namespace belfry::content {
namespace {

// Whether two lists are equal in the parts of their items that `parts` gives.
template <typename Item, typename Parts>
bool AgreeIn(const std::vector<Item>& a, const std::vector<Item>& b, Parts parts) {
  return std::ranges::equal(a, b, {}, parts, parts);
}

bool HaveSameGround(const Level& a, const Level& b) {
  return a.space == b.space && std::ranges::equal(a.mesh->vertices(), b.mesh->vertices()) &&
         std::ranges::equal(a.mesh->triangles(), b.mesh->triangles()) &&
         std::ranges::equal(a.mesh->gate_sets(), b.mesh->gate_sets());
}

bool HaveSameMap(const World& a, const World& b) {
  const auto of_marker = [](const Marker& each) {
    return std::tie(each.id, each.at, each.facing, each.seats, each.animals, each.when, each.queue,
                    each.triangle, each.region);
  };
  return a.spaces == b.spaces && AgreeIn(a.markers, b.markers, of_marker) && a.roads == b.roads &&
         AgreeIn(a.closables, b.closables, &Closable::when) && a.gates == b.gates &&
         a.rooms.all() == b.rooms.all() && std::ranges::equal(a.levels, b.levels, HaveSameGround);
}

auto SharedSettingsOf(const World& world) {
  return std::tie(world.tuning, world.calendar, world.seed, world.flags, world.flag_schedules,
                  world.demeanours);
}

bool AreSameRoutines(const Routine& a, const Routine& b) {
  const auto parts = [](const Routine& each) {
    return std::tie(each.shifts, each.home, each.habits);
  };
  const auto of_entry = [](const Entry& each) {
    return std::tie(each.start, each.seasons, each.when, each.until, each.vary, each.plans);
  };
  return parts(a) == parts(b) && AgreeIn(a.entries, b.entries, of_entry);
}

// Calls `visit` with each item of `after`, and the one of `before` that has its id, or else null.
template <typename Item, typename Visit>
void MatchById(const std::vector<Item>& before, const std::vector<Item>& after, Visit visit) {
  auto earlier = before.begin();
  for (const Item& item : after) {
    while (earlier != before.end() && earlier->id < item.id) ++earlier;
    visit(earlier != before.end() && earlier->id == item.id ? &*earlier : nullptr, item);
  }
}

}  // namespace

WorldDiff::WorldDiff(const World& before, const World& after)
    : before_(before),
      has_same_map_(HaveSameMap(before, after)),
      is_local_(has_same_map_ && SharedSettingsOf(before) == SharedSettingsOf(after)) {
  CompareRoutines(after);
  npcs_ = CompareCharacters(before.npcs, after.npcs);
  crowds_ = CompareCharacters(before.crowds, after.crowds);
  FindDroppedActs(after);
}

const WorldDiff::Counterpart& WorldDiff::CounterpartOf(const Character& character) const {
  return character.crowd ? crowds_[&character - before_.crowds.data()]
                         : npcs_[&character - before_.npcs.data()];
}

bool WorldDiff::AreAlike(const Character& before, const Character& after) const {
  const auto is_same = [&](RoutineIndex a, RoutineIndex b) { return routines_[a] == b; };
  const auto is_same_variant = [&](const Variant& a, const Variant& b) {
    return a.when == b.when && is_same(a.routine, b.routine);
  };
  const auto parts = [](const Character& each) {
    const Traits& traits = *each.traits;
    return std::tie(each.name, each.home, each.spread, traits.travel, traits.walk_mm_per_minute,
                    traits.max_talk, traits.max_talkers, traits.relationship, traits.data);
  };
  if (parts(before) != parts(after) ||
      !std::ranges::equal(before.traits->variants, after.traits->variants, is_same_variant)) {
    return false;
  }
  if (!before.crowd) return is_same(before.routine, after.routine);
  return before.crowd->count == after.crowd->count && before.crowd->homes == after.crowd->homes &&
         std::ranges::equal(before.crowd->routines, after.crowd->routines, is_same);
}

void WorldDiff::CompareRoutines(const World& after) {
  routines_.resize(before_.routines.size());
  MatchById(before_.routines, after.routines, [&](const Routine* earlier, const Routine& routine) {
    if (earlier == nullptr) return;
    routines_[earlier - before_.routines.data()] = &routine - after.routines.data();
  });
  for (RoutineIndex index = 0; index < routines_.size(); ++index) {
    const std::optional<RoutineIndex> now = routines_[index];
    renumbers_routines_ = renumbers_routines_ || now != index;
    if (!now || !AreSameRoutines(before_.routines[index], after.routines[*now])) {
      edited_routines_.push_back(index);
    }
  }
}

std::vector<WorldDiff::Counterpart> WorldDiff::CompareCharacters(
    const std::vector<Character>& before, const std::vector<Character>& after) {
  std::vector<Counterpart> counterparts(before.size());
  MatchById(before, after, [&](const Character* earlier, const Character& character) {
    const bool is_edited = earlier == nullptr || !AreAlike(*earlier, character);
    if (is_edited) edited_characters_.push_back(&character);
    if (earlier != nullptr) counterparts[earlier - before.data()] = {&character, is_edited};
  });
  return counterparts;
}

void WorldDiff::FindDroppedActs(const World& after) {
  absl::flat_hash_set<const Act*> seen;
  for (const Routine& routine : after.routines) {
    ForEachPlanOf(routine, [&](const Plan& plan) { seen.insert(plan.act.get()); });
  }
  for (const Routine& routine : before_.routines) {
    ForEachPlanOf(routine, [&](const Plan& plan) {
      if (seen.insert(plan.act.get()).second) dropped_acts_.push_back(plan.act);
    });
  }
}

}  // namespace belfry::content
