#include "sim/schedule/schedule_context.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace belfry::sim {

bool HaveSameHabits(const content::Routine& a, const content::Routine& b) {
  return a.idle == b.idle && a.topics == b.topics && a.defends == b.defends && a.data == b.data;
}

MarkerIndex HomeOf(const World& world, const Person& npc, RoutineIndex routine) {
  if (const std::optional<MarkerIndex> own = npc.home()) return *own;
  return world.routines[routine].home.value_or(world.routines[npc.routine()].home.value_or(0));
}

std::optional<MarkerIndex> ReplacementMarkerFor(
    const Point& point, const World& world,
    absl::FunctionRef<bool(const std::string& marker_id)> is_new) {
  const auto nearest =
      std::ranges::min_element(world.markers, {}, [&](const content::Marker& each) {
        const bool is_renaming = each.at == point && is_new(each.id);
        return std::tuple(!is_renaming, each.at.space != point.space,
                          nav::Distance(each.at, point));
      });
  if (nearest == world.markers.end() || nearest->at.space != point.space) return std::nullopt;
  return nearest - world.markers.begin();
}

ScheduleContext::ScheduleContext(std::shared_ptr<const World> world, const Directions& directions)
    : ScheduleContext(std::make_shared<nav::Router>(std::move(world)), directions) {}

ScheduleContext::ScheduleContext(std::shared_ptr<nav::Router> router,
                                 const Directions& directions) {
  ChangeWorld(std::move(router), directions);
  roster_.Add(RosterEntriesOf(*world_, directions));
}

ScheduleContext::ScheduleContext(const ScheduleContext& whole, std::span<const NpcIndex> npcs)
    : world_(whole.world_),
      router_(whole.router_),
      closures_(whole.closures_),
      flags_(whole.flags_),
      animals_(whole.animals_),
      earliest_start_(whole.earliest_start_),
      latest_start_(whole.latest_start_) {
  std::vector<RosterEntry> entries;
  entries.reserve(npcs.size());
  for (const NpcIndex npc : npcs) {
    entries.push_back(whole.roster_.EntryOf(npc));
    if (std::string id = whole.roster_.IdOf(npc); whole.IsPartner(id))
      partners_.insert(std::move(id));
  }
  roster_.Add(entries);
}

void ScheduleContext::ChangeWorld(std::shared_ptr<nav::Router> router,
                                  const Directions& directions) {
  router_ = std::move(router);
  world_ = router_->world();
  flags_.assign(world_->flags.size(), false);
  for (const FlagIndex flag : directions.flags_on) flags_[flag] = true;
  animals_ = directions.animals;
  cache_.Clear();
  closures_ = ClosureCache(*world_);

  partners_.clear();
  earliest_start_ = latest_start_ = {};
  for (const content::Routine& routine : world_->routines) IndexRoutine(routine);
}

void ScheduleContext::SetFlag(FlagIndex flag, bool on) {
  flags_[flag] = on;
  cache_.Clear();
  closures_.Clear();
}

const std::vector<std::string>& ScheduleContext::AnimalsAt(MarkerIndex marker) const {
  const auto set = animals_.find(marker);
  return set != animals_.end() ? set->second : world_->markers[marker].animals;
}

void ScheduleContext::SetAnimals(MarkerIndex marker,
                                 std::optional<std::vector<std::string>> animals) {
  if (animals) {
    animals_[marker] = *std::move(animals);
  } else {
    animals_.erase(marker);
  }
  cache_.Clear();
}

void ScheduleContext::IndexRoutine(const content::Routine& routine) {
  const auto [least, most] = std::ranges::minmax(routine.shifts);
  earliest_start_ = std::min(earliest_start_, routine.entries.front().start + least);
  latest_start_ = std::max(latest_start_, routine.entries.back().start + most);
  for (const content::Entry& entry : routine.entries) {
    for (const Plan& plan : entry.plans) {
      partners_.insert(plan.act->with.begin(), plan.act->with.end());
    }
  }
}

}  // namespace belfry::sim
