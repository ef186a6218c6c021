#include "sim/schedule/schedule_context.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace belfry::sim {

bool HaveSameHabits(const content::Routine& a, const content::Routine& b) {
  return a.idle == b.idle && a.topics == b.topics && a.defends == b.defends && a.data == b.data;
}

void AddNamedIds(const Act& act, absl::flat_hash_set<std::string>& ids) {
  ids.insert(act.with.begin(), act.with.end());
  if (!act.leader.empty()) ids.insert(act.leader);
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
      index_(whole.index_),
      has_untils_(whole.has_untils_),
      earliest_start_(whole.earliest_start_),
      latest_start_(whole.latest_start_) {
  std::vector<RosterEntry> entries;
  entries.reserve(npcs.size());
  for (const NpcIndex npc : npcs) entries.push_back(whole.roster_.EntryOf(npc));
  roster_.Add(entries);
}

void ScheduleContext::ChangeWorld(std::shared_ptr<nav::Router> router,
                                  const Directions& directions) {
  router_ = std::move(router);
  world_ = router_->world();
  flags_ = Flags(*world_, directions, flags_.time());
  animals_ = directions.animals;
  cache_.Clear();
  closures_ = ClosureCache(*world_);
  leaders_.clear();
  IndexContent();
}

std::vector<FlagIndex> ScheduleContext::ChangeFlags(std::span<const FlagChange> changes) {
  return ClearCachesFor(flags_.Change(changes));
}

std::vector<FlagIndex> ScheduleContext::SetClock(GameTime time) {
  return ClearCachesFor(flags_.SetClock(time));
}

// Finding an id in the roster takes longer than a decision.
std::optional<NpcIndex> ScheduleContext::LeaderOf(NpcIndex follower, const Act& act) const {
  if (std::exchange(leaders_revision_, roster_.revision()) != roster_.revision()) leaders_.clear();
  const content::Draw id = content::Draw().With(act.leader);
  const auto [known, is_new] = leaders_.try_emplace(follower);
  if (is_new || known->second.id != id) {
    const auto leader = roster_.Find(LeaderIdFor(*world_, roster_[follower], act.leader));
    known->second = {id, leader == follower ? std::nullopt : leader};
  }
  return known->second.npc;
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

void ScheduleContext::IndexContent() {
  index_ = std::make_shared<ContentIndex>();
  has_untils_ = false;
  earliest_start_ = latest_start_ = {};
  for (const content::Routine& routine : world_->routines) IndexRoutine(routine);
  index_->has_seats_for_homes = std::ranges::any_of(world_->markers, [](const auto& marker) {
    return marker.FirstSeatFor(Mode::kHome) || marker.FirstSeatFor(Mode::kSleep);
  });
  if (world_->flag_schedules.empty()) return;
  std::vector<FlagIndex> scheduled(world_->flag_schedules.size());
  std::ranges::transform(world_->flag_schedules, scheduled.begin(), &content::FlagSchedule::flag);
  index_->clock_dependents = Dependents(*world_, scheduled);
}

void ScheduleContext::IndexRoutine(const content::Routine& routine) {
  const auto [least, most] = std::ranges::minmax(routine.shifts);
  for (const content::Entry& entry : routine.entries) {
    earliest_start_ = std::min(earliest_start_, entry.start - entry.vary + least);
    latest_start_ = std::max(latest_start_, entry.start + entry.vary + most);
    has_untils_ = has_untils_ || entry.until;
    for (const Plan& plan : entry.plans) {
      AddNamedIds(*plan.act, index_->named);
      if (plan.act->mode == Mode::kFollow) index_->has_followers = true;
    }
  }
}

std::vector<FlagIndex> ScheduleContext::ClearCachesFor(std::vector<FlagIndex> toggled) {
  if (toggled.empty()) return toggled;
  cache_.Clear();
  closures_.Clear();
  return toggled;
}

}  // namespace belfry::sim
