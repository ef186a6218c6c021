#include "sim/schedule/planner.h"

#include <algorithm>

#include "sim/schedule/leaders.h"
#include "sim/schedule/wander.h"
#include "sim/spots/formation.h"
#include "sim/spots/scatter.h"

namespace belfry::sim {
namespace {

const Plan& GoingHome() {
  static const Plan plan{.places = {content::Place()}};
  return plan;
}

bool IsHomeAlwaysOpenTo(Mode mode) {
  return mode == Mode::kHome || mode == Mode::kSleep || mode == Mode::kAway;
}

}  // namespace

Planner Planner::From(const std::optional<Origin>& here, const Task& task, GameTime time) const {
  Access access{here, context_.ClosureAt(time), context_.ClosureAt(std::max(time, task.start)),
                time};
  if (access.is_all_open() && context_.ClosureAt(task.start) == kAllOpen) return *this;
  access.from = UnlessNoWayOut(here, task);
  return With(access);
}

std::optional<Planner> Planner::OfLeader(NpcIndex leader) const {
  for (const Planner* each = this; each != nullptr; each = each->follower_) {
    if (each->npc_ == leader) return std::nullopt;
  }
  Planner planner(context_, leader);
  planner.follower_ = this;
  return planner;
}

Access Planner::AccessFor(const Task& task) const {
  if (access_) return *access_;
  const Closure closure = context_.ClosureAt(task.start);
  if (closure == kAllOpen) return {.time = task.start};
  return {UnlessNoWayOut(here_, task), closure, closure, task.start};
}

Choice Planner::Choose(const Task& task, SeatFinder find_seat) const {
  return Choose(task, find_seat,
                [&](NpcIndex leader, const Plan&) { return TimetabledLeader(leader, task); });
}

Choice Planner::Choose(const Task& task, SeatFinder find_seat, LeaderFinder find_leader) const {
  std::optional<SeatIndex> seat;
  const auto has_seat = [&](MarkerIndex marker, Mode mode) {
    seat = find_seat(marker, mode);
    return seat.has_value();
  };
  for (const Plan& plan : task.plans) {
    if (!context_.HoldsFor(npc_, plan.when, task.date)) continue;
    if (plan.act->mode == Mode::kFollow) {
      if (const std::optional<Choice> choice = Following(plan, task, find_leader)) return *choice;
    } else if (const std::optional<Pick> pick = PickFor(plan, task, has_seat)) {
      return Take(*pick, task.routine, seat);
    }
  }
  return Take({&GoingHome()}, task.routine);
}

// Rendezvous hashing, so that adding a place to the list changes as few choices as it can.
std::vector<const content::Place*> Planner::PlacesInOrder(const Plan& plan,
                                                          const Task& task) const {
  std::vector<const content::Place*> places(plan.places.size());
  std::ranges::transform(plan.places, places.begin(), [](const auto& place) { return &place; });
  if (!plan.has_alternatives()) return places;
  const World& world = context_.world();
  const base::NameList& with = plan.act->with;
  const content::Draw day = content::Draw(world.seed).With(task.date.number);
  const content::Draw draw =
      with.empty() ? day.With(person().seed())
                   : day.With(std::min<std::string_view>(person().id(), std::ranges::min(with)));
  std::ranges::sort(places, {}, [&](const content::Place* place) {
    const std::string& marker_id = world.markers[MarkerOf(*place, task.routine)].id;
    return draw.With(marker_id).With(place->offset.x).With(place->offset.y).With(place->radius);
  });
  return places;
}

Pick Planner::CommonPick(const Task& task) const {
  const auto is_personal = [&](const Plan& plan) {
    return (plan.act->mode == Mode::kChat && !plan.act->with.empty()) || DependsOnNpc(plan);
  };
  if (std::ranges::any_of(task.plans, is_personal)) return {};
  const Planner open = WithAllWaysOpen();
  for (const Plan& plan : task.plans) {
    if (!context_.Holds(plan.when, task.date)) continue;
    const auto pick = open.PickFor(plan, task, [](MarkerIndex, Mode) { return true; });
    if (pick) return *pick;
  }
  return {&GoingHome()};
}

MarkerIndex Planner::CommonMarker(const Task& task) const {
  const Planner open = WithAllWaysOpen();
  for (const Plan& plan : task.plans) {
    const Mode mode = plan.act->mode;
    if (mode == Mode::kPatrol || mode == Mode::kAway || DependsOnNpc(plan)) break;
    const content::Place& place = plan.places.front();
    if (context_.Holds(plan.when, task.date) && open.CanUse(place, plan, task)) {
      return place.marker.value_or(kNoMarker);
    }
  }
  return kNoMarker;
}

Choice Planner::Take(const Pick& pick, RoutineIndex routine, std::optional<SeatIndex> seat) const {
  if (!pick.takes_seat) {
    return {pick.plan, StopAt(pick.place(), pick.mode, routine), pick.mode == Mode::kPatrol,
            pick.mode == Mode::kWander, pick.place_index};
  }
  const MarkerIndex index = MarkerOf(pick.place(), routine);
  const content::Marker& marker = context_.world().markers[index];
  if (!seat) seat = marker.FirstSeatFor(pick.mode);
  const content::Seat& taken = marker.seats[seat.value_or(0)];
  return {.plan = pick.plan,
          .stop = {{index, taken.at}, taken.facing, seat},
          .place = pick.place_index};
}

Choice Planner::TakeWithSeatsFree(const Plan& plan, RoutineIndex routine, uint8_t place) const {
  const Mode mode = plan.act->mode;
  const content::Marker& marker = context_.world().markers[MarkerOf(plan.places[place], routine)];
  return Take({&plan, mode, marker.FirstSeatFor(mode).has_value(), place}, routine);
}

Obstacle Planner::ObstacleTo(const Plan& plan, const Task& task) const {
  return ObstacleTo(plan, task,
                    [&](NpcIndex leader, const Plan&) { return TimetabledLeader(leader, task); });
}

Obstacle Planner::ObstacleTo(const Plan& plan, const Task& task, LeaderFinder find_leader) const {
  if (!plan.when->HoldsButForChance(task.date, context_.flags().values())) return Obstacle::kWhen;
  if (!context_.HoldsFor(npc_, plan.when, task.date)) return Obstacle::kChance;
  if (plan.act->mode == Mode::kFollow) {
    const std::optional<NpcIndex> leader = context_.LeaderOf(npc_, *plan.act);
    if (!leader) return Obstacle::kNoLeader;
    if (!find_leader(*leader, plan)) return Obstacle::kLeaderAway;
    return Following(plan, task, find_leader) ? Obstacle::kNone : Obstacle::kLeaderUnreachable;
  }
  const Obstacle first = ObstacleAt(plan.places.front(), plan, task);
  for (const Obstacle nearest :
       {Obstacle::kNone, Obstacle::kNoPartner, Obstacle::kNoAnimal, Obstacle::kCutOff}) {
    const auto has_it = [&](const auto& place) { return ObstacleAt(place, plan, task) == nearest; };
    if (first == nearest || std::any_of(plan.places.begin() + 1, plan.places.end(), has_it)) {
      return nearest;
    }
  }
  return first;
}

Obstacle Planner::ObstacleAt(const content::Place& place, const Plan& plan,
                             const Task& task) const {
  const Mode mode = plan.act->mode;
  const MarkerIndex marker = MarkerOf(place, task.routine);
  if (!IsOpen(place, mode, task)) {
    const std::vector<content::Marker>& markers = context_.world().markers;
    const bool has_way = markers[marker].region == markers[HomeUnder(task.routine)].region;
    return has_way ? Obstacle::kClosed : Obstacle::kNoWay;
  }
  if (!CanGoTo(place, mode, task)) return Obstacle::kCutOff;
  if (!CanUse(place, plan, task)) return Obstacle::kNoAnimal;
  const bool is_alone = mode == Mode::kChat && !HasPartnerFor(*plan.act, marker, task);
  return is_alone ? Obstacle::kNoPartner : Obstacle::kNone;
}

bool Planner::CanReach(const Spot& spot, const Task& task) const {
  const Access access = AccessFor(task);
  return access.is_all_open() || Joins(access, OriginOf(access, task), spot);
}

ClosedWays Planner::ClosedWaysTo(const content::Place& place, const Task& task) const {
  const Access access = AccessFor(task);
  const Origin from = OriginOf(access, task);
  const Spot to = StopAt(place, Mode::kVisit, task.routine).spot;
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

bool Planner::Meets(std::string_view partner_id, MarkerIndex marker, const Task& task) const {
  const std::optional<NpcIndex> partner = context_.roster().Find(partner_id);
  if (!partner || *partner == npc_) return false;
  const GameTime end = task.end == kNever ? task.start + GameDuration(1) : task.end;
  return std::ranges::binary_search(task.same_order, partner_id) ||
         Planner(context_, *partner).IsTimetabledAt(marker, task.start, end);
}

std::vector<Stop> Planner::StopsOf(const Plan& patrol, const Task& task,
                                   std::vector<GameDuration>* waits) const {
  std::vector<Stop> stops;
  const Access access = AccessFor(task);
  const auto joins_first = [&](const Spot& spot) {
    return stops.empty() || access.is_all_open() ||
           (Joins(access, OriginFrom(stops.front().spot), spot) &&
            Joins(access, OriginFrom(spot), stops.front().spot));
  };
  for (size_t i = 0; i < patrol.places.size(); ++i) {
    if (!CanGoTo(patrol.places[i], Mode::kPatrol, task)) continue;
    const Stop stop = StopAt(patrol.places[i], Mode::kPatrol, task.routine);
    if (!joins_first(stop.spot)) continue;
    stops.push_back(stop);
    if (waits != nullptr) waits->push_back(patrol.waits->at_stops[i]);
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
    const MarkerIndex common = occurrence.entry->marker;
    return common != kNoMarker ? common : person().home().value_or(0);
  };
  const MarkerIndex markers[] = {marker(first), marker(second), marker(third)};
  for (const MarkerIndex each : markers) __builtin_prefetch(&context_.world().markers[each].at);
  context_.router().Prefetch(markers[0], markers[1]);
  context_.router().Prefetch(markers[1], markers[2]);
  __builtin_prefetch(third.entry->written);
}

MarkerIndex Planner::HomeUnder(RoutineIndex routine) const {
  return HomeOf(context_.world(), context_.roster()[npc_], routine);
}

Planner Planner::With(const Access& access) const {
  Planner planner(context_, npc_);
  planner.access_ = access;
  planner.follower_ = follower_;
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

// For a plan whose `when` holds, and that does not follow.
std::optional<Pick> Planner::PickFor(const Plan& plan, const Task& task,
                                     absl::FunctionRef<bool(MarkerIndex, Mode)> has_seat) const {
  const Mode mode = plan.act->mode;
  bool takes_seat = false;
  const content::Place* place = FirstPlace(plan, task, [&](const content::Place& each) {
    const MarkerIndex marker = MarkerOf(each, task.routine);
    if (mode == Mode::kChat && !HasPartnerFor(*plan.act, marker, task)) return false;
    takes_seat = context_.world().markers[marker].FirstSeatFor(mode).has_value();
    return !takes_seat || has_seat(marker, mode);
  });
  if (place == nullptr) return std::nullopt;
  return Pick{&plan, mode, takes_seat, static_cast<uint8_t>(place - plan.places.data())};
}

// One that joins a leader at the moment of its setting off meets it where it was.
std::optional<Stop> Planner::TimetabledLeader(NpcIndex leader, const Task& task) const {
  return TimetabledStopOf(leader, *this, task.start - kInstant);
}

std::optional<Choice> Planner::Following(const Plan& plan, const Task& task,
                                         LeaderFinder find_leader) const {
  const std::optional<NpcIndex> leader = context_.LeaderOf(npc_, *plan.act);
  const std::optional<Stop> stop = leader ? find_leader(*leader, plan) : std::nullopt;
  if (!stop) return std::nullopt;
  const Stop beside =
      StopBeside(context_.world(), *stop, FollowerOffset(person().seed(), plan.places.front()));
  if (!CanReachLeader(beside, task)) return std::nullopt;
  return Choice{.plan = &plan, .stop = beside, .leader = leader};
}

bool Planner::CanReachLeader(const Stop& beside, const Task& task) const {
  if (beside.between_places) {
    const Access access = AccessFor(task);
    return Joins(access, OriginOf(access, task), beside.destination());
  }
  const std::vector<content::Marker>& markers = context_.world().markers;
  return markers[beside.spot.marker].region == markers[HomeUnder(task.routine)].region &&
         CanReach(beside.spot, task);
}

// Whether a routine's plan may be usable for one NPC and not another, or lead them to different
// markers, apart from its `with`. An NPC's own home may have seats, or be open to it alone.
bool Planner::DependsOnNpc(const Plan& plan) const {
  const Mode mode = plan.act->mode;
  if (mode == Mode::kFollow || plan.has_alternatives() || !plan.when->chance.is_certain())
    return true;
  const std::optional<MarkerIndex> marker = plan.places.front().marker;
  if (!marker) return context_.has_seats_for_homes();
  return IsHomeAlwaysOpenTo(mode) && !context_.world().markers[*marker].when.empty();
}

// The first of a plan's places, in the order in which they are tried, that it can use and that
// suits.
const content::Place* Planner::FirstPlace(
    const Plan& plan, const Task& task,
    absl::FunctionRef<bool(const content::Place&)> suits) const {
  const auto is_it = [&](const content::Place& each) {
    return CanUse(each, plan, task) && suits(each);
  };
  if (!plan.has_alternatives()) {
    const auto place = std::ranges::find_if(plan.places, is_it);
    return place == plan.places.end() ? nullptr : &*place;
  }
  for (const content::Place* place : PlacesInOrder(plan, task)) {
    if (is_it(*place)) return place;
  }
  return nullptr;
}

// Whatever its partners and seats.
bool Planner::CanUse(const content::Place& place, const Plan& plan, const Task& task) const {
  const Mode mode = plan.act->mode;
  return CanGoTo(place, mode, task) &&
         (mode != Mode::kPet || HasAnimalFor(*plan.act, MarkerOf(place, task.routine)));
}

bool Planner::CanGoTo(const content::Place& place, Mode mode, const Task& task) const {
  return IsOpen(place, mode, task) &&
         (AccessFor(task).is_all_open() || CanReach(StopAt(place, mode, task.routine).spot, task));
}

bool Planner::IsOpen(const content::Place& place, Mode mode, const Task& task) const {
  const MarkerIndex home = HomeUnder(task.routine);
  const MarkerIndex index = place.marker.value_or(home);
  if (index == home && IsHomeAlwaysOpenTo(mode)) return true;
  const std::vector<content::Marker>& markers = context_.world().markers;
  return markers[index].region == markers[home].region &&
         (mode == Mode::kDefend || context_.Holds(markers[index].when, task.date));
}

bool Planner::HasAnimalFor(const Act& act, MarkerIndex marker) const {
  const std::vector<std::string>& there = context_.AnimalsAt(marker);
  if (act.animals.empty()) return !there.empty();
  return std::ranges::any_of(
      act.animals, [&](std::string_view animal) { return std::ranges::count(there, animal) > 0; });
}

bool Planner::HasPartnerFor(const Act& act, MarkerIndex marker, const Task& task) const {
  const auto meets = [&](std::string_view id) { return Meets(id, marker, task); };
  return act.with.empty() || std::ranges::any_of(act.with, meets);
}

bool Planner::IsTimetabledAt(MarkerIndex marker, GameTime from, GameTime until) const {
  const Agenda agenda(context_, npc_);
  for (Occurrence occurrence = agenda.InForceAt(from); occurrence.start < until;) {
    const Occurrence next = agenda.After(occurrence);
    const MarkerIndex common = occurrence.entry->marker;
    const bool is_common = common != kNoMarker && context_.ClosureAt(occurrence.start) == kAllOpen;
    if (is_common ? common == marker : LeadsTo(marker, TaskOf(occurrence, next))) return true;
    occurrence = next;
  }
  return false;
}

// Assumes that every seat is free and that the NPC's own `with` is met. One that follows or is away
// is timetabled at no marker.
bool Planner::LeadsTo(MarkerIndex marker, const Task& task) const {
  for (const Plan& plan : task.plans) {
    const Mode mode = plan.act->mode;
    if (!context_.HoldsFor(npc_, plan.when, task.date)) continue;
    if (mode == Mode::kFollow) {
      if (context_.LeaderOf(npc_, *plan.act)) return false;
      continue;
    }
    const content::Place* first = FirstPlace(plan, task, [](const auto&) { return true; });
    if (first == nullptr) continue;
    const auto is_there = [&](const auto& place) {
      return MarkerOf(place, task.routine) == marker;
    };
    if (mode == Mode::kPatrol) return FirstPlace(plan, task, is_there) != nullptr;
    return mode != Mode::kAway && is_there(*first);
  }
  return HomeUnder(task.routine) == marker;
}

Stop Planner::StopAt(const content::Place& place, Mode mode, RoutineIndex routine) const {
  const MarkerIndex index = MarkerOf(place, routine);
  const World& world = context_.world();
  const content::Marker& marker = world.markers[index];
  const Point point = mode == Mode::kWander ? WanderersSpot(context_, npc_, index, place)
                                            : ScatteredPoint(person().seed(), marker, place, world);
  return {{index, point}, place.facing.value_or(marker.facing)};
}

// Off the ground of a level, the leader's own point is the only one known to be safe.
Stop StopBeside(const World& world, const Stop& leader, const content::Offset& offset) {
  const Point& point = leader.spot.point;
  const bool is_on_road = leader.between_places && world.LevelOf(point.space) != nullptr &&
                          !IsOnGround(FootingAt(world, point));
  return {.spot = {leader.spot.marker, is_on_road
                                           ? point
                                           : PointBeside(world, point, leader.facing, offset,
                                                         world.markers[leader.spot.marker].seats)},
          .facing = leader.facing,
          .between_places = leader.between_places};
}

}  // namespace belfry::sim
