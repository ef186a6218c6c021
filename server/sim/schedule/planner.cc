#include "sim/schedule/planner.h"

#include <algorithm>

#include "sim/schedule/scatter.h"

namespace belfry::sim {
namespace {

constexpr GameDuration kMinute = std::chrono::minutes(1);

const Plan& GoingHome() {
  static const Plan plan{.act = std::make_shared<const Act>(), .places = {{}}};
  return plan;
}

bool AnyMarker(MarkerIndex /*marker*/) { return true; }

}  // namespace

Choice Planner::Choose(const Task& task, SeatFinder find_seat) const {
  std::optional<SeatIndex> seat;
  const Pick pick = PickFor(task, [&](MarkerIndex marker) {
    seat = find_seat(marker);
    return seat.has_value();
  });
  return Take(pick, task.routine, seat.value_or(0));
}

Choice Planner::ChooseWithSeatsFree(const Task& task) const {
  return Take(PickFor(task, AnyMarker), task.routine);
}

Pick Planner::CommonPick(const Task& task) const {
  const auto is_personal = [&](const Plan& plan) { return DependsOnNpc(plan); };
  return std::ranges::any_of(task.plans, is_personal) ? Pick() : PickFor(task, AnyMarker);
}

Choice Planner::Take(const Pick& pick, RoutineIndex routine, SeatIndex seat) const {
  if (!pick.takes_seat) return {pick.plan, StopAt(pick.place, routine), pick.mode == Mode::kPatrol};
  const MarkerIndex marker = MarkerOf(pick.place, routine);
  const content::Seat& taken = context_.world().markers[marker].seats[seat];
  return {pick.plan, {{marker, taken.at}, taken.facing, seat}};
}

Obstacle Planner::ObstacleTo(const Plan& plan, const Task& task) const {
  const Mode mode = plan.act->mode;
  const MarkerIndex first = MarkerOf(plan.places.front(), task.routine);
  if (FirstOpenPlace(plan, task) != nullptr) {
    const bool is_alone = mode == Mode::kChat && !HasPartnerFor(*plan.act, first, task);
    return is_alone ? Obstacle::kNoPartner : Obstacle::kNone;
  }
  if (!context_.Holds(plan.when, task.date)) return Obstacle::kWhen;
  if (IsOpen(plan.places.front(), mode, task)) return Obstacle::kNoAnimal;
  const std::vector<content::Marker>& markers = context_.world().markers;
  const bool has_way = markers[first].region == markers[HomeUnder(task.routine)].region;
  return has_way ? Obstacle::kClosed : Obstacle::kNoWay;
}

bool Planner::Meets(const std::string& partner_id, MarkerIndex marker, const Task& task) const {
  const std::optional<NpcIndex> partner = context_.roster().Find(partner_id);
  if (!partner || *partner == npc_) return false;
  const GameTime end = task.end == kNever ? task.start + GameDuration(1) : task.end;
  return std::ranges::binary_search(task.same_order, partner_id) ||
         Planner(context_, *partner).IsTimetabledAt(marker, task.start, end);
}

std::vector<Stop> Planner::StopsOf(const Plan& patrol, const Task& task) const {
  std::vector<Stop> stops;
  for (const content::Place& place : patrol.places) {
    if (IsOpen(place, Mode::kPatrol, task)) stops.push_back(StopAt(place, task.routine));
  }
  return stops;
}

Trip Planner::TripTo(const Spot& goal, const Spot& place, const Origin& here) const {
  std::optional<Way> way = context_.router().Find(here, goal);
  if (!way) return {};
  const content::Traits& traits = context_.roster().TraitsOf(npc_);
  const int64_t ahead = way->length;
  GameDuration time{};
  if (traits.walk_mm_per_minute) {
    time = nav::ShareRoundedUp(kMinute, ahead, *traits.walk_mm_per_minute);
  } else if (here.point != place.point) {
    const int64_t whole = ahead + context_.router().LengthFrom(place, here);
    if (ahead > 0) time = nav::ShareRoundedUp(traits.travel, ahead, whole);
  } else if (place != goal) {
    time = place.marker == goal.marker ? std::min(traits.travel, kMinute) : traits.travel;
  }
  return {time, *std::move(way)};
}

void Planner::Prefetch(const Occurrence& first, const Occurrence& second,
                       const Occurrence& third) const {
  const auto marker = [&](const Occurrence& occurrence) {
    return MarkerOf(occurrence.entry->common.place, occurrence.routine);
  };
  const MarkerIndex markers[] = {marker(first), marker(second), marker(third)};
  for (const MarkerIndex each : markers) __builtin_prefetch(&context_.world().markers[each].at);
  context_.router().Prefetch(markers[0], markers[1]);
  context_.router().Prefetch(markers[1], markers[2]);
  __builtin_prefetch(second.entry->common.plan);
}

MarkerIndex Planner::HomeUnder(RoutineIndex routine) const {
  return HomeOf(context_.world(), context_.roster()[npc_], routine);
}

Pick Planner::PickFor(const Task& task, absl::FunctionRef<bool(MarkerIndex)> has_seat) const {
  for (const Plan& plan : task.plans) {
    const content::Place* place = FirstOpenPlace(plan, task);
    if (place == nullptr) continue;
    const MarkerIndex marker = MarkerOf(*place, task.routine);
    const Mode mode = plan.act->mode;
    if (mode == Mode::kChat && !HasPartnerFor(*plan.act, marker, task)) continue;
    const bool takes_seat = mode == Mode::kSit && !context_.world().markers[marker].seats.empty();
    if (!takes_seat || has_seat(marker)) return {&plan, *place, mode, takes_seat};
  }
  return {&GoingHome()};
}

// Whether a routine's plan may be usable for one NPC and not another: `with` depends on the NPC's
// own entry times, and its own home is always open to `home` and `sleep`.
bool Planner::DependsOnNpc(const Plan& plan) const {
  const Mode mode = plan.act->mode;
  if (mode == Mode::kChat) return !plan.act->with.empty();
  const std::optional<MarkerIndex> marker = plan.places.front().marker;
  return (mode == Mode::kHome || mode == Mode::kSleep) && marker &&
         !context_.world().markers[*marker].when.empty();
}

// Null if the plan cannot be carried out, whatever its partners and seats.
const content::Place* Planner::FirstOpenPlace(const Plan& plan, const Task& task) const {
  if (!context_.Holds(plan.when, task.date)) return nullptr;
  const Mode mode = plan.act->mode;
  const auto place = std::ranges::find_if(
      plan.places, [&](const content::Place& each) { return IsOpen(each, mode, task); });
  if (place == plan.places.end()) return nullptr;
  if (mode == Mode::kPet && !HasAnimalFor(*plan.act, MarkerOf(*place, task.routine)))
    return nullptr;
  return &*place;
}

bool Planner::IsOpen(const content::Place& place, Mode mode, const Task& task) const {
  const MarkerIndex home = HomeUnder(task.routine);
  const MarkerIndex index = place.marker.value_or(home);
  if (index == home && (mode == Mode::kHome || mode == Mode::kSleep)) return true;
  const std::vector<content::Marker>& markers = context_.world().markers;
  return markers[index].region == markers[home].region &&
         (mode == Mode::kDefend || context_.Holds(markers[index].when, task.date));
}

bool Planner::HasAnimalFor(const Act& act, MarkerIndex marker) const {
  const std::vector<std::string>& there = context_.AnimalsAt(marker);
  if (act.animals.empty()) return !there.empty();
  return std::ranges::find_first_of(there, act.animals) != there.end();
}

bool Planner::HasPartnerFor(const Act& act, MarkerIndex marker, const Task& task) const {
  const auto meets = [&](const std::string& id) { return Meets(id, marker, task); };
  return act.with.empty() || std::ranges::any_of(act.with, meets);
}

bool Planner::IsTimetabledAt(MarkerIndex marker, GameTime from, GameTime until) const {
  const Agenda agenda(context_, npc_);
  for (Occurrence occurrence = agenda.InForceAt(from); occurrence.start < until;) {
    const Occurrence next = agenda.After(occurrence.start);
    if (LeadsTo(marker, TaskOf(occurrence, next))) return true;
    occurrence = next;
  }
  return false;
}

// Assumes that every seat is free and that the NPC's own `with` is met.
bool Planner::LeadsTo(MarkerIndex marker, const Task& task) const {
  const auto plan = std::ranges::find_if(
      task.plans, [&](const Plan& each) { return FirstOpenPlace(each, task) != nullptr; });
  if (plan == task.plans.end()) return HomeUnder(task.routine) == marker;
  return std::ranges::any_of(plan->places, [&](const content::Place& place) {
    return MarkerOf(place, task.routine) == marker && IsOpen(place, plan->act->mode, task);
  });
}

Stop Planner::StopAt(const content::Place& place, RoutineIndex routine) const {
  const MarkerIndex index = MarkerOf(place, routine);
  const World& world = context_.world();
  const content::Marker& marker = world.markers[index];
  return {{index, ScatteredPoint(context_.roster()[npc_].seed(), marker.at, place, world.rooms)},
          place.facing.value_or(marker.facing)};
}

}  // namespace belfry::sim
