#include "unit/sim/support/town.h"

#include <algorithm>
#include <array>
#include <stdexcept>
#include <utility>

#include "sim/operations/staged_operation.h"
#include "sim/reload/reload.h"
#include "sim/snapshot.h"

namespace belfry::content {

void PrintTo(const Point& point, std::ostream* out) {
  *out << '[' << point.x << ", " << point.y << ", " << point.z << "] in " << point.space;
}

}  // namespace belfry::content

namespace belfry::sim {
namespace {

template <typename T>
T Found(const std::optional<T>& found, std::string_view name) {
  if (!found) throw std::invalid_argument("there is no " + std::string(name));
  return *found;
}

// Empty if a marker is gone.
std::vector<Plan> Translated(std::vector<Plan> plans, const World& before, const World& after) {
  for (Plan& plan : plans) {
    std::vector<content::Place> places = plan.places.ToVector();
    for (content::Place& place : places) {
      if (!place.marker) continue;
      place.marker = after.FindMarker(before.markers[*place.marker].id);
      if (!place.marker) return {};
    }
    plan.places = places;
  }
  return plans;
}

// The two worlds have the same flags, and the routines of all newcomers.
Directions Translated(Directions directions, const World& before, const World& after) {
  for (const auto& [marker, animals] : std::exchange(directions.animals, {})) {
    const std::optional<MarkerIndex> same = after.FindMarker(before.markers[marker].id);
    if (same) directions.animals[*same] = animals;
  }
  for (Order& order : directions.orders) {
    order.plans = Translated(order.plans, before, after);
    if (order.plans.empty()) order.npc_ids.clear();
  }
  for (Raid& raid : directions.raids) raid.defence = Translated(raid.defence, before, after);
  for (std::shared_ptr<const Newcomer>& spawned : directions.spawned) {
    Newcomer newcomer = *spawned;
    newcomer.traits = std::make_shared<const content::Traits>(after.default_traits);
    const std::string& routine = before.routines[newcomer.routine].id;
    newcomer.routine = Found(after.FindRoutine(routine), routine);
    spawned = std::make_shared<const Newcomer>(std::move(newcomer));
  }
  return directions;
}

}  // namespace

GameTime At(std::string_view time) { return Found(base::ParseTime(time), time).On(GameTime()); }

std::string_view NameOf(State state) {
  constexpr std::array kNames = {"at_place", "walking", "hurrying", "talking"};
  return kNames.at(static_cast<size_t>(state));
}

Town::Town(std::shared_ptr<const World> world, GameTime start)
    : simulation_(std::move(world), start) {
  Listen();
}

NpcIndex Town::Find(std::string_view npc_id) const {
  return Found(simulation_.roster().Find(npc_id), npc_id);
}

MarkerIndex Town::MarkerNamed(std::string_view id) const {
  return Found(world().FindMarker(id), id);
}

void Town::Apply(const Operation& operation) {
  if (!meanwhile) return operation.apply(simulation_);
  StagedOperation staged(simulation_, operation);
  staged.Prepare({.pause = meanwhile});
  staged.Switch();
  staged.RedoTouched();
}

void Town::Set(GameTime time) {
  Apply(simulation_.IsJump(time) ? Jumping(time) : PassingTime(time));
}

void Town::SetHour(double hour) { Set(base::TimeOfHour(now(), base::FromHours(hour))); }

void Town::Toggle(std::string_view flag) {
  SetFlag(flag, !simulation_.context().IsOn(Found(world().FindFlag(flag), flag)));
}

void Town::SetFlag(std::string_view flag, std::optional<bool> on) {
  const FlagIndex index = Found(world().FindFlag(flag), flag);
  std::erase(directions_.flags_on, index);
  std::erase(directions_.flags_off, index);
  if (on) (*on ? directions_.flags_on : directions_.flags_off).push_back(index);
  Apply(SettingFlags({{index, on}}));
}

bool Town::IsOn(std::string_view flag) const {
  return simulation_.context().IsOn(Found(world().FindFlag(flag), flag));
}

void Town::SetAnimals(std::string_view marker, std::optional<std::vector<std::string>> animals) {
  const MarkerIndex index = MarkerNamed(marker);
  directions_.animals.erase(index);
  if (animals) directions_.animals[index] = *animals;
  Apply(SettingAnimals(index, std::move(animals)));
}

Serial Town::Give(Order order, std::optional<Serial> replaced) {
  if (order.npc_ids.empty()) order.npc_ids = {"t:baker"};
  order.serial = ++last_serial_;
  order.given = now();
  directions_.orders.push_back(order);
  Apply(GivingOrder(std::move(order), replaced));
  return last_serial_;
}

Serial Town::Start(Raid raid) {
  raid.serial = ++last_serial_;
  directions_.raids.push_back(raid);
  Apply(StartingRaid(raid, [this](const Box& box) {
    std::vector<NpcIndex> near = simulation_.roster().by_id();
    std::erase_if(near, [&](NpcIndex index) {
      return npc(index).away() || !nav::Overlap(simulation_.ViewOf(index).Bounds(), box);
    });
    return near;
  }));
  return last_serial_;
}

Plan Town::PlanTo(Mode mode, std::string_view marker) const {
  return {.act = Act{mode}, .places = {{MarkerNamed(marker)}}};
}

NpcIndex Town::Spawn(const std::string& id, std::string_view routine) {
  directions_.removed.erase(id);
  directions_.returns.erase(id);
  std::erase_if(directions_.spawned, [&](const auto& each) { return each->id == id; });
  if (const std::optional<Person> written = FindPerson(world(), id)) {
    Apply(Spawning({RosterEntry(*written)}));
  } else {
    directions_.spawned.push_back(std::make_shared<const Newcomer>(
        Newcomer{.id = id,
                 .routine = Found(world().FindRoutine(routine), routine),
                 .traits = std::make_shared<const content::Traits>(world().default_traits)}));
    Apply(Spawning({RosterEntry(directions_.spawned.back())}));
  }
  return Find(id);
}

void Town::Remove(NpcIndex index, GameTime until) {
  const std::string id = simulation_.roster().IdOf(index);
  directions_ = directions();
  if (until == kNever) {
    std::erase_if(directions_.spawned, [&](const auto& each) { return each->id == id; });
  } else {
    directions_.returns[id] = until;
  }
  if (until != kNever || FindPerson(world(), id)) directions_.removed.insert(id);
  Apply(Removing({index}, until));
}

ReloadReport Town::Reload(const std::shared_ptr<const World>& edited) {
  directions_ = Translated(directions(), world(), *edited);
  const auto edit = std::make_shared<ContentEdit>(simulation_.context().shared_world(), edited);
  const auto report = std::make_shared<ReloadReport>();
  Apply(Reloading(std::make_shared<ReloadPlan>(edit, simulation_.roster(), directions_), report));
  return *report;
}

void Town::Restart(GameDuration downtime) {
  Snapshot snapshot{.last_jump = kLongAgo};
  for (const NpcIndex index : simulation_.roster().by_id()) {
    snapshot.extras[snapshot.places.size()] = ExtrasToSave(simulation_.state(), index);
    snapshot.places.emplace_back(PlaceToSave(simulation_.state(), index));
  }
  directions_ = directions();
  simulation_ = Restore(ScheduleContext(simulation_.context().shared_world(), directions_),
                        directions_, snapshot, now() + downtime);
  Listen();
}

Directions Town::directions() const {
  Directions lasting = directions_;
  const auto is_over = [&](const auto& each) { return !simulation_.drivers().Has(each.serial); };
  std::erase_if(lasting.orders, is_over);
  std::erase_if(lasting.raids, is_over);
  for (const auto& [npc_id, time] : directions_.returns) {
    if (simulation_.ReturnOf(npc_id)) continue;
    lasting.removed.erase(npc_id);
    lasting.returns.erase(npc_id);
  }
  return lasting;
}

std::string Town::Doing(NpcIndex index) const {
  const Npc& record = npc(index);
  if (record.state == State::kTalking) return "talking";
  if (record.stranded) return "cut off from " + world().markers[record.goal.marker].id;
  if (record.state == State::kAtPlace) return "at " + world().markers[record.place.marker].id;
  return std::string(NameOf(record.state)) + " to " + world().markers[record.goal.marker].id;
}

std::vector<std::string> Town::TakeLog(NpcIndex index) {
  std::vector<std::string> lines;
  for (const auto& [npc, line] : std::exchange(activity_log_, {})) {
    if (npc == index) lines.push_back(line);
  }
  return lines;
}

std::vector<NpcIndex> Town::TakeNoticed(Notice notice) {
  std::vector<NpcIndex> npcs;
  for (const auto& [npc, kind] : std::exchange(notices_, {})) {
    if (kind == notice && std::ranges::count(npcs, npc) == 0) npcs.push_back(npc);
  }
  return npcs;
}

void Town::Listen() {
  const auto on_transition = [this](const Transition& transition) {
    transitions_.push_back(transition);
    activity_log_.emplace_back(transition.npc,
                               base::FormatTime(transition.time) + " " + Doing(transition.npc));
    if (listeners.transition) listeners.transition(transition);
  };
  const auto on_notice = [this](NpcIndex index, Notice notice) {
    notices_.emplace_back(index, notice);
    if (listeners.notice) listeners.notice(index, notice);
  };
  const auto on_expiry = [this](Serial serial) {
    if (listeners.expiry) listeners.expiry(serial);
  };
  const auto on_flag = [this](FlagIndex flag) {
    if (listeners.flag) listeners.flag(flag);
  };
  simulation_.set_listeners(
      {.transition = on_transition, .notice = on_notice, .expiry = on_expiry, .flag = on_flag});
}

}  // namespace belfry::sim
