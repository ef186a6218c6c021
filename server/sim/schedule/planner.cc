#include "sim/schedule/planner.h"

#include <algorithm>

#include "sim/schedule/scatter.h"

namespace belfry::sim {
namespace {

const Plan& GoingHome() {
  static const Plan plan{.act = std::make_shared<const Act>(), .places = {{}}};
  return plan;
}

bool AnyMarker(MarkerIndex /*marker*/) { return true; }

}  // namespace

Planner Planner::From(const std::optional<Origin>& here, const Task& task, GameTime time) const {
  Access access{here, context_.ClosureAt(time), context_.ClosureAt(std::max(time, task.start)),
                time};
  if (access.is_all_open() && context_.ClosureAt(task.start) == kAllOpen) return *this;
  access.from = UnlessNoWayOut(here, task);
  return With(access);
}

Access Planner::AccessFor(const Task& task) const {
  if (access_) return *access_;
  const Closure closure = context_.ClosureAt(task.start);
  if (closure == kAllOpen) return {.time = task.start};
  return {UnlessNoWayOut(here_, task), closure, closure, task.start};
}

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
  if (std::ranges::any_of(task.plans, is_personal)) return {};
  return WithAllWaysOpen().PickFor(task, AnyMarker);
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
  if (CanGoTo(plan.places.front(), mode, task)) return Obstacle::kNoAnimal;
  const auto is_open = [&](const content::Place& place) { return IsOpen(place, mode, task); };
  if (std::ranges::any_of(plan.places, is_open)) return Obstacle::kCutOff;
  const std::vector<content::Marker>& markers = context_.world().markers;
  const bool has_way = markers[first].region == markers[HomeUnder(task.routine)].region;
  return has_way ? Obstacle::kClosed : Obstacle::kNoWay;
}

bool Planner::CanReach(const Spot& spot, const Task& task) const {
  const Access access = AccessFor(task);
  return access.is_all_open() || Joins(access, OriginOf(access, task), spot);
}

ClosedWays Planner::ClosedWaysTo(const content::Place& place, const Task& task) const {
  const Access access = AccessFor(task);
  const Origin from = OriginOf(access, task);
  const Spot to = StopAt(place, task.routine).spot;
  const GameTime time =
      HasWay(context_, from, to, access.now) ? std::max(access.time, task.start) : access.time;
  return {context_.router().ClosedOnBestRoute(from, to, context_.ClosureAt(time)), time};
}

std::optional<Spot> Planner::WhereIfKeptFrom(const Spot& spot, const Task& task) const {
  const Access access = AccessFor(task);
  if (!access.from) return std::nullopt;
  const Origin& here = *access.from;
  const bool is_kept =
      !Joins(access, here, spot) ||
      (here.marker == kNoMarker && context_.router().NearestOpenSpot(here, access.now));
  return is_kept ? std::optional(Spot{here.marker, here.point}) : std::nullopt;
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
  const Access access = AccessFor(task);
  const auto joins_first = [&](const Spot& spot) {
    return stops.empty() || access.is_all_open() ||
           (Joins(access, OriginFrom(stops.front().spot), spot) &&
            Joins(access, OriginFrom(spot), stops.front().spot));
  };
  for (const content::Place& place : patrol.places) {
    if (!CanGoTo(place, Mode::kPatrol, task)) continue;
    if (const Stop stop = StopAt(place, task.routine); joins_first(stop.spot))
      stops.push_back(stop);
  }
  return stops;
}

Trip Planner::TripTo(const Spot& goal, const Spot& place, const Origin& here,
                     Closure closure) const {
  std::optional<Way> way =
      here.point == goal.point ? Way() : context_.router().Find(here, goal, closure);
  if (!way) return {.cut_off = !HasNoWayOut(context_, here, goal)};
  const GameDuration time = TimeFor(way->length, goal, place, here);
  return {time, *std::move(way)};
}

GameDuration Planner::TimeFor(int64_t length, const Spot& goal, const Spot& place,
                              const Origin& here) const {
  const content::Traits& traits = context_.roster().TraitsOf(npc_);
  if (traits.walk_mm_per_minute) return TimeAtSpeed(length, *traits.walk_mm_per_minute);
  if (here.point == place.point) return TravelTime(traits, place, goal);
  if (length == 0) return {};
  // A way behind it may have closed since it passed.
  const int64_t whole = length + context_.router().LengthFrom(place, here, kAllOpen);
  return nav::ShareRoundedUp(traits.travel, length, whole);
}

GameDuration Planner::WalkingTime(const Spot& from, const Spot& to, Closure closure) const {
  const content::Traits& traits = context_.roster().TraitsOf(npc_);
  if (!traits.walk_mm_per_minute) return TravelTime(traits, from, to);
  std::optional<int64_t> length = context_.router().LengthOfWay(OriginFrom(from), to, closure);
  if (!length) length = context_.router().LengthOfWay(OriginFrom(from), to);
  return TimeAtSpeed(length.value_or(0), *traits.walk_mm_per_minute);
}

// A walk over midnight allows for the longer of the two days' routes.
GameTime Planner::SetOffTime(const Spot& from, const Spot& to, GameTime arrival) const {
  const GameTime last_step = arrival - kInstant;
  const Closure at_end = context_.ClosureAt(last_step);
  const GameTime set_off = arrival - WalkingTime(from, to, at_end);
  const Closure at_first = context_.ClosureAt(std::min(set_off, last_step));
  if (at_first == at_end) return set_off;
  if (!HasWay(context_, OriginFrom(from), to, at_first)) return base::MidnightBefore(last_step);
  return std::min(set_off, arrival - WalkingTime(from, to, at_first));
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

Planner Planner::With(const Access& access) const {
  Planner planner(context_, npc_);
  planner.access_ = access;
  return planner;
}

// An NPC with no way out is put on its spot, so where it is does not matter.
std::optional<Origin> Planner::UnlessNoWayOut(const std::optional<Origin>& here,
                                              const Task& task) const {
  const Origin home = OriginOf({}, task);
  return here && HasNoWayOut(context_, *here, {home.marker, home.point}) ? std::nullopt : here;
}

Origin Planner::OriginOf(const Access& access, const Task& task) const {
  if (access.from) return *access.from;
  const MarkerIndex home = HomeUnder(task.routine);
  return {context_.world().markers[home].at, home};
}

bool Planner::Joins(const Access& access, const Origin& from, const Spot& to) const {
  return HasWay(context_, from, to, access.now) &&
         (access.at_start == access.now || HasWay(context_, from, to, access.at_start));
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
      plan.places, [&](const content::Place& each) { return CanGoTo(each, mode, task); });
  if (place == plan.places.end()) return nullptr;
  if (mode == Mode::kPet && !HasAnimalFor(*plan.act, MarkerOf(*place, task.routine)))
    return nullptr;
  return &*place;
}

bool Planner::CanGoTo(const content::Place& place, Mode mode, const Task& task) const {
  return IsOpen(place, mode, task) &&
         (AccessFor(task).is_all_open() || CanReach(StopAt(place, task.routine).spot, task));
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
    return MarkerOf(place, task.routine) == marker && CanGoTo(place, plan->act->mode, task);
  });
}

Stop Planner::StopAt(const content::Place& place, RoutineIndex routine) const {
  const MarkerIndex index = MarkerOf(place, routine);
  const World& world = context_.world();
  const content::Marker& marker = world.markers[index];
  return {{index, ScatteredPoint(context_.roster()[npc_].seed(), marker, place, world)},
          place.facing.value_or(marker.facing)};
}

}  // namespace belfry::sim
