#include "sim/schedule/schedule_context.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace belfry::sim {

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

ScheduleContext::ScheduleContext(std::shared_ptr<const World> world, const Directions& directions) {
  auto index = std::make_shared<ContentIndex>(*world);
  auto router = std::make_shared<nav::Router>(world);
  ChangeWorld(std::move(world), std::move(index), std::move(router), directions);
  roster_->Add(RosterEntriesOf(*world_, directions));
}

ScheduleContext::ScheduleContext(const ScheduleContext& whole, std::span<const NpcIndex> npcs)
    : world_(whole.world_),
      router_(whole.router_),
      closures_(whole.closures_),
      flags_(whole.flags_),
      animals_(whole.animals_),
      index_(whole.index_) {
  std::vector<RosterEntry> entries;
  entries.reserve(npcs.size());
  for (const NpcIndex npc : npcs) entries.push_back(whole.roster().EntryOf(npc));
  roster_->Add(entries);
}

ScheduleContext ScheduleContext::WithoutCaches() const {
  ScheduleContext copy(*this, /*npcs=*/{});
  copy.roster_ = roster_;
  return copy;
}

Roster& ScheduleContext::mutable_roster() {
  if (roster_.use_count() > 1) roster_ = std::make_shared<Roster>(*roster_);
  return *roster_;
}

void ScheduleContext::ChangeWorld(std::shared_ptr<const World> world,
                                  std::shared_ptr<ContentIndex> index,
                                  std::shared_ptr<nav::Router> router,
                                  const Directions& directions) {
  world_ = std::move(world);
  index_ = std::move(index);
  if (router != nullptr) router_ = std::move(router);
  flags_ = Flags(*world_, directions, flags_.time());
  animals_ = directions.animals;
  cache_.Clear();
  ++revision_;
  closures_ = ClosureCache(*world_);
  leaders_.clear();
}

std::vector<FlagIndex> ScheduleContext::ChangeFlags(std::span<const FlagChange> changes) {
  return ClearCachesFor(flags_.Change(changes));
}

std::vector<FlagIndex> ScheduleContext::SetClock(GameTime time) {
  return ClearCachesFor(flags_.SetClock(time));
}

// Finding an id in the roster takes longer than a decision.
std::optional<NpcIndex> ScheduleContext::LeaderOf(NpcIndex follower, const Act& act) const {
  const Roster& npcs = roster();
  const auto validity_of = [&](std::optional<NpcIndex> leader) -> uint64_t {
    return leader ? npcs[*leader].seed() : npcs.revision();
  };
  const content::Draw ids = content::Draw().With(*act.leader).With(npcs[follower].seed());
  const auto [entry, is_new] = leaders_.try_emplace(follower);
  KnownLeader& known = entry->second;
  if (is_new || known.ids != ids || known.validity != validity_of(known.npc)) {
    std::optional<NpcIndex> leader = npcs.Find(LeaderIdFor(*world_, npcs[follower], act.leader));
    if (leader == follower) leader.reset();
    known = {ids, leader, validity_of(leader)};
  }
  return known.npc;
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
  ++revision_;
  for (const RoutineIndex routine : dependencies().ReadersOfAnimals(marker)) cache_.Forget(routine);
}

std::vector<FlagIndex> ScheduleContext::ClearCachesFor(std::vector<FlagIndex> toggled) {
  for (const FlagIndex flag : toggled) {
    ++revision_;
    for (const RoutineIndex routine : dependencies().ReadersOfFlag(flag)) cache_.Forget(routine);
    if (dependencies().OpensWays(flag)) closures_.Clear();
  }
  return toggled;
}

}  // namespace belfry::sim
